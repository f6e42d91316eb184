; shortest: 2
define i32 @src(i32 noundef %x, i32 noundef %y) {
  %c = icmp uge i32 %x, %y
  %m = sext i1 %c to i32
  %d = sub i32 %x, %y
  %r = and i32 %d, %m
  ret i32 %r
}
