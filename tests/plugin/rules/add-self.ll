; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @plain add-self 1

define i8 @plain(i8 %x, i8 %y) {
  %r = add i8 %x, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @plain({{.*}}
; CHECK-NEXT: %r = shl i8 %x, 1
; CHECK-NEXT: ret i8 %r

define i8 @keeps_nsw(i8 %x, i8 %y) {
  %r = add nsw i8 %x, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @keeps_nsw({{.*}}
; CHECK-NEXT: %r = shl nsw i8 %x, 1
; CHECK-NEXT: ret i8 %r

define i2 @keeps_nuw(i2 %x, i2 %y) {
  %r = add nuw i2 %x, %x
  ret i2 %r
}
; CHECK-LABEL: define {{.*}} @keeps_nuw({{.*}}
; CHECK-NEXT: %r = shl nuw i2 %x, 1
; CHECK-NEXT: ret i2 %r

define i128 @wide(i128 %x, i128 %y) {
  %r = add nuw nsw i128 %x, %x
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = shl nuw nsw i128 %x, 1
; CHECK-NEXT: ret i128 %r

define <2 x i8> @vector(<2 x i8> %x, <2 x i8> %y) {
  %r = add <2 x i8> %x, %x
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @vector({{.*}}
; CHECK-NEXT: %r = shl <2 x i8> %x, splat (i8 1)
; CHECK-NEXT: ret <2 x i8> %r

define i1 @not_one_bit(i1 %x, i1 %y) {
  %r = add i1 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @not_one_bit({{.*}}
; CHECK-NEXT: %r = add i1 %x, %x
; CHECK-NEXT: ret i1 %r

define <2 x i1> @not_one_bit_lanes(<2 x i1> %x, <2 x i1> %y) {
  %r = add <2 x i1> %x, %x
  ret <2 x i1> %r
}
; CHECK-LABEL: define {{.*}} @not_one_bit_lanes({{.*}}
; CHECK-NEXT: %r = add <2 x i1> %x, %x
; CHECK-NEXT: ret <2 x i1> %r

define i8 @not_two_values(i8 %x, i8 %y) {
  %r = add i8 %x, %y
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_two_values({{.*}}
; CHECK-NEXT: %r = add i8 %x, %y
; CHECK-NEXT: ret i8 %r
