; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @sub self-cancel 1

define i8 @sub(i8 %x, i8 %y) {
  %r = sub nsw i8 %x, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @sub({{.*}}
; CHECK-NEXT: ret i8 0

define i1 @xor_i1(i1 %x, i1 %y) {
  %r = xor i1 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @xor_i1({{.*}}
; CHECK-NEXT: ret i1 false

define i128 @wide(i128 %x, i128 %y) {
  %r = sub i128 %x, %x
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: ret i128 0

define <2 x i8> @vector(<2 x i8> %x, <2 x i8> %y) {
  %r = xor <2 x i8> %x, %x
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @vector({{.*}}
; CHECK-NEXT: ret <2 x i8> zeroinitializer

define i8 @not_two_values(i8 %x, i8 %y) {
  %r = sub i8 %x, %y
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_two_values({{.*}}
; CHECK-NEXT: %r = sub i8 %x, %y
; CHECK-NEXT: ret i8 %r
