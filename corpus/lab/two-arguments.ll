; Nothing of length 4 computes this.
define i8 @src(i8 %x, i8 %y) {
  %a = mul i8 %x, %x
  %b = mul i8 %a, %y
  %c = udiv i8 %b, 37
  %d = xor i8 %c, %a
  %r = mul i8 %d, %y
  ret i8 %r
}
