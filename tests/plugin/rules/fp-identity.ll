; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @fadd fp-identity 1

define float @fadd(float %x, float %y) {
  %r = fadd float %x, -0.000000e+00
  ret float %r
}
; CHECK-LABEL: define {{.*}} @fadd({{.*}}
; CHECK-NEXT: ret float %x

define double @fadd_nsz(double %x, double %y) {
  %r = fadd nsz double %x, 0.000000e+00
  ret double %r
}
; CHECK-LABEL: define {{.*}} @fadd_nsz({{.*}}
; CHECK-NEXT: ret double %x

define float @fsub(float %x, float %y) {
  %r = fsub float %x, 0.000000e+00
  ret float %r
}
; CHECK-LABEL: define {{.*}} @fsub({{.*}}
; CHECK-NEXT: ret float %x

define half @fmul(half %x, half %y) {
  %r = fmul half %x, 1.0
  ret half %r
}
; CHECK-LABEL: define {{.*}} @fmul({{.*}}
; CHECK-NEXT: ret half %x

define <2 x float> @fdiv_splat(<2 x float> %x, <2 x float> %y) {
  %r = fdiv <2 x float> %x, splat (float 1.0)
  ret <2 x float> %r
}
; CHECK-LABEL: define {{.*}} @fdiv_splat({{.*}}
; CHECK-NEXT: ret <2 x float> %x

define float @not_plus_zero(float %x, float %y) {
  %r = fadd float %x, 0.000000e+00
  ret float %r
}
; CHECK-LABEL: define {{.*}} @not_plus_zero({{.*}}
; CHECK-NEXT: %r = fadd float %x, 0.000000e+00
; CHECK-NEXT: ret float %r

define float @not_minus_minus_zero(float %x, float %y) {
  %r = fsub float %x, -0.000000e+00
  ret float %r
}
; CHECK-LABEL: define {{.*}} @not_minus_minus_zero({{.*}}
; CHECK-NEXT: %r = fsub float %x, -0.000000e+00
; CHECK-NEXT: ret float %r

define float @not_strictfp(float %x, float %y) strictfp {
  %r = fmul float %x, 1.000000e+00
  ret float %r
}
; CHECK-LABEL: define {{.*}} @not_strictfp({{.*}}
; CHECK-NEXT: %r = fmul float %x, 1.000000e+00
; CHECK-NEXT: ret float %r

define float @not_flushed_denormals(float %x, float %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul float %x, 1.000000e+00
  ret float %r
}
; CHECK-LABEL: define {{.*}} @not_flushed_denormals({{.*}}
; CHECK-NEXT: %r = fmul float %x, 1.000000e+00
; CHECK-NEXT: ret float %r
