; A pair that is wrong only with undef says so, and what would mend it.
; RUN: %exits 1 pebble check %s | FileCheck %s
; RUN: pebble check --disable-undef-input %s

; CHECK: @src_thawed: invalid: value mismatch, only because %x may be undef{{$}}
; CHECK-NEXT: input: %x = undef
; CHECK: hint: `freeze` %x before its uses in the target, or mark it `noundef`
define i8 @src_thawed(i8 %x) {
  %f = freeze i8 %x
  %zero = and i8 %x, 0
  %r = add i8 %f, %zero
  ret i8 %r
}
define i8 @tgt_thawed(i8 %x) {
  ret i8 %x
}

; CHECK: @src_branch: invalid: target has undefined behavior where source does not, only because %x may be undef{{$}}
define void @src_branch(i8 %x) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  ret void
}
define void @tgt_branch(i8 %x) {
  %c = icmp eq i8 %x, 0
  br i1 %c, label %done, label %done
done:
  ret void
}

; CHECK: @src_wider: invalid: target has undefined behavior where source does not, only because %x may be undef{{$}}
define void @src_wider(i8 %x) {
  %m = and i8 %x, 2
  %c = trunc i8 %m to i1
  br i1 %c, label %done, label %done
done:
  ret void
}
define void @tgt_wider(i8 %x) {
  %m = and i8 %x, 2
  %c = trunc i8 %m to i2
  switch i2 %c, label %done []
done:
  ret void
}

; CHECK: @src_sometimes: invalid: target has undefined behavior where source does not, only because %x may be undef{{$}}
define void @src_sometimes(i8 %x, i1 noundef %k) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  br i1 %k, label %test, label %done
test:
  switch i8 %x, label %done []
done:
  ret void
}
define void @tgt_sometimes(i8 %x, i1 noundef %k) {
  switch i8 %x, label %done []
done:
  ret void
}

; CHECK: @src_address: invalid: target has undefined behavior where source does not, only because %x may be undef{{$}}
define i8 @src_address(i8 %x, ptr noundef %a, ptr noundef %b) {
  %odd = or i8 %x, 1
  %q = udiv i8 1, %odd
  %c = trunc i8 %x to i1
  %v = load i8, ptr %a
  %w = load i8, ptr %b
  %r = select i1 %c, i8 %v, i8 %w
  ret i8 %r
}
define i8 @tgt_address(i8 %x, ptr noundef %a, ptr noundef %b) {
  %c = trunc i8 %x to i1
  %p = select i1 %c, ptr %a, ptr %b
  %r = load i8, ptr %p
  ret i8 %r
}

; CHECK: @src_two_loads: invalid: value mismatch, only because %x may be undef{{$}}
define i8 @src_two_loads(i8 %x, ptr noundef %p) {
  store i8 %x, ptr %p
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_two_loads(i8 %x, ptr noundef %p) {
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  %w = load i8, ptr %p
  %r = add i8 %v, %w
  ret i8 %r
}

; CHECK: @src_opposite: valid{{$}}
define i8 @src_opposite(i8 %x) {
  %c = icmp ult i8 %x, 9
  br i1 %c, label %small, label %large
small:
  ret i8 0
large:
  ret i8 1
}
define i8 @tgt_opposite(i8 %x) {
  %c = icmp uge i8 %x, 9
  br i1 %c, label %large, label %small
small:
  ret i8 0
large:
  ret i8 1
}

; CHECK: @src_copy: valid{{$}}
define void @src_copy(ptr writeonly %to, ptr readonly %from) {
  %v = load i8, ptr %from
  %w = add i8 %v, 0
  store i8 %w, ptr %to
  ret void
}
define void @tgt_copy(ptr writeonly %to, ptr readonly %from) {
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}

; CHECK: @src_loaded: invalid: value mismatch, only because %v may be undef
; CHECK: memory at first: [0x{{[0-9a-f]+}}] = undef
define i8 @src_loaded(ptr %p) {
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_loaded(ptr %p) {
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; CHECK: @src_returned: invalid: value mismatch, only because %v may be undef
; CHECK: call 1, `%v = call i8 @get()`, returns undef
define i8 @src_returned() {
  %v = call i8 @get()
  %r = and i8 %v, 0
  ret i8 %r
}
define i8 @tgt_returned() {
  %v = call i8 @get()
  %r = sub i8 %v, %v
  ret i8 %r
}
declare i8 @get()
