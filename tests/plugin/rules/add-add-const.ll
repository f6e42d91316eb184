; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @keeps_both add-add-const 1

define i8 @keeps_both(i8 %x, i8 %y) {
  %a = add nuw nsw i8 %x, 3
  %r = add nuw nsw i8 %a, 4
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @keeps_both({{.*}}
; CHECK-NEXT: %r = add nuw nsw i8 %x, 7
; CHECK-NEXT: ret i8 %r

define i8 @drops_what_inner_lacks(i8 %x, i8 %y) {
  %a = add i8 %x, 3
  %r = add nuw nsw i8 %a, 4
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @drops_what_inner_lacks({{.*}}
; CHECK-NEXT: %r = add i8 %x, 7
; CHECK-NEXT: ret i8 %r

define i8 @drops_what_outer_lacks(i8 %x, i8 %y) {
  %a = add nuw nsw i8 %x, 3
  %r = add i8 %a, 4
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @drops_what_outer_lacks({{.*}}
; CHECK-NEXT: %r = add i8 %x, 7
; CHECK-NEXT: ret i8 %r

define i8 @drops_nsw_on_overflow(i8 %x, i8 %y) {
  %a = add nuw nsw i8 %x, 100
  %r = add nuw nsw i8 %a, 100
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @drops_nsw_on_overflow({{.*}}
; CHECK-NEXT: %r = add nuw i8 %x, -56
; CHECK-NEXT: ret i8 %r

define i1 @one_bit(i1 %x, i1 %y) {
  %a = add i1 %x, true
  %r = add i1 %a, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit({{.*}}
; CHECK-NEXT: ret i1 %x

define i128 @wide(i128 %x, i128 %y) {
  %a = add nsw i128 %x, 18446744073709551615
  %r = add nsw i128 %a, 1
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = add nsw i128 %x, 18446744073709551616
; CHECK-NEXT: ret i128 %r

define i128 @wide_overflow(i128 %x, i128 %y) {
  %a = add nsw i128 %x, 170141183460469231731687303715884105727
  %r = add nsw i128 %a, 1
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide_overflow({{.*}}
; CHECK-NEXT: %r = add i128 %x, -170141183460469231731687303715884105728
; CHECK-NEXT: ret i128 %r

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %a = add <2 x i8> %x, splat (i8 3)
  %r = add <2 x i8> %a, splat (i8 4)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = add <2 x i8> %x, splat (i8 7)
; CHECK-NEXT: ret <2 x i8> %r

define i8 @keeps_a_shared_inner(i8 %x, i8 %y) {
  %a = add i8 %x, 3
  %b = add i8 %a, 4
  %r = xor i8 %a, %b
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @keeps_a_shared_inner({{.*}}
; CHECK-NEXT: %a = add i8 %x, 3
; CHECK-NEXT: %b = add i8 %x, 7
; CHECK-NEXT: %r = xor i8 %a, %b
; CHECK-NEXT: ret i8 %r

define i8 @not_a_variable(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %r = add i8 %a, 4
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_a_variable({{.*}}
; CHECK-NEXT: %a = add i8 %x, %y
; CHECK-NEXT: %r = add i8 %a, 4
; CHECK-NEXT: ret i8 %r
