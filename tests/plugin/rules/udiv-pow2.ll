; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @plain udiv-pow2 1

define i8 @plain(i8 %x, i8 %y) {
  %r = udiv i8 %x, -128
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @plain({{.*}}
; CHECK-NEXT: %r = lshr i8 %x, 7
; CHECK-NEXT: ret i8 %r

define i8 @keeps_exact(i8 %x, i8 %y) {
  %r = udiv exact i8 %x, 4
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @keeps_exact({{.*}}
; CHECK-NEXT: %r = lshr exact i8 %x, 2
; CHECK-NEXT: ret i8 %r

define i1 @one_bit_is_identity(i1 %x, i1 %y) {
  %r = udiv i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit_is_identity({{.*}}
; CHECK-NEXT: ret i1 %x

define i128 @wide(i128 %x, i128 %y) {
  %r = udiv i128 %x, 18446744073709551616
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = lshr i128 %x, 64
; CHECK-NEXT: ret i128 %r

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = udiv <2 x i8> %x, splat (i8 4)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = lshr <2 x i8> %x, splat (i8 2)
; CHECK-NEXT: ret <2 x i8> %r

define i8 @not_zero(i8 %x, i8 %y) {
  %r = udiv i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_zero({{.*}}
; CHECK-NEXT: %r = udiv i8 %x, 0
; CHECK-NEXT: ret i8 %r

define i8 @not_six(i8 %x, i8 %y) {
  %r = udiv i8 %x, 6
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_six({{.*}}
; CHECK-NEXT: %r = udiv i8 %x, 6
; CHECK-NEXT: ret i8 %r
