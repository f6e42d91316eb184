; shortest: 1
define i32 @src(i32 noundef %x) {
  %a = shl i32 %x, 8
  %b = lshr i32 %a, 20
  %r = shl i32 %b, 12
  ret i32 %r
}
