; A marker with a size, as before LLVM 22, ends the life of its object. LLVM 22 reads it as one without.
; RUN: %exits 1 pebble check %s | FileCheck %s
; CHECK: @src_dead_store: valid
; CHECK: @src_late_load: invalid

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

define void @src_dead_store() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %p)
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(i64 1, ptr %p)
  ret void
}

define void @tgt_dead_store() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %p)
  call void @use(ptr %p)
  call void @llvm.lifetime.end.p0(i64 1, ptr %p)
  ret void
}

define i8 @src_late_load() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %p)
  call void @use(ptr %p)
  %v = load i8, ptr %p
  call void @llvm.lifetime.end.p0(i64 1, ptr %p)
  ret i8 %v
}

define i8 @tgt_late_load() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %p)
  call void @use(ptr %p)
  call void @llvm.lifetime.end.p0(i64 1, ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}
