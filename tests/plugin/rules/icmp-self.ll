; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @eq icmp-self 1

define i1 @eq(i8 %x, i8 %y) {
  %r = icmp eq i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @eq({{.*}}
; CHECK-NEXT: ret i1 true

define i1 @ne(i8 %x, i8 %y) {
  %r = icmp ne i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @ne({{.*}}
; CHECK-NEXT: ret i1 false

define i1 @ugt(i8 %x, i8 %y) {
  %r = icmp ugt i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @ugt({{.*}}
; CHECK-NEXT: ret i1 false

define i1 @uge(i8 %x, i8 %y) {
  %r = icmp uge i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @uge({{.*}}
; CHECK-NEXT: ret i1 true

define i1 @ult(i8 %x, i8 %y) {
  %r = icmp ult i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @ult({{.*}}
; CHECK-NEXT: ret i1 false

define i1 @ule(i8 %x, i8 %y) {
  %r = icmp ule i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @ule({{.*}}
; CHECK-NEXT: ret i1 true

define i1 @sgt(i8 %x, i8 %y) {
  %r = icmp sgt i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @sgt({{.*}}
; CHECK-NEXT: ret i1 false

define i1 @sge(i8 %x, i8 %y) {
  %r = icmp sge i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @sge({{.*}}
; CHECK-NEXT: ret i1 true

define i1 @slt(i8 %x, i8 %y) {
  %r = icmp slt i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @slt({{.*}}
; CHECK-NEXT: ret i1 false

define i1 @sle(i8 %x, i8 %y) {
  %r = icmp sle i8 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @sle({{.*}}
; CHECK-NEXT: ret i1 true

define i1 @one_bit(i1 %x, i1 %y) {
  %r = icmp samesign sle i1 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit({{.*}}
; CHECK-NEXT: ret i1 true

define i1 @wide(i128 %x, i128 %y) {
  %r = icmp ult i128 %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: ret i1 false

define i1 @pointer(ptr %x, ptr %y) {
  %r = icmp eq ptr %x, %x
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @pointer({{.*}}
; CHECK-NEXT: ret i1 true

define <2 x i1> @vector(<2 x i8> %x, <2 x i8> %y) {
  %r = icmp uge <2 x i8> %x, %x
  ret <2 x i1> %r
}
; CHECK-LABEL: define {{.*}} @vector({{.*}}
; CHECK-NEXT: ret <2 x i1> splat (i1 true)

define i1 @not_two_values(i8 %x, i8 %y) {
  %r = icmp eq i8 %x, %y
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @not_two_values({{.*}}
; CHECK-NEXT: %r = icmp eq i8 %x, %y
; CHECK-NEXT: ret i1 %r
