; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @plain urem-pow2 1

define i8 @plain(i8 %x, i8 %y) {
  %r = urem i8 %x, 8
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @plain({{.*}}
; CHECK-NEXT: %r = and i8 %x, 7
; CHECK-NEXT: ret i8 %r

define i8 @top_bit(i8 %x, i8 %y) {
  %r = urem i8 %x, -128
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @top_bit({{.*}}
; CHECK-NEXT: %r = and i8 %x, 127
; CHECK-NEXT: ret i8 %r

define i1 @one_bit_is_absorbed(i1 %x, i1 %y) {
  %r = urem i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit_is_absorbed({{.*}}
; CHECK-NEXT: ret i1 false

define i128 @wide(i128 %x, i128 %y) {
  %r = urem i128 %x, 1180591620717411303424
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = and i128 %x, 1180591620717411303423
; CHECK-NEXT: ret i128 %r

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = urem <2 x i8> %x, splat (i8 4)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = and <2 x i8> %x, splat (i8 3)
; CHECK-NEXT: ret <2 x i8> %r

define i8 @not_srem(i8 %x, i8 %y) {
  %r = srem i8 %x, 8
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_srem({{.*}}
; CHECK-NEXT: %r = srem i8 %x, 8
; CHECK-NEXT: ret i8 %r

define i8 @not_six(i8 %x, i8 %y) {
  %r = urem i8 %x, 6
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_six({{.*}}
; CHECK-NEXT: %r = urem i8 %x, 6
; CHECK-NEXT: ret i8 %r
