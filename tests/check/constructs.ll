; Each construct in a valid pair, and in a near miss.
; RUN: %exits 1 pebble check %s | FileCheck %s

; CHECK: @src_wide: valid{{$}}
define i1024 @src_wide(i1024 noundef %x) {
  %a = shl i1024 %x, 1000
  %r = lshr i1024 %a, 1000
  ret i1024 %r
}
define i1024 @tgt_wide(i1024 noundef %x) {
  %r = and i1024 %x, 16777215
  ret i1024 %r
}

; CHECK: @src_wide_wrong: invalid: value mismatch{{$}}
define i1024 @src_wide_wrong(i1024 %x) {
  %a = shl i1024 %x, 1000
  %r = lshr i1024 %a, 1000
  ret i1024 %r
}
define i1024 @tgt_wide_wrong(i1024 %x) {
  %r = and i1024 %x, 8388607
  ret i1024 %r
}

; CHECK: @src_lanes: valid{{$}}
define i32 @src_lanes(<4 x i32> %v, i32 %e) {
  %i = insertelement <4 x i32> %v, i32 %e, i32 1
  %s = shufflevector <4 x i32> %i, <4 x i32> poison, <4 x i32> <i32 poison, i32 0, i32 1, i32 5>
  %r = extractelement <4 x i32> %s, i8 2
  ret i32 %r
}
define i32 @tgt_lanes(<4 x i32> %v, i32 %e) {
  ret i32 %e
}

; CHECK: @src_poison_per_lane: invalid: target is more poisonous than source{{$}}
; CHECK: input: %v = <0, poison>
define <2 x i8> @src_poison_per_lane(<2 x i8> %v) {
  %r = insertelement <2 x i8> %v, i8 0, i32 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_poison_per_lane(<2 x i8> %v) {
  %r = and <2 x i8> %v, <i8 -1, i8 0>
  ret <2 x i8> %r
}

; CHECK: @src_index_out_of_range: valid{{$}}
; CHECK: warning: the source is poison or undefined behavior on every input
define i32 @src_index_out_of_range(<4 x i32> %v) {
  %r = extractelement <4 x i32> %v, i64 4294967296
  ret i32 %r
}
define i32 @tgt_index_out_of_range(<4 x i32> %v) {
  ret i32 7
}

; CHECK: @src_bitcast: valid{{$}}
define i32 @src_bitcast(i32 %x) {
  %v = bitcast i32 %x to <4 x i8>
  %s = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = bitcast <4 x i8> %s to i32
  ret i32 %r
}
define i32 @tgt_bitcast(i32 %x) {
  %r = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %r
}

; CHECK: @src_bitcast_spreads_poison: invalid: target is more poisonous than source{{$}}
define i8 @src_bitcast_spreads_poison(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i1 false
  ret i8 %r
}
define i8 @tgt_bitcast_spreads_poison(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}

; CHECK: @src_switch: valid{{$}}
define i32 @src_switch(i32 %x) {
entry:
  switch i32 %x, label %never [ i32 3, label %three i32 9, label %done ]
three:
  br label %done
never:
  unreachable
done:
  %r = phi i32 [ 1, %three ], [ 3, %entry ]
  ret i32 %r
}
define i32 @tgt_switch(i32 %x) {
  %r = udiv exact i32 %x, 3
  ret i32 %r
}

; CHECK: @src_guarded_division: invalid: target has undefined behavior where source does not{{$}}
; CHECK: input: %x = 0, %y = 0
define i32 @src_guarded_division(i32 noundef %x, i32 noundef %y) {
entry:
  %z = icmp eq i32 %y, 0
  br i1 %z, label %zero, label %divide
zero:
  ret i32 0
divide:
  %q = udiv i32 %x, %y
  ret i32 %q
}
define i32 @tgt_guarded_division(i32 noundef %x, i32 noundef %y) {
  %z = icmp eq i32 %y, 0
  %q = udiv i32 %x, %y
  %r = select i1 %z, i32 0, i32 %q
  ret i32 %r
}

; CHECK: @src_branch_on_poison: invalid: target has undefined behavior where source does not{{$}}
; CHECK: input: %c = poison
define i8 @src_branch_on_poison(i1 %c) {
  %r = zext i1 %c to i8
  ret i8 %r
}
define i8 @tgt_branch_on_poison(i1 %c) {
  br i1 %c, label %one, label %zero
one:
  ret i8 1
zero:
  ret i8 0
}

; CHECK: @src_assume: valid{{$}}
define i32 @src_assume(i32 %x) {
  %c = icmp ult i32 %x, 8
  call void @llvm.assume(i1 %c)
  %r = and i32 %x, 7
  ret i32 %r
}
define i32 @tgt_assume(i32 %x) {
  ret i32 %x
}

; CHECK: @src_range_metadata: valid{{$}}
define i32 @src_range_metadata(i32 %x) {
  %n = call i32 @llvm.ctpop.i32(i32 %x), !range !{i32 0, i32 1, i32 32, i32 33}
  %r = and i32 %n, 31
  ret i32 %r
}
define i32 @tgt_range_metadata(i32 %x) {
  ret i32 0
}

; CHECK: @src_noundef_argument: invalid: target has undefined behavior where source does not{{$}}
; CHECK: input: %x = poison
define i32 @src_noundef_argument(i32 %x) {
  ret i32 0
}
define i32 @tgt_noundef_argument(i32 %x) {
  %n = call i32 @llvm.ctpop.i32(i32 noundef %x)
  ret i32 0
}

; CHECK: @src_saturation: valid{{$}}
define i32 @src_saturation(i32 noundef %x, i32 noundef %y) {
  %p = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %s = extractvalue { i32, i1 } %p, 0
  %o = extractvalue { i32, i1 } %p, 1
  %r = select i1 %o, i32 -1, i32 %s
  ret i32 %r
}
define i32 @tgt_saturation(i32 noundef %x, i32 noundef %y) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %x, i32 %y)
  ret i32 %r
}

; CHECK: @src_freeze_chooses_per_input: valid{{$}}
define i64 @src_freeze_chooses_per_input(i64 %x, i64 noundef %y) {
  %f = freeze i64 poison
  %r = add i64 %f, %y
  ret i64 %r
}
define i64 @tgt_freeze_chooses_per_input(i64 %x, i64 noundef %y) {
  %r = mul i64 %y, %y
  ret i64 %r
}

; CHECK: @src_freeze_moves: valid{{$}}
define i64 @src_freeze_moves(i64 %x) {
  %a = add nsw i64 %x, 1
  %r = freeze i64 %a
  ret i64 %r
}
define i64 @tgt_freeze_moves(i64 %x) {
  %f = freeze i64 %x
  %r = add i64 %f, 1
  ret i64 %r
}

; CHECK: @src_freeze_cannot_reach: invalid: value mismatch{{$}}
; CHECK: input: %x = poison
define i64 @src_freeze_cannot_reach(i64 %x) {
  %f = freeze i64 %x
  %r = shl i64 %f, 1
  ret i64 %r
}
define i64 @tgt_freeze_cannot_reach(i64 %x) {
  %a = shl i64 %x, 1
  %r = freeze i64 %a
  ret i64 %r
}

; CHECK: @src_reuse: invalid: value mismatch, only because %x may be undef{{$}}
define i32 @src_reuse(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @tgt_reuse(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

; CHECK: @src_frozen_reuse: valid{{$}}
define i32 @src_frozen_reuse(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @tgt_frozen_reuse(i32 %x) {
  %f = freeze i32 %x
  %r = add i32 %f, %f
  ret i32 %r
}

; CHECK: @src_exact_quotient: valid{{$}}
define i64 @src_exact_quotient(i64 %x, i64 %y) {
  %q = sdiv exact i64 %x, %y
  %m = sub nsw i64 0, %q
  ret i64 %m
}
define i64 @tgt_exact_quotient(i64 %x, i64 %y) {
  %q = sdiv i64 %x, %y
  %m = sub i64 0, %q
  ret i64 %m
}

; CHECK: @src_distributes: valid{{$}}
define i64 @src_distributes(i64 noundef %x, i64 %y, i64 %z) {
  %a = add i64 %y, %z
  %r = mul i64 %x, %a
  ret i64 %r
}
define i64 @tgt_distributes(i64 noundef %x, i64 %y, i64 %z) {
  %a = mul i64 %y, %x
  %b = mul i64 %x, %z
  %r = add i64 %a, %b
  ret i64 %r
}
