; ((x + 3) - 1) * 8 / 4, written without care.
define i32 @scale(i32 %x) {
  %up = add nsw i32 3, %x
  %down = sub nsw i32 %up, 1
  %times = mul i32 %down, 8
  %same = or i32 %times, 0
  %result = udiv i32 %same, 4
  ret i32 %result
}
