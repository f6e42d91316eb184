; Wrong changes that are easy to miss. «a¦b» is `a` before the run and `b` after it.
; RUN: %support/two_sides.py %s %t
; RUN: not pebble validate %t.before.ll %t.after.ll | FileCheck %s --implicit-check-not=': unchanged'

%S = type { «i32¦i64», i32 }
@bytes = global [64 x i8] zeroinitializer
@aligned = external global i8, align «1¦16»
@local = external thread_local«¦(localexec)» global i8
declare «¦fastcc» void @convention()
declare void @ends() «¦noreturn»
declare void @use(i8, i8)
declare void @point(ptr)
declare void @copy(ptr byval(i64))
declare i8 @get()
declare void @llvm.unknown(metadata)
declare i32 @abs(i32)
declare i32 @personality(...)

; CHECK: @layout: unknown: {{.*}}the result may differ
define ptr @layout() {
  ret ptr getelementptr (%S, ptr @bytes, i64 0, i32 1)
}

; CHECK: @scopes: unknown: {{.*}}the metadata `!noalias` on
define i32 @scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias «!4¦!3»
  %v = load i32, ptr %p, !alias.scope !3
  ret i32 %v
}

; CHECK: @at_null: unknown: {{.*}}the result may differ
define i8 @at_null() null_pointer_is_valid {
  %p = getelementptr inbounds i8, ptr null, i64 4
  %v = load i8, ptr %p
  ret i8 «%v¦7»
}

; CHECK: @labels: unknown: {{.*}}gains `the labels
define i32 @labels() {
  indirectbr ptr blockaddress(@labels, %a), [label «%a, label %b¦%b, label %a»]
«a¦b»:
  ret i32 1
«b¦a»:
  ret i32 2
}

; CHECK: @wide_cases: unknown: {{.*}}gains `the cases 2`
define i8 @wide_cases() {
  switch i4097 1, label %a [i4097 «1¦2», label %b]
a:
  ret i8 0
b:
  ret i8 1
}

; In the next ones, poison would be undefined behavior in the source, but undef is not.
; CHECK: @thawed: unknown: {{.*}}the target does without the source's `freeze` of %x
define i8 @thawed(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  «%r = freeze i8 %x¦»
  ret i8 «%r¦%x»
}

; CHECK: @frozen_twice: unknown: {{.*}}the target does without the source's `freeze` of %x
define void @frozen_twice(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  %a = freeze i8 %x
  «¦%b = freeze i8 %x»
  call void @use(i8 %a, i8 «%a¦%b»)
  ret void
}

; CHECK: @branches_on_undef: unknown: {{.*}}takes `undef`
define i8 @branches_on_undef() {
  %a = and i8 undef, «0¦1»
  %c = icmp eq i8 %a, 0
  br i1 %c, label %t, label %e
t:
  ret i8 0
e:
  ret i8 0
}

; CHECK: @result_demanded: valid, assuming no undef input: the target needs %x to be one value
define «¦noundef» i8 @result_demanded(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  ret i8 %x
}

; CHECK: @argument_demanded: valid, assuming no undef input: the target needs %x to be one value
define void @argument_demanded(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  call void @use(i8 «¦noundef» %x, i8 0)
  ret void
}

; CHECK: @freezes_agree: valid, assuming no undef input: the target needs %x to be one value
define void @freezes_agree(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  call void @use(i8 %a, i8 %b)
  %differ = xor i8 %a, %b
  %r = and i8 %differ, %x
  call void @use(i8 «%r¦0», i8 0)
  ret void
}

; CHECK: @frozen_behind_a_phi: valid, assuming no undef input: the target needs %x to be one value
define i8 @frozen_behind_a_phi(i8 %x) {
entry:
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  %f = freeze i8 %x
  br label %next
next:
  «%p = phi i8 [ %f, %entry ]¦»
  ret i8 «%p¦%x»
}

; CHECK: @frozen_in_memory: valid, assuming no undef input: the target needs %x to be one value
define i8 @frozen_in_memory(i8 %x, ptr %p) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  %f = freeze i8 %x
  store i8 %f, ptr %p
  %v = load i8, ptr %p
  ret i8 «%v¦%x»
}

; CHECK: @reused_through_memory: valid, assuming no undef input: the target needs %v to be one value
define i8 @reused_through_memory(i8 %x, ptr %p) {
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  «%zero = and i8 %v, 0¦»
  «%twice = shl i8 %x, 1¦»
  %r = add i8 «%zero, %twice¦%v, %x»
  ret i8 %r
}

; CHECK: @frozen_each_round: unknown: {{.*}}the target does without the source's `freeze` of %x
define void @frozen_each_round(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  «%f = freeze i8 %x¦»
  br label %loop
loop:
  «¦%f = freeze i8 %x»
  call void @use(i8 %f, i8 0)
  br label %loop
}

; What is known of a phi in dead code may be contradictory.
; CHECK: @dead_phi: invalid: value mismatch
define i8 @dead_phi(i8 noundef %x) {
entry:
  br i1 false, label %dead, label %live
dead:
  %p = phi i8 [ «0¦1», %entry ]
  «%m = or i8 %x, %p¦»
  «%a = and i8 %m, %x¦»
  ret i8 0
live:
  «¦%a = add i8 %x, 0»
  «¦%r = add i8 %a, 1»
  ret i8 «%x¦%r»
}

; CHECK: @padded: unknown
define void @padded(ptr %p) {
  store «<{ i32, i1 }>¦{ i32, i1 }» zeroinitializer, ptr %p, align 4
  ret void
}

; These two are right, and must not be called invalid or crash.
; CHECK: @stack_order: unknown
define i1 @stack_order() {
  «%a¦%b» = alloca i8
  «%b¦%a» = alloca i8
  store i8 0, ptr %a
  %r = icmp ult ptr %a, %b
  «¦%s = xor i1 %r, true»
  ret i1 «%r¦%s»
}

; CHECK: @cycle_in_metadata: valid
define void @cycle_in_metadata() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 «1, %i¦%i, 1»
  call void @llvm.unknown(metadata i8 %next)
  br label %loop
}

; CHECK: @undef_out_of_range: unknown: {{.*}}the result may differ
define «¦range(i8 0, 1)» i8 @undef_out_of_range() {
  ret i8 undef
}

; CHECK: @undef_may_be_null: unknown: {{.*}}operand 1 of
define void @undef_may_be_null() {
  call void @point(ptr «¦nonnull» undef)
  ret void
}

; CHECK: @scale: unknown: an attribute has changed: vscale_range
define i64 @scale() «¦vscale_range(1,1)» {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}

; CHECK: @estimates: unknown: an attribute has changed: "reciprocal-estimates"
define float @estimates(float %x) «¦"reciprocal-estimates"="all"» {
  %r = fdiv float 1.0, %x
  ret float %r
}

; CHECK: @own_abs: unknown: {{.*}}loses `nobuiltin`
define i32 @own_abs() {
  %r = call i32 @abs(i32 -1) «nobuiltin¦»
  ret i32 %r
}

; CHECK: @other_loop_must_end: unknown: {{.*}}the metadata `!llvm.loop` is new
define void @other_loop_must_end(i1 noundef %c, i1 noundef %d) {
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch«¦, !llvm.loop !5»
latch:
  br i1 %d, label %outer, label %done«, !llvm.loop !5¦»
done:
  ret void
}

; CHECK: @written_after_all: unknown: the target promises fewer accesses through %p
define void @written_after_all(ptr «¦readonly» %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 1, ptr %q
  ret void
}

; CHECK: @copy_aligned: unknown: {{.*}}loses `align 16 on argument 1`
define void @copy_aligned(ptr %p) {
  call void @copy(ptr «align 16¦» %p)
  ret void
}

; CHECK: @only_throws: unknown: {{.*}}the result may differ
define i8 @only_throws() personality ptr @personality {
  %v = invoke noundef range(i8 0, 0) i8 @get() to label %next unwind label %thrown
next:
  ret i8 0
thrown:
  %pad = landingpad { ptr, i32 } cleanup
  ret i8 «1¦2»
}

; CHECK: @convention: unknown
; CHECK: @ends: unknown
; CHECK: @aligned: unknown
; CHECK: @local: unknown

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
