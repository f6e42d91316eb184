; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @add_keeps_flags commute-const 1

define i8 @add_keeps_flags(i8 %x, i8 %y) {
  %r = add nuw nsw i8 5, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @add_keeps_flags({{.*}}
; CHECK-NEXT: %r = add nuw nsw i8 %x, 5
; CHECK-NEXT: ret i8 %r

define i8 @mul_gains_no_flag(i8 %x, i8 %y) {
  %r = mul i8 5, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @mul_gains_no_flag({{.*}}
; CHECK-NEXT: %r = mul i8 %x, 5
; CHECK-NEXT: ret i8 %r

define i8 @and(i8 %x, i8 %y) {
  %r = and i8 5, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @and({{.*}}
; CHECK-NEXT: %r = and i8 %x, 5
; CHECK-NEXT: ret i8 %r

define i8 @or_keeps_disjoint(i8 %x, i8 %y) {
  %r = or disjoint i8 5, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @or_keeps_disjoint({{.*}}
; CHECK-NEXT: %r = or disjoint i8 %x, 5
; CHECK-NEXT: ret i8 %r

define i1 @xor_i1(i1 %x, i1 %y) {
  %r = xor i1 true, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @xor_i1({{.*}}
; CHECK-NEXT: %r = xor i1 %x, true
; CHECK-NEXT: ret i1 %r

define i128 @wide(i128 %x, i128 %y) {
  %r = add nsw i128 18446744073709551617, %x
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = add nsw i128 %x, 18446744073709551617
; CHECK-NEXT: ret i128 %r

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = mul nuw <2 x i8> splat (i8 5), %x
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = mul nuw <2 x i8> %x, splat (i8 5)
; CHECK-NEXT: ret <2 x i8> %r

define i8 @not_sub(i8 %x, i8 %y) {
  %r = sub i8 5, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_sub({{.*}}
; CHECK-NEXT: %r = sub i8 5, %x
; CHECK-NEXT: ret i8 %r

define i8 @not_shl(i8 %x, i8 %y) {
  %r = shl i8 5, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_shl({{.*}}
; CHECK-NEXT: %r = shl i8 5, %x
; CHECK-NEXT: ret i8 %r

define i8 @not_past_undef(i8 %x, i8 %y) {
  %r = add i8 5, undef
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_past_undef({{.*}}
; CHECK-NEXT: %r = add i8 5, undef
; CHECK-NEXT: ret i8 %r

define <2 x i8> @not_a_splat(<2 x i8> %x, <2 x i8> %y) {
  %r = add <2 x i8> <i8 1, i8 2>, %x
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @not_a_splat({{.*}}
; CHECK-NEXT: %r = add <2 x i8> <i8 1, i8 2>, %x
; CHECK-NEXT: ret <2 x i8> %r

define <2 x i8> @not_a_poison_lane(<2 x i8> %x, <2 x i8> %y) {
  %r = add <2 x i8> <i8 1, i8 poison>, %x
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @not_a_poison_lane({{.*}}
; CHECK-NEXT: %r = add <2 x i8> <i8 1, i8 poison>, %x
; CHECK-NEXT: ret <2 x i8> %r
