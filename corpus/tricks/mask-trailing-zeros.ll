; shortest: 3
define i32 @src(i32 noundef %x) {
  %n = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %zero = icmp eq i32 %x, 0
  %bit = shl i32 1, %n
  %m = sub i32 %bit, 1
  %r = select i1 %zero, i32 -1, i32 %m
  ret i32 %r
}
