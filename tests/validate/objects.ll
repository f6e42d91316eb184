; Memory with object identity. «a¦b» is `a` before the run and `b` after it.
; REQUIRES: llvm-22
; RUN: %support/two_sides.py %s %t
; RUN: %exits 1 pebble validate %t.before.ll %t.after.ll | FileCheck %s --implicit-check-not=' unchanged'

target triple = "x86_64-unknown-linux-gnu"
@table = constant [4 x i16] [i16 2, i16 4, i16 6, i16 8]
@a = global i32 0
@b = global i32 0
declare void @any()
declare void @use(ptr)
declare void @peek(ptr captures(none) readonly)
declare ptr @malloc(i64)
declare void @free(ptr)

; CHECK: @private_over_a_call: valid
define i32 @private_over_a_call() {
  %s = alloca i32
  store i32 7, ptr %s
  call void @peek(ptr %s)
  call void @any()
  %v = load i32, ptr %s
  ret i32 «%v¦7»
}

; CHECK: @escaped_over_a_call: invalid: value mismatch
define i32 @escaped_over_a_call() {
  %s = alloca i32
  call void @use(ptr %s)
  store i32 7, ptr %s
  call void @any()
  %v = load i32, ptr %s
  ret i32 «%v¦7»
}

; CHECK: @store_that_a_callee_sees: invalid: memory mismatch
define void @store_that_a_callee_sees() {
  %s = alloca i32
  «store i32 7, ptr %s¦»
  call void @peek(ptr %s)
  ret void
}

; CHECK: @lifetime_ends_early: invalid: target is more poisonous
define i32 @lifetime_ends_early() {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(ptr %s)
  store i32 7, ptr %s
  «¦call void @llvm.lifetime.end.p0(ptr %s)»
  %v = load i32, ptr %s
  ret i32 %v
}

; CHECK: @globals_are_apart: valid
define i32 @globals_are_apart() {
  store i32 1, ptr @a
  store i32 2, ptr @b
  %v = load i32, ptr @a
  ret i32 «%v¦1»
}

; CHECK: @table_as_arithmetic: valid
define i16 @table_as_arithmetic(i16 noundef %i) {
  %p = getelementptr inbounds i16, ptr @table, i16 %i
  %v = «load i16, ptr %p¦shl i16 %i, 1»
  «¦%w = add i16 %v, 2»
  ret i16 «%v¦%w»
}

; CHECK: @pointer_through_memory: valid
define i32 @pointer_through_memory(ptr %slot) {
  store ptr @a, ptr %slot
  %p = load ptr, ptr %slot
  %v = load i32, ptr «%p¦@a»
  ret i32 %v
}

; CHECK: @difference_of_addresses: valid
define i64 @difference_of_addresses(ptr noundef %p) {
  %q = getelementptr i32, ptr %p, i64 3
  %x = ptrtoint ptr %p to i64
  %y = ptrtoint ptr %q to i64
  %d = sub i64 %y, %x
  ret i64 «%d¦12»
}

; CHECK: @large_copy_of_a_fill: valid
define void @large_copy_of_a_fill(ptr %p) {
  %s = alloca [100000 x i8]
  call void @llvm.memset.p0.i64(ptr %s, i8 5, i64 100000, i1 false)
  call void «@llvm.memcpy.p0.p0.i64(ptr %p, ptr %s¦@llvm.memset.p0.i64(ptr %p, i8 5», i64 100000, i1 false)
  ret void
}

; CHECK: @move_as_copy: invalid: target has undefined behavior
define void @move_as_copy(ptr %p, ptr %q, i64 %n) {
  call void @llvm.mem«move¦cpy».p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; CHECK: @move_as_copy_apart: valid
define void @move_as_copy_apart(ptr noalias %p, ptr %q, i64 %n) {
  call void @llvm.mem«move¦cpy».p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; CHECK: @heap_removed: valid
define i32 @heap_removed(i32 %x) {
  «%p = call ptr @malloc(i64 4)¦»
  «store i32 %x, ptr %p¦»
  «%v = load i32, ptr %p¦»
  «call void @free(ptr %p)¦»
  ret i32 «%v¦%x»
}

; CHECK: @load_after_free: invalid: target has undefined behavior
define i32 @load_after_free(ptr %p) {
  «%v = load i32, ptr %p¦»
  call void @free(ptr %p)
  «¦%v = load i32, ptr %p»
  ret i32 %v
}

; CHECK: @own_copy: valid
define void @own_copy(ptr byval(i32) align 4 %p) {
  «store i32 1, ptr %p¦»
  ret void
}

; CHECK: @types_are_apart: valid
define i32 @types_are_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i16 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 «%v¦1»
}

; CHECK: @volatile_dropped: invalid: the calls differ
define void @volatile_dropped(ptr %p) {
  «store volatile i32 1, ptr %p¦»
  store volatile i32 2, ptr %p
  ret void
}

; CHECK: @atomics_exchanged: unknown: there is no model of the instruction `store`
define void @atomics_exchanged() {
  store atomic i32 1, ptr «@a¦@b» seq_cst, align 4
  store atomic i32 1, ptr «@b¦@a» seq_cst, align 4
  ret void
}

; What may only be written may still be read back, and before that is poison.
; CHECK: @read_back: unknown: {{.*}}whether write-only memory is written before it is read
define i8 @read_back(ptr writeonly %p) {
  store i8 1, ptr %p
  %v = load i8, ptr %p
  ret i8 «%v¦2»
}

; CHECK: @read_unwritten: invalid: value mismatch
define i8 @read_unwritten(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 «0¦1»
}

; CHECK: @nothing_at_undef: invalid: target has undefined behavior
define void @nothing_at_undef(ptr noundef %p) {
  store {} {}, ptr «%p¦undef»
  ret void
}

; CHECK: @allocation_grown: unknown: {{.*}}whether an allocation of another size fails
define void @allocation_grown() {
  %p = call ptr @malloc(i64 «4¦8»)
  store i32 0, ptr %p
  ret void
}

; CHECK: @fields: valid
define { i8, ptr } @fields(ptr %p, { i8, ptr } %s) {
  store { i8, ptr } %s, ptr %p
  %v = load { i8, ptr }, ptr %p
  ret { i8, ptr } «%v¦%s»
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"short", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
