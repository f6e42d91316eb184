; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @ule icmp-strict 1

define i1 @ule(i8 %x, i8 %y) {
  %r = icmp ule i8 %x, 5
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @ule({{.*}}
; CHECK-NEXT: %r = icmp ult i8 %x, 6
; CHECK-NEXT: ret i1 %r

define i1 @sle_keeps_samesign(i8 %x, i8 %y) {
  %r = icmp samesign sle i8 %x, 5
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @sle_keeps_samesign({{.*}}
; CHECK-NEXT: %r = icmp samesign slt i8 %x, 6
; CHECK-NEXT: ret i1 %r

define i1 @uge(i8 %x, i8 %y) {
  %r = icmp uge i8 %x, 5
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @uge({{.*}}
; CHECK-NEXT: %r = icmp ugt i8 %x, 4
; CHECK-NEXT: ret i1 %r

define i1 @sge_drops_samesign(i8 %x, i8 %y) {
  %r = icmp samesign sge i8 %x, 0
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @sge_drops_samesign({{.*}}
; CHECK-NEXT: %r = icmp sgt i8 %x, -1
; CHECK-NEXT: ret i1 %r

define i1 @ule_drops_samesign(i8 %x, i8 %y) {
  %r = icmp samesign ule i8 %x, 127
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @ule_drops_samesign({{.*}}
; CHECK-NEXT: %r = icmp ult i8 %x, -128
; CHECK-NEXT: ret i1 %r

define i1 @one_bit(i1 %x, i1 %y) {
  %r = icmp ule i1 %x, false
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit({{.*}}
; CHECK-NEXT: %r = icmp ult i1 %x, true
; CHECK-NEXT: ret i1 %r

define i1 @wide(i128 %x, i128 %y) {
  %r = icmp ule i128 %x, 18446744073709551615
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = icmp ult i128 %x, 18446744073709551616
; CHECK-NEXT: ret i1 %r

define <2 x i1> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = icmp sge <2 x i8> %x, splat (i8 5)
  ret <2 x i1> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = icmp sgt <2 x i8> %x, splat (i8 4)
; CHECK-NEXT: ret <2 x i1> %r

define i1 @not_ule_max(i8 %x, i8 %y) {
  %r = icmp ule i8 %x, -1
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @not_ule_max({{.*}}
; CHECK-NEXT: %r = icmp ule i8 %x, -1
; CHECK-NEXT: ret i1 %r

define i1 @not_sle_max(i8 %x, i8 %y) {
  %r = icmp sle i8 %x, 127
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @not_sle_max({{.*}}
; CHECK-NEXT: %r = icmp sle i8 %x, 127
; CHECK-NEXT: ret i1 %r

define i1 @not_uge_min(i8 %x, i8 %y) {
  %r = icmp uge i8 %x, 0
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @not_uge_min({{.*}}
; CHECK-NEXT: %r = icmp uge i8 %x, 0
; CHECK-NEXT: ret i1 %r

define i1 @not_sge_min(i8 %x, i8 %y) {
  %r = icmp sge i8 %x, -128
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @not_sge_min({{.*}}
; CHECK-NEXT: %r = icmp sge i8 %x, -128
; CHECK-NEXT: ret i1 %r
