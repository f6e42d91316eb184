; shortest: 1
define i32 @src(i32 noundef %x, i32 noundef %y) {
  %d = xor i32 %x, %y
  %c = icmp slt i32 %x, %y
  %m = sext i1 %c to i32
  %k = and i32 %d, %m
  %r = xor i32 %y, %k
  ret i32 %r
}
