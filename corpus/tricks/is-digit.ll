; shortest: 2
define i1 @src(i32 noundef %x) {
  %a = icmp sge i32 %x, 48
  %b = icmp sle i32 %x, 57
  %r = and i1 %a, %b
  ret i1 %r
}
