; Each step where it applies, and beside it where it must not.
; RUN: %opt -passes='pebble-peephole-dsl<rules=extended>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: pebble validate %s %t.ll

; A table turns on only the steps that it names.
; RUN: echo 'forward-load : step' > %t.rules
; RUN: %opt -passes='pebble-peephole-dsl<rules=%t.rules;stats>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=ONE --implicit-check-not=pebble
; ONE: pebble-peephole-dsl: @forwarded forward-load 1

@table = constant [2 x i8] c"\03\04"
declare void @unknown()

; CHECK-LABEL: @forwarded(
; CHECK: ret i32 %x
define i32 @forwarded(ptr %p, i32 %x) {
  %next = getelementptr i8, ptr %p, i64 4
  store i32 %x, ptr %p
  store i32 0, ptr %next
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @may_be_written(
; CHECK-COUNT-4: load
define i32 @may_be_written(ptr %p, ptr %q) {
  %inside = getelementptr i8, ptr %p, i64 3
  %a = load i32, ptr %p
  store i8 0, ptr %inside
  %b = load i32, ptr %p
  store i8 0, ptr %q
  %c = load i32, ptr %p
  call void @unknown()
  %d = load i32, ptr %p
  %ab = udiv i32 %a, %b
  %cd = udiv i32 %c, %d
  %r = xor i32 %ab, %cd
  ret i32 %r
}

; CHECK-LABEL: @overwritten(
; CHECK-NEXT: store i8 2
define void @overwritten(ptr %p) {
  store i8 1, ptr %p
  store i8 2, ptr %p
  ret void
}

; CHECK-LABEL: @may_be_seen(
; CHECK-COUNT-4: store
define i8 @may_be_seen(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  store i8 2, ptr %p
  store volatile i8 3, ptr %p
  store i8 4, ptr %p
  ret i8 %r
}

; CHECK-LABEL: @only_written(
; CHECK-NEXT: ret i8 4
define i8 @only_written(i8 %x) {
  %local = alloca [2 x i8]
  %second = getelementptr i8, ptr %local, i64 1
  store i8 %x, ptr %second
  %entry = getelementptr i8, ptr @table, i64 1
  %r = load i8, ptr %entry
  ret i8 %r
}

; Emptying the dead block leaves `%unused` dead before its own turn comes.
; CHECK-LABEL: @never_runs(
; CHECK-NOT: {{call|phi}}
; CHECK: ret i8 %x
define i8 @never_runs(i8 %x, i8 %y) {
start:
  br i1 true, label %join, label %dead
dead:
  call void @unknown()
  br label %join
join:
  %r = phi i8 [ %x, %start ], [ %y, %dead ]
  %unused = phi i8 [ 1, %start ], [ %y, %dead ]
  br i1 false, label %also_dead, label %end
also_dead:
  store i8 %unused, ptr null
  br label %end
end:
  ret i8 %r
}

; CHECK-LABEL: @twins(
; CHECK-NOT: {{phi|mul}}
; CHECK: ret i8 0
define i8 @twins(i1 %c, i8 %x, i8 %y) {
start:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %a = phi i8 [ %x, %start ], [ %y, %other ]
  %b = phi i8 [ %x, %start ], [ %y, %other ]
  %m = mul i8 %a, %x
  %n = mul i8 %b, %x
  %r = sub i8 %m, %n
  ret i8 %r
}
