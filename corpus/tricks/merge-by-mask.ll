; shortest: 3
define i32 @src(i32 noundef %x, i32 noundef %y, i32 noundef %m) {
  %n = xor i32 %m, -1
  %a = and i32 %x, %n
  %b = and i32 %y, %m
  %r = or i32 %a, %b
  ret i32 %r
}
