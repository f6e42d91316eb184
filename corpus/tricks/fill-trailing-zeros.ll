; shortest: 2
define i32 @src(i32 noundef %x) {
  %n = xor i32 %x, -1
  %d = add i32 %x, -1
  %t = and i32 %n, %d
  %r = add i32 %x, %t
  ret i32 %r
}
