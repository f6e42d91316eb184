; RUN: %opt -passes='pebble-peephole<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; RUN: %opt -passes='pebble-peephole-dsl<stats>' -S %s 2> %t | FileCheck %s --match-full-lines
; RUN: FileCheck %s --check-prefix=STATS < %t
; STATS: @add identity 1

define i8 @add(i8 %x, i8 %y) {
  %r = add i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @add({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @sub(i8 %x, i8 %y) {
  %r = sub i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @sub({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @or(i8 %x, i8 %y) {
  %r = or i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @or({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @xor(i8 %x, i8 %y) {
  %r = xor i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @xor({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @shl(i8 %x, i8 %y) {
  %r = shl i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @shl({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @lshr(i8 %x, i8 %y) {
  %r = lshr i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @lshr({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @ashr(i8 %x, i8 %y) {
  %r = ashr i8 %x, 0
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @ashr({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @mul(i8 %x, i8 %y) {
  %r = mul i8 %x, 1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @mul({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @udiv(i8 %x, i8 %y) {
  %r = udiv i8 %x, 1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @udiv({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @sdiv(i8 %x, i8 %y) {
  %r = sdiv i8 %x, 1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @sdiv({{.*}}
; CHECK-NEXT: ret i8 %x

define i8 @and(i8 %x, i8 %y) {
  %r = and i8 %x, -1
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @and({{.*}}
; CHECK-NEXT: ret i8 %x

define i1 @one_bit_one(i1 %x, i1 %y) {
  %r = mul i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit_one({{.*}}
; CHECK-NEXT: ret i1 %x

define i1 @one_bit_all_ones(i1 %x, i1 %y) {
  %r = and i1 %x, true
  ret i1 %r
}
; CHECK-LABEL: define {{.*}} @one_bit_all_ones({{.*}}
; CHECK-NEXT: ret i1 %x

define i128 @wide(i128 %x, i128 %y) {
  %r = and i128 %x, -1
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @wide({{.*}}
; CHECK-NEXT: ret i128 %x

define <2 x i8> @splat(<2 x i8> %x, <2 x i8> %y) {
  %r = add nsw <2 x i8> %x, zeroinitializer
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @splat({{.*}}
; CHECK-NEXT: ret <2 x i8> %x

define i128 @not_low_word_of_ones(i128 %x, i128 %y) {
  %r = and i128 %x, 18446744073709551615
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @not_low_word_of_ones({{.*}}
; CHECK-NEXT: %r = and i128 %x, 18446744073709551615
; CHECK-NEXT: ret i128 %r

define i128 @not_low_word_of_zeros(i128 %x, i128 %y) {
  %r = or i128 %x, 18446744073709551616
  ret i128 %r
}
; CHECK-LABEL: define {{.*}} @not_low_word_of_zeros({{.*}}
; CHECK-NEXT: %r = or i128 %x, 18446744073709551616
; CHECK-NEXT: ret i128 %r

define i8 @not_on_the_left(i8 %x, i8 %y) {
  %r = lshr i8 0, %x
  ret i8 %r
}
; CHECK-LABEL: define {{.*}} @not_on_the_left({{.*}}
; CHECK-NEXT: %r = lshr i8 0, %x
; CHECK-NEXT: ret i8 %r

define <2 x i8> @not_a_poison_lane(<2 x i8> %x, <2 x i8> %y) {
  %r = add <2 x i8> %x, <i8 0, i8 poison>
  ret <2 x i8> %r
}
; CHECK-LABEL: define {{.*}} @not_a_poison_lane({{.*}}
; CHECK-NEXT: %r = add <2 x i8> %x, <i8 0, i8 poison>
; CHECK-NEXT: ret <2 x i8> %r
