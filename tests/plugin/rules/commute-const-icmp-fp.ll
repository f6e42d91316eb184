; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @icmp_swaps_predicate commute-const 1

define i1 @icmp_swaps_predicate(i8 %x, i8 %y) {
  %r = icmp samesign ult i8 5, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @icmp_swaps_predicate({{.*}}
; CHECK-NEXT: %r = icmp samesign ugt i8 %x, 5
; CHECK-NEXT: ret i1 %r

define i1 @icmp_one_bit(i1 %x, i1 %y) {
  %r = icmp slt i1 true, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @icmp_one_bit({{.*}}
; CHECK-NEXT: %r = icmp sgt i1 %x, true
; CHECK-NEXT: ret i1 %r

define i1 @icmp_wide(i128 %x, i128 %y) {
  %r = icmp ne i128 5, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @icmp_wide({{.*}}
; CHECK-NEXT: %r = icmp ne i128 %x, 5
; CHECK-NEXT: ret i1 %r

define <2 x i1> @icmp_splat(<2 x i8> %x, <2 x i8> %y) {
  %r = icmp eq <2 x i8> splat (i8 5), %x
  ret <2 x i1> %r
}
; CHECK-LABEL: define {{.*}} @icmp_splat({{.*}}
; CHECK-NEXT: %r = icmp eq <2 x i8> %x, splat (i8 5)
; CHECK-NEXT: ret <2 x i1> %r

define float @fadd_keeps_flags(float %x, float %y) {
  %r = fadd nnan float 2.000000e+00, %x
  ret float %r
}
; CHECK-LABEL: define {{.*}} @fadd_keeps_flags({{.*}}
; CHECK-NEXT: %r = fadd nnan float %x, 2.000000e+00
; CHECK-NEXT: ret float %r

define <2 x float> @fmul_splat(<2 x float> %x, <2 x float> %y) {
  %r = fmul <2 x float> splat (float 2.000000e+00), %x
  ret <2 x float> %r
}
; CHECK-LABEL: define {{.*}} @fmul_splat({{.*}}
; CHECK-NEXT: %r = fmul <2 x float> %x, splat (float 2.000000e+00)
; CHECK-NEXT: ret <2 x float> %r

define float @not_fsub(float %x, float %y) {
  %r = fsub float 2.000000e+00, %x
  ret float %r
}
; CHECK-LABEL: define {{.*}} @not_fsub({{.*}}
; CHECK-NEXT: %r = fsub float 2.000000e+00, %x
; CHECK-NEXT: ret float %r

define i1 @not_two_constants(i8 %x, i8 %y) {
  %r = icmp ult i8 5, 6
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @not_two_constants({{.*}}
; CHECK-NEXT: %r = icmp ult i8 5, 6
; CHECK-NEXT: ret i1 %r
