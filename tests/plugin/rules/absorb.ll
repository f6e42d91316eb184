; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @mul absorb 1

define i8 @mul(i8 %x, i8 %y) {
  %r = mul nsw i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @mul({{.*}}
; CHECK-NEXT: ret i8 0

define i8 @and(i8 %x, i8 %y) {
  %r = and i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @and({{.*}}
; CHECK-NEXT: ret i8 0

define i8 @or(i8 %x, i8 %y) {
  %r = or i8 %x, -1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @or({{.*}}
; CHECK-NEXT: ret i8 -1

define i8 @urem(i8 %x, i8 %y) {
  %r = urem i8 %x, 1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @urem({{.*}}
; CHECK-NEXT: ret i8 0

define i8 @srem(i8 %x, i8 %y) {
  %r = srem i8 %x, 1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @srem({{.*}}
; CHECK-NEXT: ret i8 0

define i1 @one_bit(i1 %x, i1 %y) {
  %r = or i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit({{.*}}
; CHECK-NEXT: ret i1 true

define i128 @wide(i128 %x, i128 %y) {
  %r = or i128 %x, -1
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: ret i128 -1

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = urem <2 x i8> %x, splat (i8 1)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: ret <2 x i8> zeroinitializer

define i8 @erases_what_it_orphans(i8 %x, i8 %y) {
  %a = xor i8 %x, %y
  %r = and i8 %a, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @erases_what_it_orphans({{.*}}
; CHECK-NEXT: ret i8 0

define i8 @not_xor(i8 %x, i8 %y) {
  %r = xor i8 %x, -1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_xor({{.*}}
; CHECK-NEXT: %r = xor i8 %x, -1
; CHECK-NEXT: ret i8 %r

define i8 @not_undef(i8 %x, i8 %y) {
  %r = and i8 %x, undef
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_undef({{.*}}
; CHECK-NEXT: %r = and i8 %x, undef
; CHECK-NEXT: ret i8 %r
