; shortest: 4
define i32 @src(i32 noundef %x, i32 noundef %y) {
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %s = add i64 %a, %b
  %h = ashr i64 %s, 1
  %r = trunc i64 %h to i32
  ret i32 %r
}
