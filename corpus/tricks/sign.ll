; shortest: 2
define i32 @src(i32 noundef %x) {
  %p = icmp sgt i32 %x, 0
  %n = icmp slt i32 %x, 0
  %a = zext i1 %p to i32
  %b = zext i1 %n to i32
  %r = sub i32 %a, %b
  ret i32 %r
}
