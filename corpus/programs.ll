define i32 @bitset_test(ptr noundef %words, i32 noundef %index) {
entry:
  %div = udiv i32 %index, 32
  %idxprom = zext i32 %div to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %words, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4
  %rem = urem i32 %index, 32
  %shr = lshr i32 %0, %rem
  %and = and i32 %shr, 1
  ret i32 %and
}

define i32 @packet_size(i32 noundef %payload) {
entry:
  %add = add nsw i32 12, %payload
  %add1 = add nsw i32 %add, 4
  %sub = sub nsw i32 %add1, 1
  ret i32 %sub
}

define i32 @with_flags(i32 noundef %mode) {
entry:
  %or = or i32 %mode, 0
  %and = and i32 %or, -1
  ret i32 %and
}

define i64 @span(ptr noundef %first, ptr noundef %last) {
entry:
  %sub.ptr.lhs.cast = ptrtoint ptr %last to i64
  %sub.ptr.rhs.cast = ptrtoint ptr %first to i64
  %sub.ptr.sub = sub i64 %sub.ptr.lhs.cast, %sub.ptr.rhs.cast
  %sub.ptr.div = sdiv exact i64 %sub.ptr.sub, 4
  ret i64 %sub.ptr.div
}

define i32 @perimeter(i32 noundef %width, i32 noundef %height) {
entry:
  %add = add nsw i32 %width, %width
  %mul = mul nsw i32 2, %height
  %add1 = add nsw i32 %add, %mul
  ret i32 %add1
}

define i32 @round_up(i32 noundef %size) {
entry:
  %add = add i32 %size, 16
  %sub = sub i32 %add, 1
  %div = udiv i32 %sub, 16
  %mul = mul i32 %div, 16
  ret i32 %mul
}

define i32 @restore(i32 noundef %value) {
entry:
  %sub = sub nsw i32 0, %value
  %sub1 = sub nsw i32 0, %sub
  %not = xor i32 %value, -1
  %not2 = xor i32 %not, -1
  %add = add nsw i32 %sub1, %not2
  ret i32 %add
}

define i32 @checksum(ptr noundef %bytes, i32 noundef %count) {
entry:
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %sum.0 = phi i32 [ 0, %entry ], [ %rem, %for.inc ]
  %i.0 = phi i32 [ 0, %entry ], [ %add2, %for.inc ]
  %cmp = icmp slt i32 %i.0, %count
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %mul = mul i32 %sum.0, 32
  %mul1 = mul nsw i32 %i.0, 1
  %idxprom = sext i32 %mul1 to i64
  %arrayidx = getelementptr inbounds i8, ptr %bytes, i64 %idxprom
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i32
  %add = add i32 %mul, %conv
  %rem = urem i32 %add, 65536
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %add2 = add nsw i32 %i.0, 1
  br label %for.cond

for.end:                                          ; preds = %for.cond
  ret i32 %sum.0
}

define i32 @midpoint_offset(i32 noundef %low, i32 noundef %high) {
entry:
  %sub = sub nsw i32 %high, %low
  %div = sdiv i32 %sub, 2
  %sub1 = sub nsw i32 %low, %low
  %add = add nsw i32 %div, %sub1
  ret i32 %add
}

define i32 @pixel(i32 noundef %red, i32 noundef %green, i32 noundef %blue) {
entry:
  %mul = mul i32 %red, 65536
  %mul1 = mul i32 %green, 256
  %or = or i32 %mul, %mul1
  %shl = shl i32 %blue, 0
  %or2 = or i32 %or, %shl
  ret i32 %or2
}
