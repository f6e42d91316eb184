; shortest: 4
define i32 @src(i32 noundef %x, i32 noundef %y) {
  %a = lshr i32 %x, 1
  %b = lshr i32 %y, 1
  %c = and i32 %x, %y
  %d = and i32 %c, 1
  %s = add i32 %a, %b
  %r = add i32 %s, %d
  ret i32 %r
}
