; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @add_wraps_despite_flags const-fold 1

define i8 @add_wraps_despite_flags(i8 %x, i8 %y) {
  %r = add nuw nsw i8 127, -3
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @add_wraps_despite_flags({{.*}}
; CHECK-NEXT: ret i8 124

define i8 @sub(i8 %x, i8 %y) {
  %r = sub i8 3, 5
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @sub({{.*}}
; CHECK-NEXT: ret i8 -2

define i8 @mul(i8 %x, i8 %y) {
  %r = mul i8 17, 17
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @mul({{.*}}
; CHECK-NEXT: ret i8 33

define i8 @udiv(i8 %x, i8 %y) {
  %r = udiv i8 -7, 2
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @udiv({{.*}}
; CHECK-NEXT: ret i8 124

define i8 @sdiv(i8 %x, i8 %y) {
  %r = sdiv i8 -7, 2
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @sdiv({{.*}}
; CHECK-NEXT: ret i8 -3

define i8 @urem(i8 %x, i8 %y) {
  %r = urem i8 -7, 10
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @urem({{.*}}
; CHECK-NEXT: ret i8 9

define i8 @srem(i8 %x, i8 %y) {
  %r = srem i8 -7, 4
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @srem({{.*}}
; CHECK-NEXT: ret i8 -3

define i8 @shl(i8 %x, i8 %y) {
  %r = shl i8 3, 7
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @shl({{.*}}
; CHECK-NEXT: ret i8 -128

define i8 @lshr(i8 %x, i8 %y) {
  %r = lshr i8 -8, 2
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @lshr({{.*}}
; CHECK-NEXT: ret i8 62

define i8 @ashr(i8 %x, i8 %y) {
  %r = ashr i8 -8, 2
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @ashr({{.*}}
; CHECK-NEXT: ret i8 -2

define i8 @and(i8 %x, i8 %y) {
  %r = and i8 12, 10
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @and({{.*}}
; CHECK-NEXT: ret i8 8

define i8 @or(i8 %x, i8 %y) {
  %r = or i8 12, 10
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @or({{.*}}
; CHECK-NEXT: ret i8 14

define i8 @xor(i8 %x, i8 %y) {
  %r = xor i8 12, 10
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @xor({{.*}}
; CHECK-NEXT: ret i8 6

define i1 @one_bit(i1 %x, i1 %y) {
  %r = add i1 true, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit({{.*}}
; CHECK-NEXT: ret i1 false

define i128 @wide(i128 %x, i128 %y) {
  %r = shl i128 3, 100
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: ret i128 3802951800684688204490109616128

define i128 @wide_signed(i128 %x, i128 %y) {
  %r = sdiv i128 -3802951800684688204490109616128, 3
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide_signed({{.*}}
; CHECK-NEXT: ret i128 -1267650600228229401496703205376

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = mul <2 x i8> splat (i8 3), splat (i8 5)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: ret <2 x i8> splat (i8 15)

define i8 @not_udiv_by_zero(i8 %x, i8 %y) {
  %r = udiv i8 7, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_udiv_by_zero({{.*}}
; CHECK-NEXT: %r = udiv i8 7, 0
; CHECK-NEXT: ret i8 %r

define i8 @not_srem_by_zero(i8 %x, i8 %y) {
  %r = srem i8 7, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_srem_by_zero({{.*}}
; CHECK-NEXT: %r = srem i8 7, 0
; CHECK-NEXT: ret i8 %r

define i8 @not_sdiv_overflow(i8 %x, i8 %y) {
  %r = sdiv i8 -128, -1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_sdiv_overflow({{.*}}
; CHECK-NEXT: %r = sdiv i8 -128, -1
; CHECK-NEXT: ret i8 %r

define i128 @not_srem_overflow(i128 %x, i128 %y) {
  %r = srem i128 -170141183460469231731687303715884105728, -1
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @not_srem_overflow({{.*}}
; CHECK-NEXT: %r = srem i128 -170141183460469231731687303715884105728, -1
; CHECK-NEXT: ret i128 %r

define i8 @not_long_shift(i8 %x, i8 %y) {
  %r = lshr i8 7, 8
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_long_shift({{.*}}
; CHECK-NEXT: %r = lshr i8 7, 8
; CHECK-NEXT: ret i8 %r

define i128 @not_long_wide_shift(i128 %x, i128 %y) {
  %r = shl i128 7, 18446744073709551617
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @not_long_wide_shift({{.*}}
; CHECK-NEXT: %r = shl i128 7, 18446744073709551617
; CHECK-NEXT: ret i128 %r

define i8 @not_poison(i8 %x, i8 %y) {
  %r = sub i8 7, poison
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_poison({{.*}}
; CHECK-NEXT: %r = sub i8 7, poison
; CHECK-NEXT: ret i8 %r
