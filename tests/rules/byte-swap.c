// Byte swaps as people write them become one instruction, and the run is validated.
// RUN: clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o - | opt -passes=sroa -S -o %t.ll
// RUN: %opt -passes='pebble-peephole-dsl<rules=extended>' -S %t.ll -o %t.after.ll
// RUN: FileCheck %s < %t.after.ll
// RUN: pebble validate %t.ll %t.after.ll

// CHECK-LABEL: @added
// CHECK-NEXT: @llvm.bswap.i32
// CHECK-NEXT: ret
unsigned added(unsigned q) {
  return ((q >> 24) & 0xff) + ((q >> 8) & 0xff00) + ((q & 0xff00) << 8) + ((q & 0xff) << 24);
}

// CHECK-LABEL: @in_halves
// CHECK-NEXT: @llvm.bswap.i64
// CHECK-NEXT: ret
unsigned long in_halves(unsigned long x) {
  return (x << 56 | (x & 0xff00) << 40 | (x & 0xff0000) << 24 | (x & 0xff000000) << 8) |
         (x >> 56 | (x >> 40 & 0xff00) | (x >> 24 & 0xff0000) | (x >> 8 & 0xff000000));
}
