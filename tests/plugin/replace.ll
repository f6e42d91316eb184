; The option leaves no InstCombine in any standard pipeline, and puts `extended` in its place.
; REQUIRES: llvm-21
; DEFINE: %{replace} = %opt -pebble-replace-instcombine %s
; DEFINE: %{check} = -print-pipeline-passes -disable-output | FileCheck %s --implicit-check-not='{{[(,]instcombine}}'
; RUN: %{replace} -O1 %{check}
; RUN: %{replace} -O3 %{check}
; RUN: %{replace} -Oz %{check}
; RUN: %{replace} -passes='thinlto<O2>' %{check}
; RUN: %{replace} -passes='lto<O2>' %{check}
; CHECK: pebble-peephole-dsl<rules=extended>

; The user's rules come first.
; RUN: echo 'own : (bswap (bitreverse x)) => (bitreverse (bswap x))' > %t.rules
; RUN: clang -O2 %in-clang -mllvm -pebble-replace-instcombine -mllvm -pebble-rules=%t.rules -Rpass=pebble -w -S %s -o %t.s 2>&1 | FileCheck %s --check-prefix=CLANG
; CLANG-DAG: applied rule mul-pow2
; CLANG-DAG: applied rule own

define i16 @f(i16 %x) {
  %a = mul i16 %x, 4
  %b = call i16 @llvm.bitreverse(i16 %a)
  %r = call i16 @llvm.bswap(i16 %b)
  ret i16 %r
}
