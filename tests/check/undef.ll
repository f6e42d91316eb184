; A verdict says so when it holds only because inputs are never undef, and else it does not.
; RUN: pebble check %s | FileCheck %s

; CHECK: @src_thawed: valid, assuming no undef input: the target needs %x to be one value
define i8 @src_thawed(i8 %x) {
  %f = freeze i8 %x
  %zero = and i8 %x, 0
  %r = add i8 %f, %zero
  ret i8 %r
}
define i8 @tgt_thawed(i8 %x) {
  ret i8 %x
}

; CHECK: @src_branch: valid, assuming no undef input: the target needs %x to be one value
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

; CHECK: @src_wider: valid, assuming no undef input: the target needs %x to be one value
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

; CHECK: @src_sometimes: valid, assuming no undef input: the target needs %x to be one value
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

; CHECK: @src_address: valid, assuming no undef input: the target needs %x to be one value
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

; CHECK: @src_two_loads: valid, assuming no undef input: the target needs %v, %w to be one value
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
