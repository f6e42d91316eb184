; Pointers that may alias, bytes that may be poison, and alignment.
; RUN: %exits 1 pebble check %s | FileCheck %s

; CHECK: @src_reload_aligned: valid{{$}}
define i32 @src_reload_aligned(ptr %left, ptr %right) {
  %r1 = getelementptr inbounds i32, ptr %right, i64 1
  %l3 = getelementptr inbounds i32, ptr %left, i64 3
  %l2 = getelementptr inbounds i32, ptr %left, i64 2
  %first = load i32, ptr %r1, align 4
  store i32 %first, ptr %l3, align 4
  %again = load i32, ptr %r1, align 4
  %other = load i32, ptr %l2, align 4
  %sum = add i32 %again, %other
  ret i32 %sum
}
define i32 @tgt_reload_aligned(ptr %left, ptr %right) {
  %r1 = getelementptr inbounds i32, ptr %right, i64 1
  %l3 = getelementptr inbounds i32, ptr %left, i64 3
  %l2 = getelementptr inbounds i32, ptr %left, i64 2
  %first = load i32, ptr %r1, align 4
  store i32 %first, ptr %l3, align 4
  %other = load i32, ptr %l2, align 4
  %sum = add i32 %first, %other
  ret i32 %sum
}

; CHECK: @src_reload_unaligned: invalid: value mismatch{{$}}
; CHECK: input: %left = 0x{{[0-9a-f]+}}, %right = 0x{{[0-9a-f]+}}
; CHECK: %left belongs to the object at 0x
define i32 @src_reload_unaligned(ptr %left, ptr %right) {
  %r1 = getelementptr inbounds i32, ptr %right, i64 1
  %l3 = getelementptr inbounds i32, ptr %left, i64 3
  %l2 = getelementptr inbounds i32, ptr %left, i64 2
  %first = load i32, ptr %r1, align 1
  store i32 %first, ptr %l3, align 1
  %again = load i32, ptr %r1, align 1
  %other = load i32, ptr %l2, align 1
  %sum = add i32 %again, %other
  ret i32 %sum
}
define i32 @tgt_reload_unaligned(ptr %left, ptr %right) {
  %r1 = getelementptr inbounds i32, ptr %right, i64 1
  %l3 = getelementptr inbounds i32, ptr %left, i64 3
  %l2 = getelementptr inbounds i32, ptr %left, i64 2
  %first = load i32, ptr %r1, align 1
  store i32 %first, ptr %l3, align 1
  %other = load i32, ptr %l2, align 1
  %sum = add i32 %first, %other
  ret i32 %sum
}

; CHECK: @src_merge_assumed: valid{{$}}
define void @src_merge_assumed(ptr %buf, ptr %tab) {
  call void @llvm.assume(i1 true) [ "align"(ptr %tab, i64 2) ]
  call void @llvm.assume(i1 true) [ "align"(ptr %buf, i64 2) ]
  %t1 = getelementptr inbounds i8, ptr %tab, i64 1
  %b1 = getelementptr inbounds i8, ptr %buf, i64 1
  %low = load i8, ptr %t1, !noundef !{}
  %high = load i8, ptr %tab, !noundef !{}
  %flipped = xor i8 %high, -1
  store i8 %flipped, ptr %buf
  store i8 %low, ptr %b1
  ret void
}
define void @tgt_merge_assumed(ptr %buf, ptr %tab) {
  %both = load i16, ptr %tab, align 2
  %flipped = xor i16 %both, 255
  store i16 %flipped, ptr %buf, align 2
  ret void
}

; CHECK: @src_merge_by_attribute: valid{{$}}
define void @src_merge_by_attribute(ptr align 2 %buf, ptr align 2 %tab) {
  %t1 = getelementptr inbounds i8, ptr %tab, i64 1
  %b1 = getelementptr inbounds i8, ptr %buf, i64 1
  %low = load i8, ptr %t1, !noundef !{}
  %high = load i8, ptr %tab, !noundef !{}
  %flipped = xor i8 %high, -1
  store i8 %flipped, ptr %buf
  store i8 %low, ptr %b1
  ret void
}
define void @tgt_merge_by_attribute(ptr align 2 %buf, ptr align 2 %tab) {
  %both = load i16, ptr %tab, align 2
  %flipped = xor i16 %both, 255
  store i16 %flipped, ptr %buf, align 2
  ret void
}

; CHECK: @src_merge_unaligned: invalid: target has undefined behavior where source does not{{$}}
; CHECK: input: {{.*}} = 0x{{[0-9a-f]*[13579bdf](,|$)}}
; CHECK: target: undefined behavior at {{.*}}align 2
define void @src_merge_unaligned(ptr %buf, ptr %tab) {
  %t1 = getelementptr inbounds i8, ptr %tab, i64 1
  %b1 = getelementptr inbounds i8, ptr %buf, i64 1
  %low = load i8, ptr %t1, !noundef !{}
  %high = load i8, ptr %tab, !noundef !{}
  %flipped = xor i8 %high, -1
  store i8 %flipped, ptr %buf
  store i8 %low, ptr %b1
  ret void
}
define void @tgt_merge_unaligned(ptr %buf, ptr %tab) {
  %both = load i16, ptr %tab, align 2
  %flipped = xor i16 %both, 255
  store i16 %flipped, ptr %buf, align 2
  ret void
}

; CHECK: @src_merge_spreads_poison: invalid: memory mismatch{{$}}
; CHECK: memory at first: {{.*}} = poison
; CHECK: memory at the end: {{.*}} in the source, poison in the target
define void @src_merge_spreads_poison(ptr %buf, ptr %tab) {
  call void @llvm.assume(i1 true) [ "align"(ptr %tab, i64 2) ]
  call void @llvm.assume(i1 true) [ "align"(ptr %buf, i64 2) ]
  %t1 = getelementptr inbounds i8, ptr %tab, i64 1
  %b1 = getelementptr inbounds i8, ptr %buf, i64 1
  %low = load i8, ptr %t1
  %high = load i8, ptr %tab
  %flipped = xor i8 %high, -1
  store i8 %flipped, ptr %buf
  store i8 %low, ptr %b1
  ret void
}
define void @tgt_merge_spreads_poison(ptr %buf, ptr %tab) {
  %both = load i16, ptr %tab, align 2
  %flipped = xor i16 %both, 255
  store i16 %flipped, ptr %buf, align 2
  ret void
}

; CHECK: @src_aliasing: invalid: value mismatch{{$}}
; CHECK: input: %p = [[ADDRESS:0x[0-9a-f]+]], %q = [[ADDRESS]]
define i8 @src_aliasing(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_aliasing(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; CHECK: @src_dead_store: valid{{$}}
define i8 @src_dead_store(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %p
  ret i8 0
}
define i8 @tgt_dead_store(ptr %p, ptr %q) {
  store i8 2, ptr %p
  ret i8 0
}

; CHECK: @src_dropped_store: invalid: memory mismatch{{$}}
define i8 @src_dropped_store(ptr %p, ptr %q) {
  store i8 1, ptr %p
  ret i8 0
}
define i8 @tgt_dropped_store(ptr %p, ptr %q) {
  ret i8 0
}

; CHECK: @src_new_load: invalid: target has undefined behavior where source does not{{$}}
define i8 @src_new_load(ptr %p, ptr %q) {
  ret i8 0
}
define i8 @tgt_new_load(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  ret i8 0
}

; CHECK: @src_dereferenceable: valid{{$}}
define i8 @src_dereferenceable(ptr dereferenceable(1) %p) {
  ret i8 0
}
define i8 @tgt_dereferenceable(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  ret i8 0
}

; CHECK: @src_new_store: invalid: memory mismatch
; CHECK: only the target stores to
define i8 @src_new_store(ptr noundef %p) {
  %v = load i8, ptr %p
  ret i8 0
}
define i8 @tgt_new_store(ptr noundef %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret i8 0
}

; CHECK: @src_readonly: invalid: target has undefined behavior where source does not{{$}}
define void @src_readonly(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_readonly(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
}

; CHECK: @src_fields: valid{{$}}
define ptr @src_fields(ptr %p, i64 %i) {
  %r = getelementptr inbounds { i8, [4 x i32] }, ptr %p, i64 0, i32 1, i64 %i
  ret ptr %r
}
define ptr @tgt_fields(ptr %p, i64 %i) {
  %n = shl i64 %i, 2
  %o = add i64 %n, 4
  %r = getelementptr i8, ptr %p, i64 %o
  ret ptr %r
}

; CHECK: @src_new_inbounds: invalid: target is more poisonous than source{{$}}
define ptr @src_new_inbounds(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt_new_inbounds(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 1
  ret ptr %r
}

; CHECK: @src_provenance: invalid: target has undefined behavior where source does not{{$}}
define i8 @src_provenance(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_provenance(ptr %p, ptr %q) {
  %r = load i8, ptr %q
  ret i8 %r
}

; CHECK: @src_null_is_null: valid
define ptr @src_null_is_null(ptr noundef %p) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %p
  ret ptr %r
}
define ptr @tgt_null_is_null(ptr noundef %p) {
  ret ptr %p
}

; CHECK: @src_other_object: invalid: value mismatch
; CHECK: the source's result belongs to {{the|another}}
; CHECK: the target's result belongs to {{the|another}}
define ptr @src_other_object(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %p
  ret ptr %r
}
define ptr @tgt_other_object(ptr noundef %p, ptr noundef %q) {
  ret ptr %p
}
