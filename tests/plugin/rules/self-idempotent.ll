; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @and self-idempotent 1

define i8 @and(i8 %x, i8 %y) {
  %r = and i8 %x, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @and({{.*}}
; CHECK-NEXT: ret i8 %x

define i1 @or_i1(i1 %x, i1 %y) {
  %r = or disjoint i1 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @or_i1({{.*}}
; CHECK-NEXT: ret i1 %x

define i128 @wide(i128 %x, i128 %y) {
  %r = or i128 %x, %x
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: ret i128 %x

define <2 x i8> @vector(<2 x i8> %x, <2 x i8> %y) {
  %r = and <2 x i8> %x, %x
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @vector({{.*}}
; CHECK-NEXT: ret <2 x i8> %x

define i8 @not_mul(i8 %x, i8 %y) {
  %r = mul i8 %x, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_mul({{.*}}
; CHECK-NEXT: %r = mul i8 %x, %x
; CHECK-NEXT: ret i8 %r

define i8 @not_two_values(i8 %x, i8 %y) {
  %r = or i8 %x, %y
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_two_values({{.*}}
; CHECK-NEXT: %r = or i8 %x, %y
; CHECK-NEXT: ret i8 %r
