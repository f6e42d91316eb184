; 66,049 inputs.
define i8 @src(i8 %x, i8 %y) {
  %o = or i8 %x, %y
  %a = and i8 %x, %y
  %r = add nsw i8 %o, %a
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 %y) {
  %r = add i8 %x, %y
  ret i8 %r
}
