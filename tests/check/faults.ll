; One small pair for each kind of fault that has reached LLVM's bug tracker.
; RUN: %exits 1 pebble check %s | FileCheck %s

; CHECK: @src_flag_in_hidden_arm: invalid: target is more poisonous than source{{$}}
; CHECK: input: %a = 1, %b = 1
; CHECK: source: 1
; CHECK: %both = or disjoint i16 %a, %b {{.*}}; poison
; CHECK: target: poison
; CHECK: hint: the rewrite is valid if you drop `disjoint` from %both
define i16 @src_flag_in_hidden_arm(i16 %a, i16 %b) {
  %same = icmp eq i16 %a, %b
  %both = or disjoint i16 %a, %b
  %r = select i1 %same, i16 %a, i16 %both
  ret i16 %r
}
define i16 @tgt_flag_in_hidden_arm(i16 %a, i16 %b) {
  %both = or disjoint i16 %a, %b
  ret i16 %both
}

; CHECK: @src_freeze_used_twice: invalid: value mismatch{{$}}
; CHECK: input: %x = poison
; CHECK: source: 0; no other choice of its freezes helps
; CHECK: target: 1
define i32 @src_freeze_used_twice(i32 %x) {
  %f = freeze i32 %x
  %r = add i32 %f, %f
  ret i32 %r
}
define i32 @tgt_freeze_used_twice(i32 %x) {
  %f = freeze i32 %x
  %g = freeze i32 %x
  %r = add i32 %f, %g
  ret i32 %r
}

; CHECK: @src_range_outlives_guard: invalid: target is more poisonous than source{{$}}
; CHECK: input: %x = 0
; CHECK: drop `range` from %n
define i32 @src_range_outlives_guard(i32 %x) {
  %z = icmp eq i32 %x, 0
  %n = call range(i32 0, 32) i32 @llvm.cttz.i32(i32 %x, i1 false)
  %r = select i1 %z, i32 32, i32 %n
  ret i32 %r
}
define i32 @tgt_range_outlives_guard(i32 %x) {
  %n = call range(i32 0, 32) i32 @llvm.cttz.i32(i32 %x, i1 false)
  ret i32 %n
}

; CHECK: @src_samesign_outlives_guard: invalid: target is more poisonous than source{{$}}
; CHECK: input: %x = -1
; CHECK: drop `samesign` from %tiny
define i1 @src_samesign_outlives_guard(i64 %x) {
  %small = icmp ult i64 %x, 100
  %tiny = icmp samesign ult i64 %x, 10
  %r = select i1 %small, i1 %tiny, i1 false
  ret i1 %r
}
define i1 @tgt_samesign_outlives_guard(i64 %x) {
  %tiny = icmp samesign ult i64 %x, 10
  ret i1 %tiny
}

; CHECK: @src_one_is_minus_one: invalid: value mismatch{{$}}
; CHECK: input: %x = true
define i1 @src_one_is_minus_one(i1 %x) {
  %p = call { i1, i1 } @llvm.ssub.with.overflow.i1(i1 false, i1 %x)
  %r = extractvalue { i1, i1 } %p, 1
  ret i1 %r
}
define i1 @tgt_one_is_minus_one(i1 %x) {
  ret i1 false
}

; CHECK: @src_poison_reaches_divisor: invalid: target has undefined behavior where source does not{{$}}
; CHECK: input: %x = 0, %c = poison
define i32 @src_poison_reaches_divisor(i32 %x, i1 %c) {
  %a = udiv i32 %x, 5
  %b = udiv i32 %x, 7
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}
define i32 @tgt_poison_reaches_divisor(i32 %x, i1 %c) {
  %d = select i1 %c, i32 5, i32 7
  %r = udiv i32 %x, %d
  ret i32 %r
}

; CHECK: @src_poison_by_minus_one: invalid: target has undefined behavior where source does not{{$}}
define i32 @src_poison_by_minus_one(i32 %x) {
  ret i32 0
}
define i32 @tgt_poison_by_minus_one(i32 %x) {
  %r = srem i32 poison, -1
  ret i32 0
}

; CHECK: @src_needle: invalid: value mismatch{{$}}
; CHECK: input: %x = 1000000007
define i1 @src_needle(i64 %x) {
  ret i1 false
}
define i1 @tgt_needle(i64 %x) {
  %m = mul i64 %x, 3
  %r = icmp eq i64 %m, 3000000021
  ret i1 %r
}
