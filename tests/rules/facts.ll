; LLVM's analyses take two uses of one value to agree, which those of undef need not.
; RUN: %opt -passes='pebble-peephole-dsl<rules=extended>' -S %s | FileCheck %s

; CHECK-LABEL: @may_be_undef
; CHECK: sext i8
define i16 @may_be_undef(i8 %u) {
  %odd = or i8 %u, 1
  %minus = sub i8 0, %odd
  %lowest = and i8 %odd, %minus
  %r = sext i8 %lowest to i16
  ret i16 %r
}

; CHECK-LABEL: @is_one_value
; CHECK: zext nneg i8
define i16 @is_one_value(i8 noundef %u) {
  %odd = or i8 %u, 1
  %minus = sub i8 0, %odd
  %lowest = and i8 %odd, %minus
  %r = sext i8 %lowest to i16
  ret i16 %r
}
