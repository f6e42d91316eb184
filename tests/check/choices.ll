; What the source's freeze chooses holds for all of memory, and memory is the same whatever it chooses.
; RUN: not pebble check %s | FileCheck %s

; CHECK: @src_two_bytes: invalid: memory mismatch
define void @src_two_bytes(ptr %p) {
  %f = freeze i8 poison
  %z = zext i8 %f to i16
  %m = mul i16 %z, 257
  store i16 %m, ptr %p
  ret void
}
define void @tgt_two_bytes(ptr %p) {
  store i16 1, ptr %p
  ret void
}

; CHECK: @src_equal_bytes: valid
define void @src_equal_bytes(ptr %p) {
  %f = freeze i8 poison
  %z = zext i8 %f to i16
  %m = mul i16 %z, 257
  store i16 %m, ptr %p
  ret void
}
define void @tgt_equal_bytes(ptr %p) {
  store i16 771, ptr %p
  ret void
}

; CHECK: @src_chosen_address: invalid: value mismatch
define i1 @src_chosen_address(ptr dereferenceable(2) %p) {
  %c = freeze i1 poison
  %i = zext i1 %c to i8
  %q = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %q
  %f = freeze i8 %v
  %r = icmp ne i8 %f, %i
  ret i1 %r
}
define i1 @tgt_chosen_address(ptr dereferenceable(2) %p) {
  ret i1 true
}

; CHECK: @src_chosen_alike: valid
define i8 @src_chosen_alike(ptr %p) {
  %c = freeze i1 poison
  %i = zext i1 %c to i8
  %q = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %q
  %r = add i8 %v, 0
  ret i8 %r
}
define i8 @tgt_chosen_alike(ptr %p) {
  %c = freeze i1 poison
  %i = zext i1 %c to i8
  %q = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %q
  ret i8 %v
}
