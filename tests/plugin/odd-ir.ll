; RUN: %opt -passes=pebble-peephole -S %s | FileCheck %s
; RUN: %opt -passes=pebble-peephole-dsl -S %s | FileCheck %s

@global = global i8 0

; CHECK-LABEL: @unreachable_code(
; CHECK:      island:
; CHECK-NEXT:   %self = add i8 %self, 1
; CHECK-NEXT:   %loop = sub i8 %loop, 0
; CHECK-NEXT:   %feeds = mul i8 %x, 4
; CHECK:      exit:
; CHECK-NEXT:   ret i8 0
define i8 @unreachable_code(i8 %x) {
entry:
  br label %exit
island:
  %self = add i8 %self, 1
  %loop = sub i8 %loop, 0
  %feeds = mul i8 %x, 4
  br label %exit
exit:
  %joined = phi i8 [ %x, %entry ], [ %feeds, %island ]
  %r = and i8 %joined, 0
  ret i8 %r
}

; CHECK-LABEL: @phi_cycle(
; CHECK:      %a = phi i8 [ %x, %entry ], [ %b, %loop ]
; CHECK-NEXT: %b = phi i8 [ 1, %entry ], [ %a, %loop ]
; CHECK-NEXT: br
define i8 @phi_cycle(i8 %x, i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i8 [ %x, %entry ], [ %b.same, %loop ]
  %b = phi i8 [ 1, %entry ], [ %a.same, %loop ]
  %a.same = add i8 %a, 0
  %b.same = mul i8 %b, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %a.same
}

; The dead phi takes with it an instruction that the sweep has not reached yet.
; CHECK-LABEL: @erased_ahead(
; CHECK:      loop:
; CHECK-NEXT:   br i1 %c
; CHECK:        ret i8 0
define i8 @erased_ahead(i8 %x, i1 %c) {
entry:
  br label %loop
loop:
  %carried = phi i8 [ %x, %entry ], [ %later, %loop ]
  %zero = mul i8 %carried, 0
  %later = mul i8 %x, 4
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %zero
}

; CHECK-LABEL: @layout_is_not_dominance(
; CHECK: %r = add i8 %x, 1
define i8 @layout_is_not_dominance(i8 %x) {
entry:
  br label %first
second:
  %r = add i8 %a, 3
  ret i8 %r
first:
  %a = sub i8 %x, 2
  br label %second
}

; CHECK-LABEL: @keeps_effects_and_old_dead_code(
; CHECK-NEXT: %dead = xor i8 %x, 5
; CHECK-NEXT: %read = load volatile i8, ptr @global
; CHECK-NEXT: ret i8 0
define i8 @keeps_effects_and_old_dead_code(i8 %x) {
  %dead = xor i8 %x, 5
  %read = load volatile i8, ptr @global
  %plain = load i8, ptr @global
  %sum = add i8 %read, %plain
  %r = and i8 %sum, 0
  ret i8 %r
}

; CHECK-LABEL: @undef_and_poison(
; CHECK-NEXT: %a = udiv i8 %x, undef
; CHECK-NEXT: %b = mul i8 %a, poison
; CHECK-NEXT: ret i8 %b
define i8 @undef_and_poison(i8 %x) {
  %a = udiv i8 %x, undef
  %b = mul i8 %a, poison
  %zero = xor i8 undef, undef
  %r = or i8 %b, %zero
  ret i8 %r
}

; CHECK-LABEL: @constant_expression(
; CHECK-NEXT: %a = sub i64 %x, ptrtoint (ptr @global to i64)
; CHECK-NEXT: %r = xor i64 %a, add (i64 ptrtoint (ptr @global to i64), i64 -5)
define i64 @constant_expression(i64 %x) {
  %a = sub i64 %x, ptrtoint (ptr @global to i64)
  %b = sub nsw i64 ptrtoint (ptr @global to i64), 5
  %r = xor i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: @scalable(
; CHECK-NEXT: %r = shl <vscale x 4 x i32> %x, splat (i32 3)
define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %x) {
  %a = add <vscale x 4 x i32> %x, zeroinitializer
  %r = mul <vscale x 4 x i32> %a, splat (i32 8)
  ret <vscale x 4 x i32> %r
}
