; A fact holds whatever undef chooses, and two uses of undef need not agree.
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

; CHECK-LABEL: @written_undef
; CHECK: and i16 %cleared, -2
define i16 @written_undef(i16 noundef %x, i1 noundef %c) {
  %u = select i1 %c, i16 undef, i16 %x
  %less = add i16 %u, -1
  %cleared = and i16 %u, %less
  %r = and i16 %cleared, -2
  ret i16 %r
}

; CHECK-LABEL: @past_a_phi
; CHECK: and i16 %joined, -2
define i16 @past_a_phi(i16 %u, i1 %c) {
entry:
  %less = add i16 %u, -1
  %cleared = and i16 %u, %less
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %joined = phi i16 [ %cleared, %entry ], [ 4, %other ]
  %r = and i16 %joined, -2
  ret i16 %r
}

; CHECK-LABEL: @past_a_shuffle
; CHECK: and i8 %lane, -2
define i8 @past_a_shuffle(<2 x i8> %u) {
  %less = add <2 x i8> %u, splat (i8 -1)
  %cleared = and <2 x i8> %u, %less
  %lane = extractelement <2 x i8> %cleared, i32 0
  %r = and i8 %lane, -2
  ret i8 %r
}

; CHECK-LABEL: @around_a_loop
; CHECK: ret i32 %even
define i32 @around_a_loop(i1 %again) {
entry:
  br label %loop
loop:
  %even = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %even, 6
  br i1 %again, label %loop, label %end
end:
  %r = and i32 %even, -2
  ret i32 %r
}

; An assumption counts where it dominates.
; CHECK-LABEL: @assumed
; CHECK: %inside = zext nneg i8
; CHECK: %outside = sext i8
define i16 @assumed(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %positive = icmp sgt i8 %x, 6
  call void @llvm.assume(i1 %positive)
  br label %later
later:
  %inside = sext i8 %x to i16
  ret i16 %inside
else:
  %outside = sext i8 %x to i16
  ret i16 %outside
}
