; shortest: 2
define i32 @src(i32 noundef %x) {
  %n = xor i32 %x, -1
  %m = sub i32 0, %n
  %low = and i32 %n, %m
  %r = add i32 %x, %low
  ret i32 %r
}
