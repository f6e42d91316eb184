; shortest: 2
define i32 @src(i32 noundef %x) {
  %n = xor i32 %x, -1
  %m = add i32 %n, 1
  %low = and i32 %x, %m
  %r = xor i32 %x, %low
  ret i32 %r
}
