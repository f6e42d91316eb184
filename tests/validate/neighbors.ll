; What a pass may draw from the function's text, its callees and its callers. «a¦b» is `a` before and `b` after.
; RUN: %support/two_sides.py %s %t
; RUN: not pebble validate %t.before.ll %t.after.ll | FileCheck %s

declare void @use(i8)
declare void @keep(ptr)
declare void @look(ptr captures(address))

define i8 @twice(i8 %x) {
  call void @use(i8 %x)
  %r = add i8 %x, %x
  ret i8 %r
}

define weak i8 @replaceable(i8 %x) {
  ret i8 %x
}

define i8 @counter(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %v = load i8, ptr %slot
  %is = icmp eq i8 %v, 0
  br i1 %is, label %zero, label %other
zero:
  ret i8 9
other:
  ret i8 %v
}

; CHECK: @inlined: valid
define i8 @inlined(i8 noundef %x) {
  «%r = call i8 @twice(i8 %x)¦call void @use(i8 %x)»
  «¦%r = shl i8 %x, 1»
  ret i8 %r
}

; CHECK: @inlined_without_its_call: unknown: {{.*}}differ once the callees are put in place
define i8 @inlined_without_its_call(i8 noundef %x) {
  %r = «call i8 @twice(i8 %x)¦shl i8 %x, 1»
  ret i8 %r
}

; CHECK: @inlined_with_branches: valid
define i8 @inlined_with_branches(i8 noundef %x) {
  %is = icmp eq i8 %x, 0
  %r = «call i8 @counter(i8 %x)¦select i1 %is, i8 9, i8 %x»
  ret i8 %r
}

; CHECK: @inlined_one_branch: unknown: {{.*}}differ once the callees are put in place
define i8 @inlined_one_branch(i8 noundef %x) {
  %r = «call i8 @counter(i8 %x)¦add i8 %x, 0»
  ret i8 %r
}

; CHECK: @inlined_what_the_linker_may_replace: unknown: {{.*}}what a call of @replaceable really does
define i8 @inlined_what_the_linker_may_replace(i8 noundef %x) {
  %r = «call i8 @replaceable(i8 %x)¦add i8 %x, 0»
  ret i8 %r
}

; CHECK: @only_compared: valid
define i1 @only_compared(ptr «¦captures(address_is_null)» %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; CHECK: @compared_with_another: unknown: {{.*}}captures(address_is_null)
define i1 @compared_with_another(ptr «¦captures(address_is_null)» %p, ptr %q) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; CHECK: @only_shown: valid
define void @only_shown(ptr «¦captures(address)» %p) {
  call void @look(ptr %p)
  ret void
}

; CHECK: @given_away: unknown: {{.*}}captures(address)
define void @given_away(ptr «¦captures(address)» %p) {
  %q = getelementptr i8, ptr %p, i64 1
  call void @keep(ptr %q)
  ret void
}

; CHECK: @written_first: valid
define i8 @written_first(ptr «¦initializes((0, 2))» %p) {
  store i16 0, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; CHECK: @read_first: unknown: {{.*}}initializes
define i8 @read_first(ptr «¦initializes((0, 2))» %p) {
  %r = load i8, ptr %p
  store i16 0, ptr %p
  ret i8 %r
}

; CHECK: @written_on_one_path: unknown: {{.*}}initializes
define void @written_on_one_path(ptr «¦initializes((0, 1))» %p, i1 %c) {
  br i1 %c, label %write, label %done
write:
  store i8 0, ptr %p
  br label %done
done:
  ret void
}

; CHECK: @calls_a_leaf: valid
define i8 @calls_a_leaf() «¦norecurse nosync» {
  ret i8 0
}

; CHECK: @calls_a_stranger: unknown: {{.*}}norecurse
define void @calls_a_stranger() «¦norecurse» {
  call void @use(i8 0)
  ret void
}

; CHECK: @is_volatile: unknown: {{.*}}nosync
define void @is_volatile(ptr %p) «¦nosync» {
  store volatile i8 0, ptr %p
  ret void
}

; The callee may rely on the range, and each caller has to show it.
; CHECK: @narrow: valid
define internal i8 @narrow(i8 «¦range(i8 0, 4)» %x) {
  ret i8 %x
}

; CHECK: @passes_a_small_one: valid
define i8 @passes_a_small_one() {
  %r = call i8 @narrow(i8 3)
  ret i8 %r
}

; CHECK: @passes_a_large_one: {{invalid|unknown}}
define i8 @passes_a_large_one() {
  %r = call i8 @narrow(i8 4)
  ret i8 %r
}

; CHECK: @slot_in_a_loop: valid
define i32 @slot_in_a_loop(i32 noundef %n) {
entry:
  «%slot = alloca i32¦»
  «store i32 0, ptr %slot¦»
  br label %loop
loop:
  %i = «load i32, ptr %slot¦phi i32 [ 0, %entry ], [ %next, %loop ]»
  %next = add i32 %i, 3
  «store i32 %next, ptr %slot¦»
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}

; CHECK: @slot_that_gets_out: invalid
define i32 @slot_that_gets_out(i32 noundef %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = «load i32, ptr %slot¦phi i32 [ 0, %entry ], [ %next, %loop ]»
  %next = add i32 %i, 3
  store i32 %next, ptr %slot
  call void @keep(ptr %slot)
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}

; The new promise is about the new body.
define «¦noundef» i8 @was_poison() {
  ret i8 «poison¦0»
}

; CHECK: @inlined_under_a_new_promise: unknown
define i8 @inlined_under_a_new_promise() {
  «%r = call i8 @was_poison()¦»
  ret i8 «1¦2»
}

; CHECK: @relies_on_a_new_promise: valid
define i8 @relies_on_a_new_promise() {
  %r = call i8 @was_poison()
  %z = «freeze i8 %r¦add i8 %r, 0»
  ret i8 %z
}

define linkonce_odr «¦noundef» i8 @has_copies() {
  ret i8 «poison¦0»
}

; CHECK: @relies_on_one_copy: unknown
define i8 @relies_on_one_copy() {
  %r = call i8 @has_copies()
  %z = «freeze i8 %r¦add i8 %r, 0»
  ret i8 %z
}

define internal «¦noundef» i8 @echo(i8 «¦noundef» returned %x) nounwind willreturn memory(none) {
  ret i8 %x
}

; CHECK: @each_assumes_the_other: {{invalid|unknown}}
define i8 @each_assumes_the_other(i8 %x) {
  %r = call i8 @echo(i8 %x)
  ret i8 %r
}

define void @may_spin(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

; CHECK: @inlined_into_a_promise_of_progress: unknown
define void @inlined_into_a_promise_of_progress(i1 %c) mustprogress {
  «call void @may_spin(i1 %c)¦br label %loop»
«¦loop:»
  «¦br i1 %c, label %loop, label %done»
«¦done:»
  ret void
}

; CHECK: @no_longer_written: unknown: {{.*}}initializes{{.*}}may not keep to
define void @no_longer_written(ptr initializes((0, 1)) %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  br i1 «false¦%same», label %done, label %copy
copy:
  %v = load i8, ptr %q
  store i8 %v, ptr %p
  br label %done
done:
  ret void
}

; CHECK: @returned_for_poison: unknown: {{.*}}captures(address){{.*}}may not keep to
define ptr @returned_for_poison(ptr «¦captures(address)» %p) {
  ret ptr «poison¦%p»
}

define void @calls_back() nocallback {
  call void @is_called_back()
  ret void
}

; CHECK: @is_called_back: unknown: {{.*}}norecurse
define void @is_called_back() «¦norecurse» {
  call void @calls_back()
  ret void
}

; CHECK: @inlined_with_another_type: {{invalid|unknown}}
define i8 @inlined_with_another_type(ptr %p) {
  %r = «call i8 @counter(ptr %p)¦add i8 0, 0»
  ret i8 %r
}

; CHECK: @inlined_without_its_bundle: unknown
define i8 @inlined_without_its_bundle() {
  %r = «call i8 @counter(i8 0) [ "mine"() ]¦add i8 9, 0»
  ret i8 %r
}

declare i8 @tests_for_null(ptr captures(address_is_null))
declare ptr @hands_back(ptr captures(ret: address, provenance))

; CHECK: @handed_on: valid
define i8 @handed_on(ptr «¦captures(address_is_null)» %p) {
  %r = call i8 @tests_for_null(ptr %p)
  ret i8 %r
}

; CHECK: @handed_back_and_kept: unknown: {{.*}}captures(address)
define void @handed_back_and_kept(ptr «¦captures(address)» %p) {
  %q = call ptr @hands_back(ptr %p)
  call void @keep(ptr %q)
  ret void
}

define internal «¦range(i8 0, 1)» i8 @loud_echo(i8 «¦range(i8 0, 1)» %x) {
  call void @use(i8 0)
  ret i8 «%x¦0»
}

; CHECK: @meets_the_demand: valid
define i8 @meets_the_demand() {
  %r = call i8 @loud_echo(i8 0)
  ret i8 «%r¦0»
}

; CHECK: @excused_by_the_promise: {{invalid|unknown}}
define i8 @excused_by_the_promise() {
  %r = call noundef range(i8 5, 6) i8 @loud_echo(i8 5)
  ret i8 %r
}

; CHECK: @not_null_after_an_access: valid
define void @not_null_after_an_access(ptr noundef %p) {
entry:
  br label %loop
loop:
  %field = getelementptr inbounds i8, ptr %p, i64 16
  %again = load i1, ptr %field
  call void @keep(ptr noundef «¦nonnull» %p)
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare void @fills(ptr writeonly captures(none))
declare void @only_writes(ptr) memory(write) nounwind willreturn

; CHECK: @dead_before_a_writer: unknown: {{.*}}the memory that a callee may overwrite
define void @dead_before_a_writer() {
  %slot = alloca i8
  «store i8 0, ptr %slot¦»
  call void @fills(ptr %slot)
  ret void
}

; CHECK: @overwritten_after_a_writer: unknown: {{.*}}the memory that a callee may overwrite
define void @overwritten_after_a_writer(ptr %p) {
  «store i8 1, ptr %p¦»
  call void @only_writes(ptr %p)
  store i8 2, ptr %p
  ret void
}

; CHECK: @dead_call_deleted: valid
define void @dead_call_deleted(i8 %x) mustprogress {
  call i8 @counter(i8 %x)
  %is = icmp ult i8 %x, 0
  br i1 %is, label %never, label %done
never:
  «call i8 @twice(i8 %x)¦»
  br label %done
done:
  ret void
}

; CHECK: @live_call_deleted: unknown: {{.*}}they differ once the callees are put in place
define void @live_call_deleted(i8 %x) {
  «call i8 @twice(i8 %x)¦»
  ret void
}
