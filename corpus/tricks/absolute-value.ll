; shortest: 1
define i32 @src(i32 noundef %x) {
  %s = ashr i32 %x, 31
  %f = xor i32 %x, %s
  %r = sub i32 %f, %s
  ret i32 %r
}
