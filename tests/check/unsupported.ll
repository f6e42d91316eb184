; What is not modelled is named, with its function.
; RUN: %exits 2 pebble check %s | FileCheck %s

; CHECK: @src_loop: unsupported: @src_loop: the loop at %again{{$}}
define void @src_loop() {
  br label %again
again:
  br label %again
}
define void @tgt_loop() {
  br label %again
again:
  br label %again
}

; CHECK: @src_call: unsupported: @src_call: a call of @other{{$}}
define i32 @src_call(i32 %x) {
  %r = call i32 @other(i32 %x)
  ret i32 %r
}
define i32 @tgt_call(i32 %x) {
  %r = call i32 @other(i32 %x)
  ret i32 %r
}

; CHECK: @src_undef: unsupported: @src_undef: `undef`{{$}}
define i32 @src_undef(i32 %x) {
  ret i32 undef
}
define i32 @tgt_undef(i32 %x) {
  ret i32 undef
}

; CHECK: @src_global: unsupported: @src_global: the constant `i64 ptrtoint (ptr @other)`{{$}}
define i64 @src_global() {
  ret i64 ptrtoint (ptr @other to i64)
}
define i64 @tgt_global() {
  ret i64 ptrtoint (ptr @other to i64)
}

; CHECK: @src_scalable: unsupported: @src_scalable: the type `<vscale x 2 x i8>`{{$}}
define <vscale x 2 x i8> @src_scalable(<vscale x 2 x i8> %v) {
  ret <vscale x 2 x i8> %v
}
define <vscale x 2 x i8> @tgt_scalable(<vscale x 2 x i8> %v) {
  ret <vscale x 2 x i8> %v
}

; CHECK: @src_too_wide: unsupported: @src_too_wide: the type `i4097`, over the limit of 4096 bits or 1024 lanes{{$}}
define i4097 @src_too_wide(i4097 %x) {
  ret i4097 %x
}
define i4097 @tgt_too_wide(i4097 %x) {
  ret i4097 %x
}

; CHECK: @src_volatile: unsupported: @src_volatile: a volatile or atomic `load`{{$}}
define i8 @src_volatile(ptr %p) {
  %r = load volatile i8, ptr %p
  ret i8 %r
}
define i8 @tgt_volatile(ptr %p) {
  %r = load volatile i8, ptr %p
  ret i8 %r
}

; CHECK: @src_metadata: unsupported: @src_metadata: the metadata `!invariant.load`{{$}}
define i8 @src_metadata(ptr %p) {
  %r = load i8, ptr %p, !invariant.load !{}
  ret i8 %r
}
define i8 @tgt_metadata(ptr %p) {
  %r = load i8, ptr %p, !invariant.load !{}
  ret i8 %r
}

; CHECK: @src_noalias: unsupported: @src_noalias: the attribute `noalias` on parameter 1{{$}}
define void @src_noalias(ptr noalias %p) {
  ret void
}
define void @tgt_noalias(ptr noalias %p) {
  ret void
}

; CHECK: @src_bundle: unsupported: @src_bundle: the operand bundle "nonnull" of a call of @llvm.assume{{$}}
define void @src_bundle(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}
define void @tgt_bundle(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}

; CHECK: @src_pointer_in_memory: unsupported: @src_pointer_in_memory: a memory access of type `ptr`{{$}}
define ptr @src_pointer_in_memory(ptr %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}
define ptr @tgt_pointer_in_memory(ptr %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

; CHECK: @src_stack: unsupported: @src_stack: the instruction `alloca`, which `opt -passes=sroa` may remove
define void @src_stack() {
  %p = alloca i8
  ret void
}
define void @tgt_stack() {
  %p = alloca i8
  ret void
}

declare i32 @other(i32)

; CHECK: @src_read_back: unsupported: @src_read_back: a load through %p, which is `writeonly` or `readnone`
define i8 @src_read_back(ptr writeonly %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_read_back(ptr writeonly %p) {
  ret i8 2
}
