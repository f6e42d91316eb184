; shortest: 2
define i32 @src(i32 noundef %x) {
  %d = sub i32 %x, 1
  %rest = and i32 %x, %d
  %r = sub i32 %x, %rest
  ret i32 %r
}
