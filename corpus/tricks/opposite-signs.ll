; shortest: 2
define i1 @src(i32 noundef %x, i32 noundef %y) {
  %a = lshr i32 %x, 31
  %b = lshr i32 %y, 31
  %s = add i32 %a, %b
  %r = icmp eq i32 %s, 1
  ret i1 %r
}
