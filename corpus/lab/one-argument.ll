; Nothing of length 4 computes this.
define i8 @src(i8 %x) {
  %a = mul i8 %x, %x
  %b = mul i8 %a, %x
  %c = udiv i8 %b, 37
  %d = xor i8 %c, %a
  %r = urem i8 %d, 37
  ret i8 %r
}
