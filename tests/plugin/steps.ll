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

; CHECK-LABEL: @reversed_twice(
; CHECK-NEXT: ret <3 x i8> %v
define <3 x i8> @reversed_twice(<3 x i8> %v, <3 x i8> %w) {
  %a = shufflevector <3 x i8> %w, <3 x i8> %v, <3 x i32> <i32 5, i32 4, i32 3>
  %r = shufflevector <3 x i8> %a, <3 x i8> %w, <3 x i32> <i32 2, i32 poison, i32 0>
  ret <3 x i8> %r
}

; CHECK-LABEL: @blended(
; CHECK-NEXT: shufflevector
define <2 x i8> @blended(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

; CHECK-LABEL: @of_splat(
; CHECK-NEXT: ret i8 %x
define i8 @of_splat(i8 %x) {
  %one = insertelement <4 x i8> poison, i8 %x, i64 0
  %all = shufflevector <4 x i8> %one, <4 x i8> poison, <4 x i32> zeroinitializer
  %r = extractelement <4 x i8> %all, i64 3
  ret i8 %r
}
