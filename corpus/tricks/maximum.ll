; shortest: 1
define i32 @src(i32 noundef %x, i32 noundef %y) {
  %c = icmp ult i32 %x, %y
  %m = sext i1 %c to i32
  %d = sub i32 %x, %y
  %k = and i32 %d, %m
  %r = sub i32 %x, %k
  ret i32 %r
}
