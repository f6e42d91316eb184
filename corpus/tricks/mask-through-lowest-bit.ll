; shortest: 2
define i32 @src(i32 noundef %x) {
  %n = sub i32 0, %x
  %low = and i32 %x, %n
  %below = sub i32 %low, 1
  %r = or i32 %low, %below
  ret i32 %r
}
