; Calls of unknown functions, and loops. «a¦b» is `a` before the run and `b` after it.
; RUN: %support/two_sides.py %s %t
; RUN: %exits 1 pebble validate %t.before.ll %t.after.ll | FileCheck %s --implicit-check-not=' unchanged'

declare i8 @get()
declare void @use(i8)
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @reads(ptr) memory(argmem: read) nounwind willreturn
declare i32 @personality(...)

; CHECK: @wrong_after_a_call: invalid: value mismatch
; CHECK: call 1, `%v = call i8 @get()`, returns 77
define i1 @wrong_after_a_call() {
  %v = call i8 @get()
  %r = icmp «ult¦ule» i8 %v, 77
  ret i1 %r
}

; CHECK: @pure_twice: valid
define i8 @pure_twice(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  call void @use(i8 %a)
  «%b = call i8 @pure(i8 %x)¦»
  ret i8 «%b¦%a»
}

; CHECK: @reader_over_a_store: unknown: {{.*}}whether a call of @reads gives the same result twice
define i8 @reader_over_a_store(ptr noundef %p) {
  %a = call i8 @reads(ptr %p)
  store i8 1, ptr %p
  «%b = call i8 @reads(ptr %p)¦»
  ret i8 «%b¦%a»
}

; CHECK: @promise_added: invalid: target has undefined behavior
; CHECK: call 1, `call void @use(i8 0){{.*}}`, unwinds
define void @promise_added() {
  call void @use(i8 0) «¦nounwind»
  ret void
}

; CHECK: @unknown_attribute_added: unknown: {{.*}}a call has other attributes
define void @unknown_attribute_added() {
  call void @use(i8 0) «¦"some-promise"»
  ret void
}

; CHECK: @store_sunk_past_unwinding: invalid: memory mismatch
define void @store_sunk_past_unwinding(ptr noalias %p) {
  «store i8 1, ptr %p¦»
  call void @use(i8 0) willreturn
  «¦store i8 1, ptr %p»
  ret void
}

; CHECK: @idle_handler: valid
define void @idle_handler() personality ptr @personality {
  «invoke¦call» void @use(i8 0) nounwind «to label %next unwind label %thrown¦br label %next»
next:
  ret void
thrown:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
}

; CHECK: @bounded_loop: valid
define i8 @bounded_loop(i8 noundef %x) {
entry:
  br label «%loop¦%done»
loop:
  %i = phi i8 «[ 0, %entry ], ¦»[ %j, %loop ]
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, 100
  br i1 %more, label %loop, label %done
done:
  ret i8 «%j¦100»
}

; CHECK: @wrong_in_round_forty: invalid: the calls differ
define void @wrong_in_round_forty(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %early = icmp ult i8 %i, 40
  %v = select i1 %early, i8 0, i8 «0¦1»
  call void @use(i8 %v)
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @wrong_too_late_to_see: unknown: no counterexample within {{[0-9]+}} iterations of each loop
define i1 @wrong_too_late_to_see(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  %r = icmp eq i64 %j, 1000000000000
  ret i1 «%r¦false»
}

; CHECK: @load_hoisted: valid
define void @load_hoisted(ptr noalias %to, ptr %from, i64 noundef %n) {
entry:
  «¦%v = load i8, ptr %from»
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  «%v = load i8, ptr %from¦»
  %p = getelementptr i8, ptr %to, i64 %i
  store i8 %v, ptr %p
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
