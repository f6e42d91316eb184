; 2^24 inputs, ten instructions, no division.
define i8 @src(i8 noundef %x, i8 noundef %y, i8 noundef %z) {
  %a = mul i8 %x, %y
  %b = mul i8 %x, %z
  %c = add nsw i8 %a, %b
  %d = sub i8 0, %c
  %e = icmp ne i8 %d, 0
  %r = select i1 %e, i8 %c, i8 0
  ret i8 %r
}
define i8 @tgt(i8 noundef %x, i8 noundef %y, i8 noundef %z) {
  %a = add i8 %y, %z
  %b = xor i8 %a, -1
  %c = sub i8 -1, %b
  %r = mul i8 %c, %x
  ret i8 %r
}
