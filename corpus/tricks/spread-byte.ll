; shortest: 1
define i32 @src(i32 noundef %x) {
  %a = shl i32 %x, 8
  %b = add i32 %x, %a
  %c = shl i32 %b, 16
  %r = add i32 %b, %c
  ret i32 %r
}
