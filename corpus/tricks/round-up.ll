; shortest: 2
define i32 @src(i32 noundef %x) {
  %n = sub i32 0, %x
  %a = lshr i32 %n, 4
  %b = shl i32 %a, 4
  %r = sub i32 0, %b
  ret i32 %r
}
