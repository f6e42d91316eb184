; RUN: %opt -passes='pebble-peephole-dsl<stats>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS --match-full-lines --implicit-check-not=pebble
; STATS:      pebble-peephole-dsl: @twice identity 2
; STATS-NEXT: pebble-peephole-dsl: @twice mul-pow2 1
; RUN: %opt -passes=pebble-peephole,pebble-peephole-dsl -disable-output %s 2>&1 | count 0

; -pebble-rules takes the place of the default table, and may hold what a pipeline cannot.
; RUN: echo 'own : (or x 0) => x' > '%t (a,b).rules'
; RUN: %opt '-pebble-rules=%t (a,b).rules' -passes='pebble-peephole-dsl<stats>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=OPTION --implicit-check-not=pebble
; OPTION: pebble-peephole-dsl: @twice own 1

; RUN: not %opt -passes='pebble-peephole<stats;fast>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=HAND
; HAND: error: pebble-peephole: unknown parameter 'fast'; the known ones are: stats{{$}}
; HAND-NOT: unknown parameter
; RUN: not %opt -passes='pebble-peephole-dsl<stat>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=DSL
; DSL: error: pebble-peephole-dsl: unknown parameter 'stat'; the known ones are: stats, rules=FILE, rules=TABLE

; RUN: %opt -passes='print<pebble-icount>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=COUNT --match-full-lines --implicit-check-not=pebble
; RUN: %opt -passes='pebble-peephole,print<pebble-icount>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=AFTER --match-full-lines
; COUNT:      pebble-icount: @twice 4
; COUNT-NEXT: pebble-icount: @untouched 2
; AFTER:      pebble-icount: @twice 2
; AFTER-NEXT: pebble-icount: @untouched 2

; RUN: %opt -passes=pebble-peephole-dsl -pass-remarks=pebble -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: %opt -passes=pebble-peephole -pass-remarks-output=%t.yaml -disable-output %s
; RUN: FileCheck %s --check-prefix=YAML < %t.yaml
; REMARK: remark: {{.*}} applied rule mul-pow2
; YAML:      Pass: pebble
; YAML-NEXT: Name: identity

define i8 @twice(i8 %x) {
  %a = add i8 %x, 0
  %b = mul i8 %a, 2
  %c = or i8 %b, 0
  ret i8 %c
}

define i8 @untouched(i8 %x) noinline optnone {
  %a = add i8 %x, 0
  ret i8 %a
}

declare void @declared()
