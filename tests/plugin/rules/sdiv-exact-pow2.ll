; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @plain sdiv-exact-pow2 1

define i8 @plain(i8 %x, i8 %y) {
  %r = sdiv exact i8 %x, 64
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @plain({{.*}}
; CHECK-NEXT: %r = ashr exact i8 %x, 6
; CHECK-NEXT: ret i8 %r

define i1 @one_bit_is_identity(i1 %x, i1 %y) {
  %r = sdiv exact i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit_is_identity({{.*}}
; CHECK-NEXT: ret i1 %x

define i128 @wide(i128 %x, i128 %y) {
  %r = sdiv exact i128 %x, 85070591730234615865843651857942052864
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = ashr exact i128 %x, 126
; CHECK-NEXT: ret i128 %r

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = sdiv exact <2 x i8> %x, splat (i8 4)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = ashr exact <2 x i8> %x, splat (i8 2)
; CHECK-NEXT: ret <2 x i8> %r

define i8 @not_inexact(i8 %x, i8 %y) {
  %r = sdiv i8 %x, 4
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_inexact({{.*}}
; CHECK-NEXT: %r = sdiv i8 %x, 4
; CHECK-NEXT: ret i8 %r

define i8 @not_top_bit(i8 %x, i8 %y) {
  %r = sdiv exact i8 %x, -128
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_top_bit({{.*}}
; CHECK-NEXT: %r = sdiv exact i8 %x, -128
; CHECK-NEXT: ret i8 %r

define i128 @not_wide_top_bit(i128 %x, i128 %y) {
  %r = sdiv exact i128 %x, -170141183460469231731687303715884105728
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @not_wide_top_bit({{.*}}
; CHECK-NEXT: %r = sdiv exact i128 %x, -170141183460469231731687303715884105728
; CHECK-NEXT: ret i128 %r
