; shortest: 2
define i1 @src(i32 noundef %x) {
  %n = sub i32 0, %x
  %low = and i32 %x, %n
  %r = icmp eq i32 %low, %x
  ret i1 %r
}
