; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @plain sub-const 1

define i8 @plain(i8 %x, i8 %y) {
  %r = sub i8 %x, 5
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @plain({{.*}}
; CHECK-NEXT: %r = add i8 %x, -5
; CHECK-NEXT: ret i8 %r

define i8 @keeps_nsw_drops_nuw(i8 %x, i8 %y) {
  %r = sub nuw nsw i8 %x, 5
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @keeps_nsw_drops_nuw({{.*}}
; CHECK-NEXT: %r = add nsw i8 %x, -5
; CHECK-NEXT: ret i8 %r

define i8 @drops_nsw_at_min(i8 %x, i8 %y) {
  %r = sub nsw i8 %x, -128
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @drops_nsw_at_min({{.*}}
; CHECK-NEXT: %r = add i8 %x, -128
; CHECK-NEXT: ret i8 %r

define i1 @one_bit(i1 %x, i1 %y) {
  %r = sub nsw i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit({{.*}}
; CHECK-NEXT: %r = add i1 %x, true
; CHECK-NEXT: ret i1 %r

define i128 @wide(i128 %x, i128 %y) {
  %r = sub nsw i128 %x, 9223372036854775808
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = add nsw i128 %x, -9223372036854775808
; CHECK-NEXT: ret i128 %r

define i128 @wide_min(i128 %x, i128 %y) {
  %r = sub nsw i128 %x, -170141183460469231731687303715884105728
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide_min({{.*}}
; CHECK-NEXT: %r = add i128 %x, -170141183460469231731687303715884105728
; CHECK-NEXT: ret i128 %r

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = sub nsw <2 x i8> %x, splat (i8 5)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = add nsw <2 x i8> %x, splat (i8 -5)
; CHECK-NEXT: ret <2 x i8> %r

define <2 x i8> @not_a_splat(<2 x i8> %x, <2 x i8> %y) {
  %r = sub <2 x i8> %x, <i8 1, i8 2>
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @not_a_splat({{.*}}
; CHECK-NEXT: %r = sub <2 x i8> %x, <i8 1, i8 2>
; CHECK-NEXT: ret <2 x i8> %r
