; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @plain mul-pow2 1

define i8 @plain(i8 %x, i8 %y) {
  %r = mul i8 %x, 8
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @plain({{.*}}
; CHECK-NEXT: %r = shl i8 %x, 3
; CHECK-NEXT: ret i8 %r

define i8 @keeps_flags(i8 %x, i8 %y) {
  %r = mul nuw nsw i8 %x, 64
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @keeps_flags({{.*}}
; CHECK-NEXT: %r = shl nuw nsw i8 %x, 6
; CHECK-NEXT: ret i8 %r

define i8 @drops_nsw_at_top_bit(i8 %x, i8 %y) {
  %r = mul nuw nsw i8 %x, -128
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @drops_nsw_at_top_bit({{.*}}
; CHECK-NEXT: %r = shl nuw i8 %x, 7
; CHECK-NEXT: ret i8 %r

define i1 @one_bit_is_identity(i1 %x, i1 %y) {
  %r = mul nsw i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit_is_identity({{.*}}
; CHECK-NEXT: ret i1 %x

define i128 @wide(i128 %x, i128 %y) {
  %r = mul nsw i128 %x, 1267650600228229401496703205376
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: %r = shl nsw i128 %x, 100
; CHECK-NEXT: ret i128 %r

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = mul <2 x i8> %x, splat (i8 4)
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: %r = shl <2 x i8> %x, splat (i8 2)
; CHECK-NEXT: ret <2 x i8> %r

define i8 @not_six(i8 %x, i8 %y) {
  %r = mul i8 %x, 6
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_six({{.*}}
; CHECK-NEXT: %r = mul i8 %x, 6
; CHECK-NEXT: ret i8 %r

define i128 @not_two_wide_bits(i128 %x, i128 %y) {
  %r = mul i128 %x, 1267650600228229401496703205380
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @not_two_wide_bits({{.*}}
; CHECK-NEXT: %r = mul i128 %x, 1267650600228229401496703205380
; CHECK-NEXT: ret i128 %r
