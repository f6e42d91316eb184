; Wrong changes that are easy to miss. «a¦b» is `a` before the run and `b` after it.
; RUN: %support/two_sides.py %s %t
; RUN: not pebble validate %t.before.ll %t.after.ll | FileCheck %s --implicit-check-not=' unchanged'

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

; CHECK: @layout: invalid: value mismatch
define ptr @layout() {
  ret ptr getelementptr (%S, ptr @bytes, i64 0, i32 1)
}

; CHECK: @scopes: unknown: {{.*}}the metadata `!noalias` on an access does not follow
define i32 @scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias «!4¦!3»
  %v = load i32, ptr %p, !alias.scope !3
  ret i32 %v
}

; CHECK: @at_null: invalid: value mismatch
define i8 @at_null() null_pointer_is_valid {
  %p = getelementptr inbounds i8, ptr null, i64 4
  %v = load i8, ptr %p
  ret i8 «%v¦7»
}

; CHECK: @labels: unknown: there is no model of the instruction `indirectbr`
define i32 @labels() {
  indirectbr ptr blockaddress(@labels, %a), [label «%a, label %b¦%b, label %a»]
«a¦b»:
  ret i32 1
«b¦a»:
  ret i32 2
}

; CHECK: @wide_cases: unknown: there is no model of the instruction `switch`
define i8 @wide_cases() {
  switch i4097 1, label %a [i4097 «1¦2», label %b]
a:
  ret i8 0
b:
  ret i8 1
}

; In the next ones, poison would be undefined behavior in the source, but undef is not.
; CHECK: @thawed: invalid: value mismatch, only because %x may be undef{{$}}
define i8 @thawed(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  «%r = freeze i8 %x¦»
  ret i8 «%r¦%x»
}

; CHECK: @frozen_twice: invalid: the calls differ, only because %x may be undef{{$}}
define void @frozen_twice(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  %a = freeze i8 %x
  «¦%b = freeze i8 %x»
  call void @use(i8 %a, i8 «%a¦%b»)
  ret void
}

; CHECK: @branches_on_undef: invalid: target has undefined behavior where source does not{{$}}
define i8 @branches_on_undef() {
  %a = and i8 undef, «0¦1»
  %c = icmp eq i8 %a, 0
  br i1 %c, label %t, label %e
t:
  ret i8 0
e:
  ret i8 0
}

; CHECK: @result_demanded: invalid: target has undefined behavior where source does not, only because %x may be undef{{$}}
define «¦noundef» i8 @result_demanded(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  ret i8 %x
}

; CHECK: @argument_demanded: invalid: target has undefined behavior where source does not, only because %x may be undef{{$}}
define void @argument_demanded(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  call void @use(i8 «¦noundef» %x, i8 0)
  ret void
}

; CHECK: @freezes_agree: unknown: {{.*}}may differ if it is so in only some bits
define void @freezes_agree(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  call void @use(i8 %a, i8 %b)
  %differ = xor i8 %a, %b
  %r = and i8 %differ, %x
  call void @use(i8 «%r¦0», i8 0)
  ret void
}

; CHECK: @frozen_behind_a_phi: invalid: value mismatch, only because %x may be undef{{$}}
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

; CHECK: @frozen_in_memory: invalid: value mismatch, only because %x may be undef{{$}}
define i8 @frozen_in_memory(i8 %x, ptr %p) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  %f = freeze i8 %x
  store i8 %f, ptr %p
  %v = load i8, ptr %p
  ret i8 «%v¦%x»
}

; CHECK: @reused_through_memory: invalid: value mismatch, only because %x may be undef{{$}}
define i8 @reused_through_memory(i8 %x, ptr %p) {
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  «%zero = and i8 %v, 0¦»
  «%twice = shl i8 %x, 1¦»
  %r = add i8 «%zero, %twice¦%v, %x»
  ret i8 %r
}

; CHECK: @frozen_each_round: unknown: no counterexample within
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

; CHECK: @allocated_each_round: unknown
define void @allocated_each_round() {
  «%a = alloca i8¦»
  br label %loop
loop:
  «¦%a = alloca i8»
  store i8 0, ptr %a
  call void @point(ptr %a)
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

; CHECK: @padded: invalid: memory mismatch
define void @padded(ptr %p) {
  store «<{ i32, i1 }>¦{ i32, i1 }» zeroinitializer, ptr %p, align 4
  ret void
}

; These two are right, and must not be called invalid or crash.
; CHECK: @stack_order: unknown: {{.*}}where an object of the function's own happens to lie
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

; CHECK: @undef_out_of_range: invalid: target is more poisonous
define «¦range(i8 0, 1)» i8 @undef_out_of_range() {
  ret i8 undef
}

; CHECK: @undef_may_be_null: invalid: the calls differ
define void @undef_may_be_null() {
  call void @point(ptr «¦nonnull» undef)
  ret void
}

; CHECK: @scale: unknown: there is no model of the function attribute `vscale_range(1,1)`, which the target adds
define i64 @scale() «¦vscale_range(1,1)» {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}

; CHECK: @estimates: unknown: there is no model of the function attribute `"reciprocal-estimates"="all"`
define float @estimates(float %x) «¦"reciprocal-estimates"="all"» {
  %r = fdiv float 1.0, %x
  ret float %r
}

; CHECK: @own_abs: unknown: {{.*}}what a call of @abs really does
define i32 @own_abs() {
  %r = call i32 @abs(i32 -1) «nobuiltin¦»
  ret i32 %r
}

; CHECK: @other_loop_must_end: unknown: no counterexample within 70 iterations of each loop, and no proof by induction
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

; CHECK: @written_after_all: unknown: {{.*}}the object that an `inttoptr` points into
define void @written_after_all(ptr «¦readonly» %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 1, ptr %q
  ret void
}

; CHECK: @copy_aligned: invalid: the calls differ
define void @copy_aligned(ptr %p) {
  call void @copy(ptr «align 16¦» %p)
  ret void
}

; CHECK: @only_throws: invalid: value mismatch
define i8 @only_throws() personality ptr @personality {
  %v = invoke noundef range(i8 0, 0) i8 @get() to label %next unwind label %thrown
next:
  ret i8 0
thrown:
  %pad = landingpad { ptr, i32 } cleanup
  ret i8 «1¦2»
}

; CHECK: @aligned: unknown
; CHECK: @local: unknown
; CHECK: @convention: unknown
; CHECK: @ends: unknown

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
