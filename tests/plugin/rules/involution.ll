; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @negation involution 1

define i8 @negation(i8 %x, i8 %y) {
  %a = sub nsw i8 0, %x
  %r = sub i8 0, %a
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @negation({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @complement(i8 %x, i8 %y) {
  %a = xor i8 %x, -1
  %r = xor i8 %a, -1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @complement({{.*}}
; CHECK-NEXT: ret i8 %x

define i1 @one_bit(i1 %x, i1 %y) {
  %a = xor i1 %x, true
  %r = xor i1 %a, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit({{.*}}
; CHECK-NEXT: ret i1 %x

define i128 @wide(i128 %x, i128 %y) {
  %a = xor i128 %x, -1
  %r = xor i128 %a, -1
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: ret i128 %x

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %a = sub <2 x i8> zeroinitializer, %x
  %r = sub <2 x i8> zeroinitializer, %a
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: ret <2 x i8> %x

define i8 @not_another_mask(i8 %x, i8 %y) {
  %a = xor i8 %x, 7
  %r = xor i8 %a, -1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_another_mask({{.*}}
; CHECK-NEXT: %a = xor i8 %x, 7
; CHECK-NEXT: %r = xor i8 %a, -1
; CHECK-NEXT: ret i8 %r

define i8 @not_another_minuend(i8 %x, i8 %y) {
  %a = sub i8 1, %x
  %r = sub i8 0, %a
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_another_minuend({{.*}}
; CHECK-NEXT: %a = sub i8 1, %x
; CHECK-NEXT: %r = sub i8 0, %a
; CHECK-NEXT: ret i8 %r
