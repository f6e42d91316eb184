define i32 @f0(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %a, %c
  %v1 = or disjoint i32 %c, -1
  %v2 = urem i32 %v1, 256
  %v3 = ashr i32 %c, %a
  %v4 = xor i32 %v3, %v2
  %v5 = mul i32 %v4, %v0
  %v6 = ashr i32 %v2, %v2
  %v7 = urem i32 %v6, 256
  %v8 = or disjoint i32 %v7, %v5
  %v9 = sdiv i32 %v8, %v1
  %v10 = sdiv i32 %v9, 32768
  %v11 = mul i32 %v10, %v7
  %v12 = mul nuw i32 78, %v7
  %v13 = xor i32 %v12, %v11
  ret i32 %v13
}

define i64 @f1(i64 %a, i64 %b, i64 %c) {
  %v0 = xor i64 %b, %a
  %v1 = and i64 %v0, %b
  %v2 = or disjoint i64 %v1, %v0
  %v3 = ashr exact i64 %v2, %a
  %v4 = urem i64 %v3, %b
  %v5 = sub nuw i64 0, %v4
  %v6 = sub i64 0, %v5
  %v7 = sub nsw i64 %c, %c
  %v8 = add nsw i64 %b, %b
  %v9 = urem i64 %a, %v8
  %v10 = xor i64 %v9, -1
  %v11 = xor i64 %v10, -1
  %v12 = xor i64 %v11, %v7
  %v13 = xor i64 %v12, %v6
  ret i64 %v13
}

define i32 @f2(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %a, %b
  %v1 = or i32 %v0, %v0
  %v2 = sdiv exact i32 %v1, %b
  %v3 = sub nuw nsw i32 %v2, -19
  %v4 = ashr exact i32 %v2, %v3
  %v5 = lshr exact i32 %v4, %a
  %v6 = mul nuw i32 %v5, %a
  %v7 = sdiv exact i32 %v6, 4194304
  %v8 = sdiv i32 %a, 4194304
  %v9 = and i32 39, %v8
  %v10 = udiv i32 %v7, %v9
  %v11 = xor i32 %v10, %v7
  ret i32 %v11
}

define i32 @f3(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %c, 0
  %v1 = sdiv i32 %v0, 33554432
  %v2 = add i32 %v1, %b
  %v3 = add nuw nsw i32 %a, %a
  %v4 = add nuw i32 %v3, 0
  %v5 = urem i32 %v3, %v4
  %v6 = and i32 %v5, %v2
  %v7 = sub i32 %v6, %v3
  %v8 = xor i32 %v7, 0
  %v9 = sub nsw i32 0, %v8
  %v10 = sub i32 0, %v9
  ret i32 %v10
}

define i32 @f4(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %b, %b
  %v1 = sdiv i32 %v0, 16777216
  %v2 = add i32 %v1, %a
  %v3 = udiv i32 %v2, -2147483648
  %v4 = add i32 %v3, %v2
  %v5 = mul i32 -61, %v4
  %v6 = udiv exact i32 %v5, %b
  %v7 = add i32 %v6, %v2
  %v8 = srem i32 %v7, %v5
  %v9 = sub i32 %v8, %c
  %v10 = and i32 %v9, %v0
  ret i32 %v10
}

define i64 @f5(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv exact i64 %c, %a
  %v1 = xor i64 88, %v0
  %v2 = urem i64 %v1, %v1
  %v3 = ashr i64 %v2, %a
  %v4 = sdiv exact i64 %v3, %v2
  %v5 = sub i64 %v4, -24
  %v6 = shl i64 %v5, %v4
  %v7 = mul nuw i64 -24, %v5
  %v8 = mul i64 %v7, 65536
  %v9 = urem i64 %v8, %v6
  %v10 = add i64 %v9, %v3
  %v11 = or i64 %v10, %b
  %v12 = mul i64 %v11, %v2
  ret i64 %v12
}

define i32 @f6(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv exact i32 %b, 67108864
  %v1 = sdiv exact i32 %v0, 262144
  %v2 = sub i32 %a, %v1
  %v3 = or disjoint i32 %b, -1
  %v4 = ashr i32 %v3, %v2
  %v5 = or disjoint i32 %v4, %v4
  %v6 = sdiv i32 %v5, 64
  %v7 = sdiv i32 %v6, %v3
  %v8 = and i32 %v7, %v0
  %v9 = sub nsw i32 %v8, -11
  %v10 = ashr i32 %v9, %v3
  %v11 = ashr i32 %v10, %b
  %v12 = mul nsw i32 %v11, %v3
  %v13 = sub i32 %v12, -57
  %v14 = xor i32 %v13, %v0
  %v15 = xor i32 %v14, %v11
  %v16 = xor i32 %v15, %v14
  %v17 = add nuw nsw i32 %v16, %v10
  %v18 = xor i32 %v17, %v11
  %v19 = ashr i32 %v18, %v3
  ret i32 %v19
}

define i32 @f7(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 %c, -1
  %v1 = udiv i32 %v0, %a
  %v2 = ashr exact i32 %v1, %v1
  %v3 = sub i32 %v2, %v0
  %v4 = lshr exact i32 %v3, %a
  %v5 = and i32 %v4, %b
  %v6 = xor i32 %v5, -1
  %v7 = xor i32 %v6, -1
  %v8 = and i32 %c, 0
  %v9 = lshr i32 %c, %v8
  %v10 = mul i32 %v9, %v7
  %v11 = shl nuw i32 %v10, %v9
  %v12 = mul nuw i32 %v11, 2048
  %v13 = srem i32 %v12, %v9
  %v14 = shl nuw i32 %v13, %v8
  ret i32 %v14
}

define i64 @f8(i64 %a, i64 %b, i64 %c) {
  %v0 = udiv i64 %c, %c
  %v1 = xor i64 %v0, %a
  %v2 = srem i64 %v1, %b
  %v3 = and i64 %b, 0
  %v4 = xor i64 %v3, %v2
  %v5 = or disjoint i64 %v4, %c
  %v6 = shl i64 %v5, %v5
  %v7 = add nuw nsw i64 %v6, %v6
  %v8 = add nuw nsw i64 %v7, %v1
  %v9 = add i64 -7, 1
  %v10 = xor i64 %v9, %v8
  ret i64 %v10
}

define i16 @f9(i16 %a, i16 %b, i16 %c) {
  %v0 = ashr i16 %b, %c
  %v1 = or i16 %v0, %c
  %v2 = sub i16 %v0, %a
  %v3 = ashr i16 %v2, 0
  %v4 = sdiv i16 %v3, %v1
  %v5 = sub nuw nsw i16 %v4, %v3
  %v6 = udiv i16 %v5, %a
  %v7 = add nuw i16 %a, %a
  %v8 = add i16 %v7, %v6
  %v9 = sdiv exact i16 %v8, 8192
  %v10 = add i16 %v9, %c
  %v11 = udiv i16 %v10, %v8
  %v12 = sub nuw nsw i16 %a, %a
  %v13 = ashr i16 %v6, %v12
  %v14 = sdiv exact i16 -39, 2
  %v15 = shl nuw i16 %v7, %v14
  %v16 = srem i16 %v15, %v0
  %v17 = xor i16 %a, %a
  %v18 = xor i16 %v17, %v16
  %v19 = xor i16 %v18, %v13
  %v20 = xor i16 %v19, %v11
  ret i16 %v20
}

define i64 @f10(i64 %a, i64 %b, i64 %c) {
  %v0 = urem i64 %b, %a
  %v1 = sub i64 %a, %a
  %v2 = srem i64 %v1, %v0
  %v3 = lshr i64 %v2, %c
  %v4 = lshr i64 -84, 5
  %v5 = add i64 %v4, %v3
  %v6 = mul i64 %v5, %v0
  %v7 = sub nuw i64 0, %v6
  %v8 = sub nuw i64 0, %v7
  %v9 = udiv i64 %v8, %b
  ret i64 %v9
}

define i32 @f11(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %a, %b
  %v1 = sdiv i32 %c, %v0
  %v2 = xor i32 %v1, %b
  %v3 = udiv i32 %v2, 65536
  %v4 = urem i32 %v3, %v2
  %v5 = shl nuw i32 %v4, %v3
  %v6 = udiv exact i32 %v5, %a
  %v7 = mul i32 %v4, %v6
  %v8 = sdiv i32 %v7, 128
  %v9 = srem i32 %a, %v8
  %v10 = urem i32 %v9, 128
  %v11 = ashr i32 %v10, %a
  %v12 = shl i32 %v11, %v4
  %v13 = shl i32 %v12, %v10
  %v14 = sdiv exact i32 %v13, -2147483648
  %v15 = xor i32 %v14, %v6
  %v16 = and i32 %c, 0
  %v17 = add i32 %v16, %v15
  %v18 = and i32 %b, %b
  %v19 = xor i32 %v18, %v17
  ret i32 %v19
}

define i8 @f12(i8 %a, i8 %b, i8 %c) {
  %v0 = lshr i8 %a, %b
  %v1 = and i8 %v0, %v0
  %v2 = add i8 %a, -54
  %v3 = add i8 %v2, -91
  %v4 = or disjoint i8 %v3, %v1
  %v5 = add nuw nsw i8 %v4, 33
  %v6 = add nsw i8 %v5, -13
  %v7 = add nsw i8 %b, %b
  %v8 = sub nuw i8 0, %v7
  %v9 = sub nuw i8 0, %v8
  %v10 = and i8 %v9, %v6
  %v11 = add i8 %v10, %v6
  %v12 = sub nsw i8 %v11, %v11
  %v13 = ashr exact i8 %v12, %v9
  %v14 = sdiv exact i8 %v13, %v4
  %v15 = lshr exact i8 %v14, %v0
  %v16 = udiv i8 %v13, %v15
  %v17 = urem i8 %v10, 1
  %v18 = xor i8 %v17, %v16
  ret i8 %v18
}

define i8 @f13(i8 %a, i8 %b, i8 %c) {
  %v0 = ashr i8 %c, %c
  %v1 = xor i8 %a, %a
  %v2 = sdiv exact i8 %v1, 64
  %v3 = add nuw i8 %v1, %v2
  %v4 = sdiv i8 %v3, 4
  %v5 = srem i8 %v4, %v0
  %v6 = xor i8 %v5, -1
  %v7 = xor i8 %v6, -1
  %v8 = or i8 %b, -1
  %v9 = xor i8 %v8, %v7
  %v10 = add i8 %v9, 83
  %v11 = add i8 %v10, -18
  %v12 = xor i8 %c, %c
  %v13 = xor i8 %v12, %v11
  %v14 = add i8 %a, -5
  %v15 = add i8 %v14, 52
  %v16 = sub i8 %v0, %v15
  %v17 = add nsw i8 17, 6
  %v18 = xor i8 %v17, %v16
  %v19 = xor i8 %v18, %v13
  ret i8 %v19
}

define i32 @f14(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 -69, %c
  %v1 = ashr exact i32 %v0, 0
  %v2 = udiv exact i32 %v1, -2147483648
  %v3 = ashr exact i32 2147483647, 0
  %v4 = sdiv exact i32 %v3, 8192
  %v5 = lshr exact i32 %v4, %a
  %v6 = or i32 -84, %b
  %v7 = srem i32 %v6, %v5
  %v8 = urem i32 %v7, %v2
  %v9 = and i32 %a, 0
  %v10 = xor i32 %v9, %v8
  %v11 = xor i32 %v10, %v0
  ret i32 %v11
}

define i32 @f15(i32 %a, i32 %b, i32 %c) {
  %v0 = shl nuw i32 -1, 4
  %v1 = sdiv i32 %v0, %b
  %v2 = and i32 %v1, %a
  %v3 = and i32 %v2, %v0
  %v4 = urem i32 %v3, %v0
  %v5 = shl nuw nsw i32 %v4, %a
  %v6 = shl i32 %v5, %v0
  %v7 = shl i32 %v6, 0
  %v8 = udiv i32 %a, %v7
  ret i32 %v8
}

define i16 @f16(i16 %a, i16 %b, i16 %c) {
  %v0 = lshr i16 39, 3
  %v1 = lshr i16 %v0, %c
  %v2 = sub nuw nsw i16 %v1, -65
  %v3 = add nuw nsw i16 %v2, 30
  %v4 = add nsw i16 %v3, -57
  %v5 = add nsw i16 %v4, -34
  %v6 = add nsw i16 %v5, -1
  %v7 = shl i16 %v6, %v0
  %v8 = mul nuw i16 %v7, %v1
  %v9 = sub nsw i16 %v8, 0
  %v10 = add nsw i16 %c, %c
  %v11 = ashr exact i16 %v10, %v9
  %v12 = srem i16 %v11, %v8
  %v13 = srem i16 %v12, %v7
  %v14 = and i16 99, 7
  %v15 = shl i16 %v14, %a
  %v16 = xor i16 %c, %c
  %v17 = xor i16 %v16, %v15
  %v18 = xor i16 %v17, %v13
  ret i16 %v18
}

define i64 @f17(i64 %a, i64 %b, i64 %c) {
  %v0 = mul nuw i64 %a, 67108864
  %v1 = urem i64 %v0, %a
  %v2 = srem i64 %v1, %v1
  %v3 = sub nsw i64 %c, %c
  %v4 = sub nuw nsw i64 %v3, -43
  %v5 = sub nuw i64 %c, %c
  %v6 = urem i64 %v5, 8388608
  %v7 = lshr i64 %v6, %v3
  %v8 = xor i64 49, %v7
  %v9 = xor i64 %v8, %v4
  %v10 = xor i64 %v9, %v2
  ret i64 %v10
}

define i8 @f18(i8 %a, i8 %b, i8 %c) {
  %v0 = sdiv exact i8 %b, 2
  %v1 = srem i8 %v0, %a
  %v2 = sdiv i8 %v1, %v1
  %v3 = ashr i8 %v2, %a
  %v4 = urem i8 %v3, 4
  %v5 = add nuw i8 %v4, %v3
  %v6 = shl nuw nsw i8 %v5, %c
  %v7 = mul nuw i8 %v0, %v6
  %v8 = ashr i8 %v6, %v3
  %v9 = add nuw nsw i8 %v8, -80
  %v10 = add i8 %v9, -43
  %v11 = sub nuw nsw i8 0, %v10
  %v12 = sub nsw i8 0, %v11
  %v13 = sub i8 0, %v12
  %v14 = sub nsw i8 0, %v13
  %v15 = srem i8 %v14, %v8
  %v16 = sub nsw i8 %v15, %v7
  %v17 = and i8 %c, %c
  %v18 = xor i8 %v17, %v16
  ret i8 %v18
}

define i8 @f19(i8 %a, i8 %b, i8 %c) {
  %v0 = lshr i8 %a, %a
  %v1 = ashr i8 %v0, %b
  %v2 = urem i8 %v1, 1
  %v3 = srem i8 %c, %v2
  %v4 = shl nsw i8 %v3, %c
  %v5 = sdiv exact i8 %v4, 4
  %v6 = sdiv i8 %v5, %v1
  %v7 = and i8 %v6, %v5
  %v8 = mul nuw nsw i8 %v7, %v5
  %v9 = sdiv exact i8 %v8, %v0
  %v10 = sub nsw i8 0, %v9
  %v11 = sub i8 0, %v10
  ret i8 %v11
}

define i8 @f20(i8 %a, i8 %b, i8 %c) {
  %v0 = shl i8 %c, %b
  %v1 = or disjoint i8 %v0, %v0
  %v2 = and i8 %b, %b
  %v3 = sub nuw i8 %v2, -100
  %v4 = sub nuw nsw i8 %v3, %v1
  %v5 = or disjoint i8 %v4, %v0
  %v6 = mul i8 %v5, 64
  %v7 = udiv i8 %v6, %c
  %v8 = xor i8 %v7, 0
  %v9 = xor i8 %v8, %v0
  %v10 = srem i8 %v9, 1
  %v11 = or i8 %v10, %c
  %v12 = and i8 %v11, %v10
  %v13 = urem i8 %v11, %v7
  %v14 = sdiv i8 %v13, 8
  %v15 = sdiv i8 %v14, %v12
  %v16 = mul i8 %c, 0
  %v17 = sdiv i8 %v16, %v9
  %v18 = xor i8 %v17, %v15
  ret i8 %v18
}

define i32 @f21(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv i32 %a, %a
  %v1 = mul i32 %v0, %b
  %v2 = mul nuw i32 %v1, %v1
  %v3 = srem i32 %v2, %v1
  %v4 = add i32 %v3, %v3
  %v5 = mul nuw i32 %v4, 33554432
  %v6 = sdiv exact i32 %v5, %v1
  %v7 = shl nsw i32 %a, %v6
  %v8 = mul i32 %v7, 4096
  %v9 = mul i32 %c, 0
  %v10 = mul i32 %a, 0
  %v11 = shl nuw i32 %v10, %v9
  %v12 = and i32 %v11, %v8
  %v13 = sdiv i32 %v10, %v12
  ret i32 %v13
}

define i32 @f22(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %a, 1073741824
  %v1 = sub nuw i32 %v0, %c
  %v2 = and i32 %a, 0
  %v3 = urem i32 %v2, %v1
  %v4 = and i32 %a, %a
  %v5 = or i32 %a, %a
  %v6 = add i32 %v5, -59
  %v7 = add i32 %v6, -17
  %v8 = xor i32 %v7, %v4
  %v9 = sub nsw i32 %v8, -19
  %v10 = sdiv i32 %v9, -2147483648
  %v11 = add nuw i32 %v10, -1
  %v12 = add nuw i32 %v11, -65
  %v13 = xor i32 %v12, %v3
  ret i32 %v13
}

define i32 @f23(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr exact i32 %c, %c
  %v1 = mul nsw i32 %a, %v0
  %v2 = or i32 %v1, 0
  %v3 = mul nsw i32 %v2, 33554432
  %v4 = and i32 %b, -1
  %v5 = sub nsw i32 %v1, %v4
  %v6 = xor i32 %v5, %v3
  %v7 = lshr exact i32 %v3, 0
  %v8 = urem i32 %v7, 262144
  %v9 = add nsw i32 %v8, -38
  %v10 = add nuw nsw i32 %v9, 76
  %v11 = xor i32 %v10, %v6
  ret i32 %v11
}

define i32 @f24(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr i32 %c, %b
  %v1 = and i32 %v0, %v0
  %v2 = srem i32 %v1, %v1
  %v3 = sdiv i32 %v2, -2147483648
  %v4 = xor i32 %v3, -1
  %v5 = xor i32 %v4, -1
  %v6 = srem i32 %v5, %a
  %v7 = udiv i32 %v6, 512
  %v8 = ashr i32 %v7, %c
  ret i32 %v8
}

define i16 @f25(i16 %a, i16 %b, i16 %c) {
  %v0 = udiv i16 %a, %a
  %v1 = sub nsw i16 %b, %v0
  %v2 = sub i16 %v1, -74
  %v3 = xor i16 32767, %v2
  %v4 = add i16 %v3, %v2
  %v5 = mul nsw i16 %v4, %v4
  %v6 = mul nsw i16 %v5, %v3
  %v7 = sdiv i16 %v6, 1024
  %v8 = ashr exact i16 %v7, %v7
  %v9 = add i16 %v1, 0
  %v10 = xor i16 %v9, %v8
  ret i16 %v10
}

define i8 @f26(i8 %a, i8 %b, i8 %c) {
  %v0 = and i8 %a, 0
  %v1 = udiv i8 %v0, 2
  %v2 = lshr exact i8 %v1, %b
  %v3 = ashr exact i8 %a, %v2
  %v4 = xor i8 %b, %v3
  %v5 = ashr i8 %v4, %v2
  %v6 = sub i8 %v5, %v5
  %v7 = mul i8 %c, 1
  %v8 = urem i8 %v7, %v6
  %v9 = sub nuw i8 %v4, 75
  %v10 = sub i8 %v9, %v8
  %v11 = add i8 %v4, 0
  %v12 = mul i8 %v11, %v10
  %v13 = xor i8 %b, %b
  %v14 = and i8 %c, %c
  %v15 = or i8 %v14, %v13
  %v16 = udiv exact i8 %v7, %b
  %v17 = xor i8 %v16, %v15
  %v18 = xor i8 %v17, %v12
  ret i8 %v18
}

define i64 @f27(i64 %a, i64 %b, i64 %c) {
  %v0 = srem i64 %b, %b
  %v1 = mul nsw i64 %v0, %a
  %v2 = shl nsw i64 %a, %v1
  %v3 = mul nsw i64 %b, 0
  %v4 = sdiv exact i64 %v3, 1099511627776
  %v5 = udiv exact i64 %v4, %b
  %v6 = add nsw i64 %v5, %v2
  %v7 = mul nsw i64 %v6, %v1
  %v8 = mul nsw i64 %v7, 35184372088832
  %v9 = or disjoint i64 %v8, %v3
  %v10 = xor i64 %v6, -1
  %v11 = xor i64 %v10, -1
  %v12 = xor i64 %v11, -1
  %v13 = xor i64 %v12, -1
  %v14 = shl i64 %v13, %v9
  %v15 = sub i64 %v14, -9223372036854775808
  %v16 = and i64 %v15, %a
  %v17 = urem i64 %v16, 128
  %v18 = sdiv exact i64 %v17, %v15
  %v19 = mul i64 %v18, %v5
  ret i64 %v19
}

define i32 @f28(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw i32 %a, %a
  %v1 = urem i32 %v0, %a
  %v2 = add nuw i32 %v1, %v1
  %v3 = mul nuw i32 %c, 0
  %v4 = shl nsw i32 %v3, %v2
  %v5 = sdiv exact i32 %v4, 8192
  %v6 = and i32 %v5, %v5
  %v7 = mul i32 %v6, 512
  %v8 = lshr exact i32 %v7, %v1
  %v9 = urem i32 %v8, 8
  %v10 = shl i32 %v9, 0
  %v11 = urem i32 %v10, 256
  %v12 = sdiv exact i32 %v11, %c
  %v13 = and i32 %v12, -1
  %v14 = mul i32 %v13, %v8
  ret i32 %v14
}

define i32 @f29(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nsw i32 %a, 0
  %v1 = or i32 92, 1
  %v2 = ashr exact i32 %v1, %v0
  %v3 = srem i32 %c, %v2
  %v4 = udiv i32 %v3, %v2
  %v5 = sdiv i32 %v4, %v4
  %v6 = and i32 %v5, %v4
  %v7 = add nuw i32 %c, %c
  %v8 = sub nsw i32 %v7, 84
  %v9 = sub i32 0, %v3
  %v10 = sub i32 0, %v9
  %v11 = sub nsw i32 %v10, %v8
  %v12 = mul nuw i32 %v11, 1
  %v13 = add i32 %v6, %v12
  %v14 = xor i32 %v13, %v6
  ret i32 %v14
}

define i32 @f30(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv exact i32 %c, %c
  %v1 = xor i32 %v0, %b
  %v2 = sdiv exact i32 %v0, %c
  %v3 = or disjoint i32 %v2, %v1
  %v4 = shl i32 %v3, %v3
  %v5 = and i32 %c, %c
  %v6 = ashr i32 %v5, %v4
  %v7 = sub nsw i32 %c, %c
  %v8 = and i32 %v7, %v6
  %v9 = or i32 %v8, %v0
  %v10 = or disjoint i32 %a, %a
  %v11 = shl nsw i32 %v10, %v9
  %v12 = mul nuw i32 %v11, %v0
  %v13 = sdiv exact i32 %v5, 268435456
  %v14 = xor i32 %v2, %v13
  %v15 = sdiv exact i32 %v14, %v12
  %v16 = sdiv i32 %v15, %v1
  %v17 = sdiv i32 %v16, 1048576
  ret i32 %v17
}

define i64 @f31(i64 %a, i64 %b, i64 %c) {
  %v0 = and i64 %c, 0
  %v1 = and i64 %b, 0
  %v2 = or disjoint i64 1, %v1
  %v3 = add nuw i64 %v2, %v0
  %v4 = add i64 57, %v3
  %v5 = srem i64 9223372036854775807, 3
  %v6 = or i64 %c, %c
  %v7 = xor i64 %v6, %v5
  %v8 = xor i64 %v7, %v4
  %v9 = xor i64 %v8, %v1
  %v10 = xor i64 %v9, %v0
  ret i64 %v10
}

define i64 @f32(i64 %a, i64 %b, i64 %c) {
  %v0 = or disjoint i64 %a, %b
  %v1 = lshr exact i64 %v0, %b
  %v2 = udiv exact i64 %a, 4096
  %v3 = mul i64 %v2, 34359738368
  %v4 = udiv i64 %v3, %a
  %v5 = or i64 %v1, %v4
  %v6 = or i64 %v5, %v1
  %v7 = and i64 %v6, %a
  %v8 = urem i64 %v7, %v6
  %v9 = ashr i64 %v8, %v4
  %v10 = lshr i64 %v9, %v3
  %v11 = urem i64 %v10, %v9
  %v12 = sdiv i64 %b, 8589934592
  %v13 = udiv i64 %v12, %v11
  %v14 = sdiv exact i64 %v13, 144115188075855872
  %v15 = sub nuw i64 %v14, -9
  %v16 = sub nsw i64 %v15, 8
  %v17 = urem i64 %v14, %v2
  %v18 = xor i64 %v17, %v16
  ret i64 %v18
}

define i32 @f33(i32 %a, i32 %b, i32 %c) {
  %v0 = add i32 %c, -95
  %v1 = add nuw i32 %v0, 27
  %v2 = add nsw i32 %v1, %v1
  %v3 = urem i32 %v2, %b
  %v4 = add nuw i32 %v3, %c
  %v5 = udiv i32 %v4, 16
  %v6 = lshr i32 %c, %v5
  %v7 = shl nuw nsw i32 %v6, %v2
  %v8 = add nsw i32 %v7, %v4
  %v9 = sdiv i32 55, 0
  %v10 = xor i32 %v9, %v8
  ret i32 %v10
}

define i64 @f34(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv i64 %c, 8388608
  %v1 = ashr exact i64 %v0, %b
  %v2 = sdiv i64 %v1, 524288
  %v3 = and i64 %v2, %a
  %v4 = sub nuw i64 %v3, 80
  %v5 = sub nuw i64 %v4, -93
  %v6 = sub i64 %v3, %v5
  %v7 = udiv i64 %v6, 131072
  %v8 = mul nsw i64 %v0, %v7
  %v9 = or disjoint i64 %v8, %v5
  %v10 = ashr exact i64 %v9, %v4
  %v11 = srem i64 %v10, %v3
  %v12 = sub nuw i64 %v11, %v8
  %v13 = xor i64 %a, %a
  %v14 = shl i64 %v13, %v12
  %v15 = add i64 %v14, %v3
  %v16 = lshr i64 %v9, %v15
  ret i64 %v16
}

define i8 @f35(i8 %a, i8 %b, i8 %c) {
  %v0 = add nuw nsw i8 %c, %b
  %v1 = mul nsw i8 %v0, 32
  %v2 = sdiv exact i8 %v1, 1
  %v3 = add nuw nsw i8 %v2, 127
  %v4 = add nuw i8 %v3, -55
  %v5 = udiv exact i8 %v4, 1
  %v6 = shl nuw nsw i8 %v5, %c
  %v7 = sdiv exact i8 %v6, 1
  %v8 = or i8 %b, -1
  %v9 = mul nuw nsw i8 %v8, %v7
  %v10 = srem i8 %v9, %v5
  %v11 = sub i8 %c, %c
  %v12 = sub nuw nsw i8 %v11, %v10
  %v13 = udiv exact i8 %v12, 1
  %v14 = mul i8 -87, %v13
  ret i8 %v14
}

define i32 @f36(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 %b, -1
  %v1 = urem i32 %v0, %c
  %v2 = shl nuw nsw i32 %v1, 0
  %v3 = udiv exact i32 %v2, 8
  %v4 = srem i32 %v3, %v0
  %v5 = and i32 %v4, %a
  %v6 = udiv i32 %v5, %c
  %v7 = or disjoint i32 %a, %a
  %v8 = udiv i32 %v7, %v6
  %v9 = add i32 %v1, %v8
  %v10 = srem i32 %v9, %c
  %v11 = lshr exact i32 %v10, %v8
  %v12 = and i32 %c, %c
  %v13 = sdiv i32 %v12, %v11
  %v14 = mul nuw i32 %v10, %v13
  %v15 = sub nsw i32 %a, %a
  %v16 = xor i32 %v15, %v14
  ret i32 %v16
}

define i64 @f37(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv exact i64 %b, 2305843009213693952
  %v1 = and i64 %b, %v0
  %v2 = sub i64 %v1, %v1
  %v3 = and i64 %v2, %v1
  %v4 = and i64 %a, 0
  %v5 = or i64 %v4, %v3
  %v6 = add i64 %v5, %b
  %v7 = sub nsw i64 %v6, 86
  %v8 = add nuw i64 %v7, 0
  %v9 = lshr i64 %v8, %a
  %v10 = add nsw i64 %v9, -61
  %v11 = add i64 %v10, -1
  %v12 = add nuw i64 %v11, %c
  %v13 = urem i64 %v12, 2
  ret i64 %v13
}

define i32 @f38(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 %c, %c
  %v1 = sdiv exact i32 %v0, %b
  %v2 = add nuw nsw i32 %v1, %v0
  %v3 = ashr i32 %v2, %c
  %v4 = add nuw i32 %v3, %v2
  %v5 = lshr i32 %v4, %c
  %v6 = or disjoint i32 56, %v5
  %v7 = sdiv i32 %v6, %a
  %v8 = and i32 %v7, %v0
  %v9 = add nuw i32 %v8, %v5
  ret i32 %v9
}

define i64 @f39(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv i64 %c, %b
  %v1 = or i64 %v0, %c
  %v2 = urem i64 %v1, %v0
  %v3 = lshr exact i64 %c, %v2
  %v4 = xor i64 %v3, %v0
  %v5 = and i64 %v4, %v2
  %v6 = lshr i64 %v5, %v5
  %v7 = sub nuw i64 0, %v6
  %v8 = sub nuw nsw i64 0, %v7
  %v9 = or disjoint i64 %a, -1
  %v10 = sdiv exact i64 %v9, 140737488355328
  %v11 = xor i64 %v10, %v8
  ret i64 %v11
}

define i32 @f40(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nuw i32 -29, 5
  %v1 = urem i32 %b, 1073741824
  %v2 = mul i32 %v1, 16384
  %v3 = sdiv i32 -93, 3
  %v4 = urem i32 %v3, %v2
  %v5 = or disjoint i32 %v4, %v1
  %v6 = sdiv exact i32 %v5, 4096
  %v7 = and i32 %b, 0
  %v8 = add nuw i32 %v7, %v6
  %v9 = mul nuw i32 %c, 0
  %v10 = udiv i32 %v9, %v8
  %v11 = mul nsw i32 %v10, %v0
  %v12 = and i32 %c, %c
  %v13 = xor i32 %v12, %v11
  ret i32 %v13
}

define i32 @f41(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %b, %a
  %v1 = xor i32 %v0, -1
  %v2 = xor i32 %v1, -1
  %v3 = or disjoint i32 %v2, %c
  %v4 = sdiv i32 %v3, 32
  %v5 = mul nsw i32 %v4, %a
  %v6 = add nsw i32 %v5, %v0
  %v7 = ashr exact i32 %v6, %c
  %v8 = sub nuw nsw i32 %v7, %v6
  %v9 = xor i32 %v8, %a
  %v10 = lshr exact i32 %v9, %v8
  %v11 = add nuw i32 %v9, 78
  %v12 = add i32 %v11, -49
  %v13 = lshr exact i32 %v12, %v10
  %v14 = sub i32 %v13, 0
  %v15 = mul nsw i32 %v14, 512
  %v16 = urem i32 %v15, %v12
  %v17 = and i32 %v16, %v14
  ret i32 %v17
}

define i32 @f42(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %c, %c
  %v1 = lshr exact i32 %v0, %a
  %v2 = or disjoint i32 %v1, %v1
  %v3 = sub i32 %v1, %v2
  %v4 = mul i32 %v3, %a
  %v5 = srem i32 %v4, %b
  %v6 = sdiv exact i32 %v5, %v3
  %v7 = srem i32 %v6, %c
  %v8 = or i32 %a, -1
  %v9 = srem i32 %v2, 1
  %v10 = xor i32 %v9, %v8
  %v11 = xor i32 %v10, %v7
  ret i32 %v11
}

define i32 @f43(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv exact i32 %c, 4096
  %v1 = mul nsw i32 %v0, 8388608
  %v2 = mul nuw i32 %v1, %a
  %v3 = sdiv i32 %v2, %v0
  %v4 = srem i32 %v3, %v3
  %v5 = lshr i32 %v4, %v3
  %v6 = udiv i32 -81, 1
  %v7 = or i32 %v6, 0
  %v8 = lshr i32 %v7, %v5
  %v9 = sub i32 0, %v8
  %v10 = sub i32 0, %v9
  %v11 = urem i32 %v10, 128
  %v12 = mul i32 %c, 0
  %v13 = xor i32 %v12, %v11
  %v14 = xor i32 %v13, %v10
  ret i32 %v14
}

define i16 @f44(i16 %a, i16 %b, i16 %c) {
  %v0 = or i16 %a, %b
  %v1 = add i16 %v0, 100
  %v2 = add nuw i16 %v1, -88
  %v3 = or disjoint i16 -1, 6
  %v4 = sdiv exact i16 %v3, 64
  %v5 = mul nsw i16 72, %v4
  %v6 = udiv i16 %v5, %b
  %v7 = ashr exact i16 %v6, %v2
  %v8 = sdiv i16 %v7, 8
  %v9 = sub i16 %v6, -39
  %v10 = shl i16 %v9, %v8
  %v11 = add nuw nsw i16 %v10, 2
  %v12 = add i16 %v11, -86
  %v13 = urem i16 %v12, %b
  %v14 = add nsw i16 %v8, 0
  %v15 = xor i16 %v14, %v13
  ret i16 %v15
}

define i32 @f45(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %c, 131072
  %v1 = add nuw i32 %a, %a
  %v2 = and i32 %v1, %v1
  %v3 = or i32 %v2, %v0
  %v4 = add nuw i32 %v3, 61
  %v5 = add i32 %v4, 28
  %v6 = xor i32 %a, %a
  %v7 = xor i32 %v6, %v5
  %v8 = add nsw i32 %v7, %v6
  %v9 = ashr i32 %c, %v8
  %v10 = lshr i32 %v9, %b
  %v11 = mul nuw nsw i32 %c, 0
  %v12 = urem i32 %v11, %v1
  %v13 = sub nuw i32 0, %v12
  %v14 = sub i32 0, %v13
  %v15 = udiv i32 %v14, %v10
  %v16 = ashr exact i32 %v15, %v11
  %v17 = and i32 %c, 0
  %v18 = xor i32 %v17, %v16
  ret i32 %v18
}

define i32 @f46(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, %c
  %v1 = mul nuw i32 %v0, %b
  %v2 = udiv exact i32 %v1, %v0
  %v3 = mul nuw i32 %v2, 256
  %v4 = sub nuw nsw i32 %v3, 0
  %v5 = xor i32 %v4, %v3
  %v6 = udiv exact i32 %v5, %v1
  %v7 = sdiv exact i32 %v6, %v5
  %v8 = sdiv exact i32 %v7, %v4
  %v9 = urem i32 %v8, %b
  %v10 = urem i32 %v9, %a
  %v11 = mul nuw i32 -45, %v10
  %v12 = sub nuw i32 0, %v11
  %v13 = sub nuw i32 0, %v12
  %v14 = xor i32 %c, %c
  %v15 = shl nuw i32 %v14, %v13
  %v16 = sub nuw i32 %v15, %v11
  %v17 = udiv i32 %v16, %v14
  %v18 = sub i32 %v17, 36
  %v19 = udiv exact i32 43, 0
  %v20 = xor i32 %v19, %v18
  ret i32 %v20
}

define i32 @f47(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr exact i32 %b, %c
  %v1 = mul nuw i32 %c, 0
  %v2 = and i32 %b, %b
  %v3 = urem i32 %c, 8
  %v4 = ashr i32 %v3, %v2
  %v5 = lshr i32 %v4, %v2
  %v6 = sub nuw nsw i32 %v1, %v5
  %v7 = add nuw nsw i32 %v6, %v1
  %v8 = sdiv i32 -66, 0
  %v9 = mul i32 %v8, 1
  %v10 = sub i32 %v9, 100
  %v11 = sdiv i32 %v10, %v7
  %v12 = mul i32 %v11, %v0
  %v13 = srem i32 %v12, %v10
  %v14 = and i32 %b, %v13
  %v15 = mul nuw i32 %v14, %b
  %v16 = srem i32 %v15, %v13
  ret i32 %v16
}

define i8 @f48(i8 %a, i8 %b, i8 %c) {
  %v0 = add nuw nsw i8 41, %a
  %v1 = and i8 19, 6
  %v2 = xor i8 %v1, %v0
  %v3 = udiv exact i8 %v2, %v2
  %v4 = xor i8 %a, -1
  %v5 = xor i8 %v4, -1
  %v6 = add nsw i8 63, %v2
  %v7 = add i8 %v6, -62
  %v8 = add nuw i8 %v7, -54
  %v9 = ashr i8 %v8, %v5
  %v10 = shl nuw i8 %v9, %v3
  %v11 = add nuw i8 %v10, %v1
  %v12 = add nuw i8 127, %v11
  %v13 = xor i8 %v12, %b
  %v14 = shl nsw i8 %v13, %b
  %v15 = shl nuw i8 %v14, %b
  %v16 = add nuw i8 %v15, 0
  %v17 = urem i8 %v16, %v5
  %v18 = shl nuw nsw i8 48, 7
  %v19 = xor i8 %v18, %v17
  ret i8 %v19
}

define i64 @f49(i64 %a, i64 %b, i64 %c) {
  %v0 = lshr i64 %b, %a
  %v1 = and i64 %a, %a
  %v2 = udiv exact i64 %v1, %v0
  %v3 = shl i64 %v2, %b
  %v4 = srem i64 83, 0
  %v5 = udiv i64 %c, 68719476736
  %v6 = urem i64 %v5, %v4
  %v7 = srem i64 %v6, %v3
  %v8 = urem i64 %v7, %v7
  %v9 = lshr i64 -36, 1
  %v10 = urem i64 %v9, 2097152
  %v11 = sub nsw i64 0, %v10
  %v12 = sub i64 0, %v11
  %v13 = and i64 %b, 0
  %v14 = add nuw i64 %v9, %v4
  %v15 = xor i64 %v14, %v13
  %v16 = xor i64 %v15, %v12
  %v17 = xor i64 %v16, %v8
  ret i64 %v17
}

define i32 @f50(i32 %a, i32 %b, i32 %c) {
  %v0 = add nsw i32 %b, %b
  %v1 = srem i32 %v0, %c
  %v2 = sub nuw nsw i32 %b, %v1
  %v3 = xor i32 76, %v2
  %v4 = shl nuw i32 %v3, %b
  %v5 = urem i32 %v4, %a
  %v6 = sdiv exact i32 %a, 4096
  %v7 = sub nuw i32 0, %v1
  %v8 = sub nuw nsw i32 0, %v7
  %v9 = xor i32 %v8, %v6
  %v10 = xor i32 %v9, %v5
  ret i32 %v10
}

define i32 @f51(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr exact i32 %c, %c
  %v1 = mul nuw nsw i32 %v0, 16
  %v2 = sdiv i32 %v1, 16384
  %v3 = srem i32 %v2, %c
  %v4 = srem i32 %v3, %v0
  %v5 = urem i32 %v4, %v3
  %v6 = sdiv exact i32 %v5, 4194304
  %v7 = urem i32 %v6, %a
  %v8 = and i32 %v7, %b
  %v9 = or i32 %b, %b
  %v10 = xor i32 %v9, %v5
  %v11 = sdiv exact i32 %v9, 4
  %v12 = or i32 %a, -1
  %v13 = xor i32 %v12, %v11
  %v14 = xor i32 %v13, %v10
  %v15 = xor i32 %v14, %v8
  ret i32 %v15
}

define i16 @f52(i16 %a, i16 %b, i16 %c) {
  %v0 = shl i16 -98, 2
  %v1 = mul nuw i16 %v0, 4096
  %v2 = and i16 %b, %v1
  %v3 = and i16 %a, 0
  %v4 = ashr i16 %v3, %v2
  %v5 = sdiv i16 %a, 8
  %v6 = xor i16 %a, %a
  %v7 = urem i16 %v6, %v5
  %v8 = lshr exact i16 %v7, %v4
  %v9 = and i16 %v8, %v1
  %v10 = mul i16 %v9, %v1
  %v11 = urem i16 %v10, 32
  %v12 = shl nsw i16 %v11, %a
  %v13 = udiv i16 %v12, %v6
  %v14 = sdiv exact i16 -26, 7
  %v15 = srem i16 %v14, %v13
  %v16 = shl nuw nsw i16 %v15, %c
  %v17 = or i16 %a, %a
  %v18 = xor i16 %v17, %v16
  ret i16 %v18
}

define i32 @f53(i32 %a, i32 %b, i32 %c) {
  %v0 = srem i32 %a, %c
  %v1 = sub nuw nsw i32 %v0, %b
  %v2 = or disjoint i32 %v0, %v1
  %v3 = mul nuw i32 %v2, %v2
  %v4 = or disjoint i32 %v3, 0
  %v5 = sdiv i32 %v4, 1
  %v6 = urem i32 %v5, 1048576
  %v7 = sub nuw nsw i32 %v6, %c
  %v8 = srem i32 %v7, %b
  %v9 = or i32 %v8, %c
  %v10 = sub nuw i32 %v9, 78
  %v11 = mul nuw nsw i32 %v5, %v10
  %v12 = udiv exact i32 %v10, 1
  %v13 = sdiv exact i32 %v12, %v8
  %v14 = ashr exact i32 %v13, %v11
  %v15 = mul nuw i32 %v14, 64
  %v16 = urem i32 %v15, 64
  %v17 = udiv i32 %v10, %v16
  ret i32 %v17
}

define i64 @f54(i64 %a, i64 %b, i64 %c) {
  %v0 = urem i64 %b, %a
  %v1 = mul nuw i64 %v0, %c
  %v2 = sdiv i64 %v1, 536870912
  %v3 = mul i64 %v2, 1
  %v4 = sub i64 0, %v1
  %v5 = sub i64 0, %v4
  %v6 = sdiv exact i64 %v5, 18014398509481984
  %v7 = and i64 %v6, -1
  %v8 = sub i64 %v7, %b
  %v9 = udiv exact i64 %v5, %v8
  %v10 = xor i64 %v9, %v6
  %v11 = xor i64 %v10, %v3
  %v12 = xor i64 %v11, %v2
  ret i64 %v12
}

define i32 @f55(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv exact i32 %c, %b
  %v1 = or disjoint i32 %v0, %v0
  %v2 = urem i32 %v1, 2
  %v3 = sdiv i32 -63, 3
  %v4 = xor i32 %v3, -1
  %v5 = xor i32 %v4, -1
  %v6 = add nuw nsw i32 %v5, -67
  %v7 = add nsw i32 %v6, -16
  %v8 = ashr exact i32 %a, %v7
  %v9 = sub i32 %a, %a
  %v10 = mul i32 %v0, 65536
  %v11 = add nuw nsw i32 %b, %b
  %v12 = xor i32 %v11, %v10
  %v13 = or i32 %c, %c
  %v14 = shl nsw i32 %v13, %v12
  %v15 = xor i32 %a, %a
  %v16 = xor i32 %v15, %v14
  %v17 = xor i32 %v16, %v9
  %v18 = xor i32 %v17, %v8
  %v19 = xor i32 %v18, %v2
  %v20 = xor i32 %v19, %v1
  ret i32 %v20
}

define i8 @f56(i8 %a, i8 %b, i8 %c) {
  %v0 = sdiv exact i8 %a, %b
  %v1 = xor i8 %v0, -1
  %v2 = xor i8 %v1, -1
  %v3 = mul nuw i8 %v2, %v2
  %v4 = lshr i8 %v3, %v3
  %v5 = shl i8 %v4, 0
  %v6 = add i8 %b, %b
  %v7 = udiv exact i8 %v6, %v5
  %v8 = xor i8 %v7, %v3
  %v9 = srem i8 %v3, %v8
  %v10 = udiv i8 %v9, %v8
  %v11 = or disjoint i8 93, %v10
  %v12 = and i8 %v11, %v10
  %v13 = xor i8 %v12, %c
  %v14 = ashr i8 %v13, %v3
  %v15 = srem i8 %v0, %v14
  %v16 = ashr i8 %v15, %a
  ret i8 %v16
}

define i64 @f57(i64 %a, i64 %b, i64 %c) {
  %v0 = add nsw i64 %c, %b
  %v1 = and i64 %v0, %c
  %v2 = lshr i64 %v1, %c
  %v3 = srem i64 46, 5
  %v4 = add nuw i64 60, %v3
  %v5 = sub nsw i64 %b, %b
  %v6 = sdiv exact i64 %v5, %v4
  %v7 = and i64 5, 3
  %v8 = mul nuw nsw i64 %v6, %v7
  %v9 = xor i64 %v5, %v8
  %v10 = and i64 %a, 0
  %v11 = and i64 %v10, %v9
  %v12 = and i64 %c, 0
  %v13 = xor i64 %v12, %v11
  %v14 = xor i64 %v13, %v8
  %v15 = xor i64 %v14, %v6
  %v16 = xor i64 %v15, %v2
  ret i64 %v16
}

define i32 @f58(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %a, %b
  %v1 = mul i32 %v0, 524288
  %v2 = add nuw nsw i32 %v1, %v1
  %v3 = shl nsw i32 17, 0
  %v4 = sub i32 %v3, %v2
  %v5 = add nsw i32 %c, -90
  %v6 = add nuw nsw i32 %v5, 30
  %v7 = urem i32 -66, 2
  %v8 = sdiv i32 %v7, %v6
  %v9 = sdiv i32 %v8, %v4
  %v10 = udiv i32 %v9, 262144
  %v11 = sub i32 %v10, %a
  %v12 = srem i32 %v9, %v9
  %v13 = xor i32 %v12, %v11
  ret i32 %v13
}

define i32 @f59(i32 %a, i32 %b, i32 %c) {
  %v0 = add nsw i32 %c, %a
  %v1 = mul i32 -90, %v0
  %v2 = sub nuw nsw i32 %v1, 2147483647
  %v3 = sub nuw i32 %v2, %v2
  %v4 = mul nuw nsw i32 %c, 0
  %v5 = sub nuw nsw i32 %v4, -49
  %v6 = add nuw i32 %v5, %v3
  %v7 = shl i32 %v6, %v4
  %v8 = srem i32 %v7, 1
  %v9 = mul i32 %a, 0
  %v10 = sub nuw i32 %v9, 25
  %v11 = shl nuw i32 %v10, %v8
  %v12 = udiv exact i32 %v11, %v10
  %v13 = ashr i32 %v12, %v10
  %v14 = or i32 %v13, %v4
  %v15 = udiv i32 %v14, 128
  %v16 = shl i32 %v15, %v0
  ret i32 %v16
}

define i8 @f60(i8 %a, i8 %b, i8 %c) {
  %v0 = or disjoint i8 %a, %a
  %v1 = add nuw i8 %v0, -28
  %v2 = add nuw i8 %v1, -21
  %v3 = srem i8 %v2, %a
  %v4 = sdiv exact i8 %v3, 2
  %v5 = or disjoint i8 %a, -1
  %v6 = sub i8 %v5, %v4
  %v7 = xor i8 %b, %v6
  %v8 = srem i8 %v7, %v2
  %v9 = add nuw nsw i8 %c, %c
  %v10 = xor i8 %v9, %v8
  ret i8 %v10
}

define i32 @f61(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 2147483647, 1
  %v1 = sdiv exact i32 %v0, %c
  %v2 = add i32 %b, %b
  %v3 = sub nsw i32 %v2, -25
  %v4 = sdiv i32 %v3, 256
  %v5 = udiv i32 %v4, %v4
  %v6 = shl nuw nsw i32 %v3, %v5
  %v7 = sub i32 %v6, %v1
  %v8 = sub nuw nsw i32 %v7, %v1
  %v9 = sdiv i32 %b, 268435456
  %v10 = sub nsw i32 %b, -98
  %v11 = shl i32 %v10, %v9
  %v12 = or i32 %c, -1
  %v13 = or i32 %v8, %v6
  %v14 = xor i32 %v13, %v12
  %v15 = xor i32 %v14, %v11
  %v16 = xor i32 %v15, %v8
  ret i32 %v16
}

define i32 @f62(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nsw i32 %a, 22
  %v1 = shl nuw i32 %v0, %c
  %v2 = or i32 %v1, %v0
  %v3 = sdiv exact i32 %v2, 67108864
  %v4 = urem i32 %v3, %v3
  %v5 = udiv i32 %v4, 8
  %v6 = mul nuw i32 %v5, %b
  %v7 = ashr exact i32 %v4, %v6
  %v8 = sub nsw i32 %v7, %a
  %v9 = mul nsw i32 %v8, %b
  %v10 = or i32 %c, %c
  %v11 = xor i32 %v10, %v9
  ret i32 %v11
}

define i32 @f63(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %b, 0
  %v1 = sub nsw i32 %v0, %c
  %v2 = udiv i32 %v1, 1048576
  %v3 = sdiv exact i32 %v2, 33554432
  %v4 = add nuw i32 %v3, %v2
  %v5 = add nuw nsw i32 %v4, %v0
  %v6 = mul nsw i32 %v5, %v5
  %v7 = urem i32 %v6, 134217728
  %v8 = lshr exact i32 %a, %v7
  %v9 = add nuw i32 %c, %c
  %v10 = xor i32 %v9, %v8
  %v11 = xor i32 %v10, %v6
  ret i32 %v11
}

define i32 @f64(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr i32 %a, %a
  %v1 = and i32 %a, %v0
  %v2 = urem i32 %v1, 134217728
  %v3 = srem i32 %v2, %v2
  %v4 = sub nuw i32 %v3, 0
  %v5 = udiv exact i32 %v4, %v1
  %v6 = and i32 %v5, %a
  %v7 = ashr i32 %v6, %a
  %v8 = mul nuw nsw i32 %v7, %v2
  %v9 = sdiv i32 %v8, %v5
  ret i32 %v9
}

define i16 @f65(i16 %a, i16 %b, i16 %c) {
  %v0 = add nsw i16 %b, %b
  %v1 = xor i16 %v0, %c
  %v2 = and i16 %v1, %v0
  %v3 = mul i16 %v2, 1
  %v4 = shl nuw i16 %v3, %v1
  %v5 = xor i16 %v4, %v1
  %v6 = urem i16 %v5, %v4
  %v7 = srem i16 %v6, %v4
  %v8 = udiv i16 %v7, %c
  %v9 = xor i16 %v8, %b
  %v10 = mul i16 %v9, %v9
  %v11 = mul i16 %v10, %v8
  %v12 = sub i16 %v11, %v10
  ret i16 %v12
}

define i8 @f66(i8 %a, i8 %b, i8 %c) {
  %v0 = sdiv i8 %b, %b
  %v1 = srem i8 %v0, %a
  %v2 = add nsw i8 %v1, %c
  %v3 = sub nuw nsw i8 %v2, -40
  %v4 = sub nuw i8 0, %v3
  %v5 = sub nuw i8 0, %v4
  %v6 = xor i8 60, %v5
  %v7 = udiv i8 %v6, %v1
  %v8 = add nuw nsw i8 %c, %c
  %v9 = ashr i8 %v1, %a
  %v10 = xor i8 %v9, %v8
  %v11 = xor i8 %v10, %v7
  ret i8 %v11
}

define i32 @f67(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 %b, %b
  %v1 = sub nsw i32 %v0, -7
  %v2 = xor i32 %c, %v1
  %v3 = sub nuw nsw i32 %v2, -2147483648
  %v4 = and i32 %v3, %b
  %v5 = add nsw i32 %b, %b
  %v6 = xor i32 %v5, -1
  %v7 = xor i32 %v6, -1
  %v8 = lshr exact i32 %v2, 0
  %v9 = sdiv exact i32 %v5, %v8
  %v10 = xor i32 %v9, -1
  %v11 = xor i32 %v10, -1
  %v12 = and i32 %b, %b
  %v13 = xor i32 %v12, %v11
  %v14 = xor i32 %v13, %v7
  %v15 = xor i32 %v14, %v4
  ret i32 %v15
}

define i16 @f68(i16 %a, i16 %b, i16 %c) {
  %v0 = srem i16 %a, %a
  %v1 = add nsw i16 %v0, -1
  %v2 = add nuw i16 %v1, 25
  %v3 = mul nsw i16 %v2, %v0
  %v4 = xor i16 %v3, -1
  %v5 = xor i16 %v4, -1
  %v6 = urem i16 %v5, 256
  %v7 = sub i16 %v6, -22
  %v8 = xor i16 %v7, %v3
  ret i16 %v8
}

define i8 @f69(i8 %a, i8 %b, i8 %c) {
  %v0 = sdiv exact i8 %a, %b
  %v1 = add nuw i8 %v0, -78
  %v2 = add nuw i8 %v1, 62
  %v3 = urem i8 %v2, %b
  %v4 = add nsw i8 %v3, %v3
  %v5 = xor i8 %v4, %v0
  %v6 = and i8 %v5, %c
  %v7 = lshr i8 %v6, %v6
  %v8 = sub nuw i8 %v7, %c
  %v9 = and i8 -25, %v8
  %v10 = or i8 -37, %v9
  %v11 = mul i8 %v10, %c
  %v12 = mul i8 %v11, 1
  %v13 = udiv i8 %v12, 1
  %v14 = xor i8 18, 6
  %v15 = add i8 %v14, %v9
  %v16 = and i8 %v15, %v13
  %v17 = sdiv i8 %v16, 4
  %v18 = mul nuw i8 %v17, 1
  %v19 = xor i8 %v18, %v16
  ret i8 %v19
}

define i16 @f70(i16 %a, i16 %b, i16 %c) {
  %v0 = and i16 -32768, %b
  %v1 = urem i16 %b, 512
  %v2 = and i16 %b, %b
  %v3 = or i16 %v2, %v1
  %v4 = xor i16 %v3, %v0
  %v5 = and i16 %c, %v4
  %v6 = srem i16 %v5, %v3
  %v7 = ashr exact i16 %b, %v6
  %v8 = sub nuw i16 0, %v2
  %v9 = sub nuw i16 0, %v8
  %v10 = sub i16 %v4, %v9
  %v11 = xor i16 %v10, %v7
  ret i16 %v11
}

define i8 @f71(i8 %a, i8 %b, i8 %c) {
  %v0 = xor i8 %c, %b
  %v1 = lshr i8 %b, %v0
  %v2 = shl i8 %v1, %c
  %v3 = and i8 %c, %c
  %v4 = ashr i8 %v3, 0
  %v5 = mul nuw i8 -88, %v4
  %v6 = sdiv i8 %v5, %b
  %v7 = urem i8 %v6, %v2
  %v8 = mul nuw nsw i8 %v0, %v7
  %v9 = add nuw i8 %v8, %b
  %v10 = add nuw nsw i8 %v9, 20
  %v11 = add i8 %v10, 54
  %v12 = urem i8 %v11, %v9
  %v13 = mul nuw i8 %v12, %v3
  %v14 = mul i8 %c, %v12
  %v15 = add nuw i8 %v14, -9
  %v16 = add nuw i8 %v15, 32
  %v17 = lshr exact i8 %v16, %v13
  %v18 = sub nuw nsw i8 %v6, 0
  %v19 = xor i8 %v18, %v17
  ret i8 %v19
}

define i32 @f72(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, %a
  %v1 = mul nuw nsw i32 %v0, %c
  %v2 = sub nuw i32 %v1, -67
  %v3 = add nuw nsw i32 %a, %a
  %v4 = sdiv exact i32 %v2, 1048576
  %v5 = lshr i32 %v4, %v3
  %v6 = add nuw i32 %c, %c
  %v7 = add nuw i32 %a, %a
  %v8 = xor i32 %v5, %v7
  %v9 = lshr exact i32 %b, %v8
  %v10 = or disjoint i32 %v9, %v6
  %v11 = sdiv exact i32 %v10, 8388608
  %v12 = or disjoint i32 %c, -1
  %v13 = xor i32 %v12, %v11
  %v14 = xor i32 %v13, %v6
  %v15 = xor i32 %v14, %v5
  %v16 = xor i32 %v15, %v2
  ret i32 %v16
}

define i16 @f73(i16 %a, i16 %b, i16 %c) {
  %v0 = urem i16 %c, %c
  %v1 = and i16 %v0, %b
  %v2 = udiv exact i16 %b, -32768
  %v3 = shl nsw i16 %a, %v1
  %v4 = lshr i16 %v3, %v2
  %v5 = add nuw i16 %v4, %v1
  %v6 = or i16 -95, %v5
  %v7 = or i16 %b, -1
  %v8 = or i16 %v7, %v6
  %v9 = sdiv exact i16 %v7, %v8
  %v10 = or i16 %v5, 0
  %v11 = mul nsw i16 %v10, %v9
  %v12 = mul i16 %v11, 128
  %v13 = add nsw i16 %v12, %c
  ret i16 %v13
}

define i8 @f74(i8 %a, i8 %b, i8 %c) {
  %v0 = mul i8 %b, %c
  %v1 = and i8 %v0, %v0
  %v2 = add nsw i8 %v1, %a
  %v3 = and i8 %v2, %v1
  %v4 = mul nuw i8 %v3, %v0
  %v5 = and i8 %v4, %v1
  %v6 = sub i8 0, %v5
  %v7 = sub nsw i8 0, %v6
  %v8 = sub i8 0, %v7
  %v9 = sub nuw i8 0, %v8
  %v10 = ashr exact i8 %v9, %c
  %v11 = urem i8 %v10, %v4
  %v12 = or disjoint i8 %b, %b
  %v13 = urem i8 %a, 1
  %v14 = mul i8 %c, 1
  %v15 = xor i8 %v14, %v13
  %v16 = xor i8 %v15, %v12
  %v17 = xor i8 %v16, %v11
  ret i8 %v17
}

define i32 @f75(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %c, %a
  %v1 = or i32 %v0, %b
  %v2 = mul nuw nsw i32 %c, 0
  %v3 = urem i32 %v2, %v1
  %v4 = xor i32 %v3, -1
  %v5 = xor i32 %v4, -1
  %v6 = xor i32 %v5, %b
  %v7 = sub i32 %v6, %a
  %v8 = mul nuw i32 %a, 0
  %v9 = shl i32 %v8, %v7
  %v10 = sub nsw i32 %v9, 92
  %v11 = add nuw nsw i32 %c, %c
  %v12 = xor i32 %v11, %v10
  ret i32 %v12
}

define i32 @f76(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 40, 4
  %v1 = and i32 %v0, %v0
  %v2 = and i32 %c, %c
  %v3 = ashr exact i32 %v2, %v1
  %v4 = lshr exact i32 %v3, %v2
  %v5 = mul nuw i32 %v4, 16777216
  %v6 = mul i32 93, %v5
  %v7 = ashr i32 %v6, %v1
  %v8 = xor i32 %v7, -1
  %v9 = xor i32 %v8, -1
  %v10 = urem i32 %v9, %v7
  %v11 = srem i32 %v10, %v3
  %v12 = add nuw nsw i32 2147483647, %v11
  %v13 = sdiv i32 %v12, 512
  %v14 = shl i32 %v13, %v0
  %v15 = sdiv i32 %v14, %v1
  %v16 = ashr exact i32 %v5, %v15
  ret i32 %v16
}

define i64 @f77(i64 %a, i64 %b, i64 %c) {
  %v0 = mul nuw nsw i64 %b, 1125899906842624
  %v1 = udiv exact i64 %c, %v0
  %v2 = sdiv i64 %v1, %a
  %v3 = sub i64 %v2, 32
  %v4 = srem i64 %v0, %v3
  %v5 = or i64 %a, -1
  %v6 = srem i64 %v5, %v4
  %v7 = srem i64 %v6, %b
  %v8 = or i64 19, %v7
  %v9 = sdiv exact i64 %v8, %v8
  %v10 = sub nsw i64 %v9, %a
  ret i64 %v10
}

define i8 @f78(i8 %a, i8 %b, i8 %c) {
  %v0 = and i8 %c, 0
  %v1 = mul nsw i8 %v0, %v0
  %v2 = mul nuw i8 %v1, 32
  %v3 = mul i8 %v2, %v2
  %v4 = mul nsw i8 %v3, %a
  %v5 = udiv i8 %v4, %v4
  %v6 = and i8 %b, %b
  %v7 = udiv i8 %v3, 1
  %v8 = udiv i8 %v1, %v7
  %v9 = sdiv exact i8 %v8, -128
  %v10 = or disjoint i8 %c, %c
  %v11 = xor i8 %v10, %v9
  %v12 = xor i8 %v11, %v6
  %v13 = xor i8 %v12, %v5
  ret i8 %v13
}

define i16 @f79(i16 %a, i16 %b, i16 %c) {
  %v0 = udiv exact i16 %c, 1024
  %v1 = udiv i16 %v0, %c
  %v2 = ashr exact i16 %v1, %v0
  %v3 = ashr i16 %v2, 0
  %v4 = sub i16 0, %v3
  %v5 = sub nuw nsw i16 0, %v4
  %v6 = add i16 %v3, 72
  %v7 = add nuw nsw i16 %v6, 27
  %v8 = udiv i16 %v7, %v5
  %v9 = sub i16 %v0, 82
  %v10 = or i16 %v9, %v8
  %v11 = shl nuw nsw i16 %v10, %v2
  %v12 = and i16 %v11, %v8
  %v13 = sub i16 0, %v11
  %v14 = sub nsw i16 0, %v13
  %v15 = udiv exact i16 %v14, %v12
  %v16 = mul i16 %v15, %v12
  ret i16 %v16
}

define i64 @f80(i64 %a, i64 %b, i64 %c) {
  %v0 = urem i64 %c, %b
  %v1 = and i64 %c, %c
  %v2 = xor i64 %a, %a
  %v3 = xor i64 %c, %c
  %v4 = xor i64 %v1, %v3
  %v5 = udiv i64 %a, %b
  %v6 = lshr i64 %c, %c
  %v7 = sub i64 %v6, %v5
  %v8 = sdiv i64 %v4, %v7
  %v9 = and i64 %b, 0
  %v10 = xor i64 %v9, %v8
  %v11 = xor i64 %v10, %v4
  %v12 = xor i64 %v11, %v2
  %v13 = xor i64 %v12, %v1
  %v14 = xor i64 %v13, %v0
  ret i64 %v14
}

define i32 @f81(i32 %a, i32 %b, i32 %c) {
  %v0 = shl nuw i32 %a, %c
  %v1 = xor i32 %a, %v0
  %v2 = mul nsw i32 %v1, %b
  %v3 = sdiv exact i32 %v2, %v1
  %v4 = lshr i32 %v3, %c
  %v5 = sdiv i32 %v4, %a
  %v6 = xor i32 14, %v5
  %v7 = sub nuw nsw i32 %a, %a
  %v8 = sdiv exact i32 %a, 512
  %v9 = xor i32 %v8, %v7
  %v10 = xor i32 %v9, %v6
  ret i32 %v10
}

define i64 @f82(i64 %a, i64 %b, i64 %c) {
  %v0 = and i64 9223372036854775807, %c
  %v1 = xor i64 %v0, -1
  %v2 = xor i64 %v1, -1
  %v3 = mul nuw i64 %c, %v2
  %v4 = add i64 %v3, %c
  %v5 = mul nsw i64 %v4, 2
  %v6 = udiv i64 %v5, %v0
  %v7 = mul nuw i64 %v6, 1
  %v8 = sub nsw i64 %v7, -44
  %v9 = add nsw i64 %v8, %v2
  %v10 = sub nuw nsw i64 %v9, %v3
  %v11 = sub nuw nsw i64 -17, 0
  %v12 = xor i64 %v11, %v10
  ret i64 %v12
}

define i32 @f83(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %c, 65536
  %v1 = add nsw i32 %c, %b
  %v2 = lshr exact i32 %v1, %v1
  %v3 = xor i32 %v2, %v0
  %v4 = add nuw i32 2147483647, 7
  %v5 = udiv exact i32 %b, %v2
  %v6 = mul i32 %v2, %v5
  %v7 = xor i32 %v6, %v4
  %v8 = xor i32 %v7, %v3
  ret i32 %v8
}

define i32 @f84(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr i32 %b, %b
  %v1 = sub nsw i32 %v0, %c
  %v2 = and i32 %v1, %v0
  %v3 = shl nsw i32 21, 6
  %v4 = mul nuw nsw i32 %c, 0
  %v5 = sub nuw nsw i32 %v4, %v3
  %v6 = or disjoint i32 %a, -1
  %v7 = add nsw i32 %v6, 31
  %v8 = add i32 %v7, 82
  %v9 = mul nsw i32 %c, 0
  %v10 = mul nuw i32 %v9, 1
  %v11 = or i32 %v10, 0
  %v12 = xor i32 %v11, %v8
  %v13 = xor i32 %v12, %v5
  %v14 = xor i32 %v13, %v2
  ret i32 %v14
}

define i16 @f85(i16 %a, i16 %b, i16 %c) {
  %v0 = srem i16 52, 4
  %v1 = and i16 -20, %b
  %v2 = xor i16 %v1, %v0
  %v3 = lshr i16 %c, %v2
  %v4 = sdiv exact i16 %v3, 8
  %v5 = sub nuw i16 %v4, %v0
  %v6 = and i16 %v5, %b
  %v7 = udiv i16 %v6, %c
  %v8 = urem i16 %v3, %v7
  %v9 = and i16 %v8, %v7
  %v10 = srem i16 55, 0
  %v11 = lshr exact i16 %v10, %v9
  %v12 = udiv i16 %v11, %v4
  %v13 = udiv i16 %v12, 32
  %v14 = lshr exact i16 %v13, %v2
  ret i16 %v14
}

define i32 @f86(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv exact i32 %c, 64
  %v1 = sdiv i32 %c, %v0
  %v2 = sdiv i32 %v1, 16777216
  %v3 = and i32 %v2, %v1
  %v4 = ashr i32 %v3, %v2
  %v5 = udiv i32 %v4, %v0
  %v6 = shl i32 %v5, %v2
  %v7 = sdiv i32 %v1, %v6
  %v8 = udiv exact i32 %v7, 67108864
  %v9 = or disjoint i32 %v8, %v1
  %v10 = shl nuw nsw i32 %v9, %c
  %v11 = sub nuw i32 %v10, %v9
  %v12 = urem i32 %v11, %v2
  %v13 = add i32 %v12, %b
  %v14 = and i32 %v13, %v4
  %v15 = add nuw nsw i32 %v14, %v6
  ret i32 %v15
}

define i32 @f87(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, %a
  %v1 = or disjoint i32 -6, 2
  %v2 = and i32 %v0, %v1
  %v3 = sdiv i32 %b, %v0
  %v4 = xor i32 %v3, -1
  %v5 = xor i32 %v4, -1
  %v6 = xor i32 %v5, -1
  %v7 = xor i32 %v6, -1
  %v8 = xor i32 %c, %c
  %v9 = xor i32 %v8, %v7
  %v10 = xor i32 %v9, %v2
  %v11 = xor i32 %v10, %v0
  ret i32 %v11
}

define i32 @f88(i32 %a, i32 %b, i32 %c) {
  %v0 = srem i32 %a, %b
  %v1 = and i32 %v0, %b
  %v2 = mul nuw i32 %v1, %b
  %v3 = shl nuw i32 %v2, %v1
  %v4 = or i32 %v3, %v0
  %v5 = sdiv i32 %v4, %v2
  %v6 = xor i32 %v5, -1
  %v7 = xor i32 %v6, -1
  %v8 = urem i32 %v7, 1
  ret i32 %v8
}

define i32 @f89(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw i32 %c, %b
  %v1 = add nuw i32 %c, %c
  %v2 = sub i32 %b, 2147483647
  %v3 = urem i32 %v2, 33554432
  %v4 = urem i32 %v3, %a
  %v5 = sdiv i32 %v4, %v1
  %v6 = mul i32 %v5, %v1
  %v7 = xor i32 %v6, -1
  %v8 = xor i32 %v7, -1
  %v9 = mul nuw nsw i32 %c, 131072
  %v10 = sdiv i32 %c, 32
  %v11 = lshr i32 %v10, %v9
  %v12 = lshr exact i32 %v11, %v8
  %v13 = and i32 %v4, %v5
  %v14 = xor i32 50, %b
  %v15 = xor i32 %v14, %v13
  %v16 = xor i32 %v15, %v12
  %v17 = xor i32 %v16, %v0
  ret i32 %v17
}

define i32 @f90(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 %a, %c
  %v1 = sub i32 %v0, %c
  %v2 = udiv exact i32 %v1, 64
  %v3 = mul nuw nsw i32 %v2, %v1
  %v4 = and i32 35, 0
  %v5 = add nsw i32 %v4, %v3
  %v6 = udiv exact i32 %v5, 1
  %v7 = urem i32 %v6, %c
  %v8 = shl nuw i32 %v7, %v5
  %v9 = and i32 %v8, %v0
  %v10 = lshr exact i32 %v9, %a
  %v11 = udiv i32 %v10, 1
  %v12 = add nuw nsw i32 %v11, %v11
  %v13 = urem i32 78, 6
  %v14 = xor i32 %v13, %v12
  ret i32 %v14
}

define i32 @f91(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %b, %a
  %v1 = urem i32 %v0, %v0
  %v2 = mul nuw i32 %v1, 1
  %v3 = urem i32 %v2, %v2
  %v4 = sdiv i32 %v3, 4
  %v5 = udiv i32 %v4, 16384
  %v6 = sub nuw nsw i32 %v5, 0
  %v7 = urem i32 %v6, %a
  %v8 = srem i32 %v7, %b
  %v9 = sdiv i32 %v8, %v2
  %v10 = and i32 %v9, %v4
  %v11 = add nsw i32 %v10, %v2
  %v12 = sub i32 %v11, -58
  %v13 = mul nuw i32 %v0, %v12
  %v14 = lshr exact i32 %v13, %c
  %v15 = sub nuw i32 %v14, -34
  %v16 = lshr exact i32 %v15, %a
  ret i32 %v16
}

define i32 @f92(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %a, %b
  %v1 = xor i32 %v0, %c
  %v2 = srem i32 62, 2
  %v3 = lshr exact i32 %v2, %c
  %v4 = add nuw nsw i32 %v3, %v1
  %v5 = mul nuw nsw i32 %v4, %v2
  %v6 = urem i32 %v5, %v1
  %v7 = ashr i32 %v6, 0
  %v8 = and i32 %v7, -1
  %v9 = shl nuw i32 %v7, %v8
  %v10 = add nsw i32 %v9, %c
  %v11 = mul nuw i32 %v10, 32768
  %v12 = sdiv i32 %v11, %c
  %v13 = ashr exact i32 %v12, 0
  %v14 = lshr i32 %v13, %v10
  %v15 = sdiv i32 %v14, %b
  %v16 = add nsw i32 %v15, %v2
  %v17 = sdiv i32 %v16, 33554432
  ret i32 %v17
}

define i16 @f93(i16 %a, i16 %b, i16 %c) {
  %v0 = add nuw i16 %c, 53
  %v1 = add i16 %v0, -74
  %v2 = add i16 %v1, %a
  %v3 = ashr exact i16 %v2, %c
  %v4 = shl nsw i16 %v3, %c
  %v5 = lshr exact i16 %v4, %v4
  %v6 = sdiv i16 %v5, %v3
  %v7 = sdiv i16 %v6, %b
  %v8 = sdiv i16 %v7, 256
  %v9 = mul nuw i16 %v8, %v2
  %v10 = or disjoint i16 %v9, %v5
  %v11 = udiv exact i16 %a, 1
  %v12 = urem i16 %v11, %v10
  %v13 = sub nsw i16 %b, %b
  %v14 = lshr i16 %v13, %v12
  %v15 = shl nuw i16 %v6, %v14
  %v16 = urem i16 %v15, 512
  %v17 = lshr i16 %b, %v15
  %v18 = xor i16 %v17, %v16
  ret i16 %v18
}

define i16 @f94(i16 %a, i16 %b, i16 %c) {
  %v0 = lshr i16 %b, %c
  %v1 = shl i16 %v0, %v0
  %v2 = sdiv exact i16 %v1, 16
  %v3 = ashr i16 %v2, %c
  %v4 = add nuw i16 %v3, 29
  %v5 = add nsw i16 %v4, 93
  %v6 = udiv i16 %v5, %v5
  %v7 = udiv exact i16 -53, 5
  %v8 = or i16 %c, %c
  %v9 = mul i16 %a, 0
  %v10 = xor i16 %v9, %v8
  %v11 = xor i16 %v10, %v7
  %v12 = xor i16 %v11, %v6
  ret i16 %v12
}

define i32 @f95(i32 %a, i32 %b, i32 %c) {
  %v0 = add i32 %a, %c
  %v1 = urem i32 %v0, %v0
  %v2 = sub nuw nsw i32 %v1, 71
  %v3 = sub nsw i32 %v1, -47
  %v4 = urem i32 %v3, 1073741824
  %v5 = add i32 -42, %v4
  %v6 = urem i32 %v0, %v5
  %v7 = and i32 %v6, %v2
  %v8 = sdiv i32 %a, 1
  %v9 = sdiv i32 %v8, %v7
  %v10 = add nuw nsw i32 %v9, 32
  %v11 = add nuw nsw i32 %v10, -59
  %v12 = mul nuw i32 %v8, %v11
  %v13 = urem i32 %v12, %c
  %v14 = add nuw i32 %v13, %v8
  %v15 = or i32 %v14, %v2
  %v16 = sub i32 %v13, -73
  %v17 = urem i32 %v16, 16384
  %v18 = mul nsw i32 -1, %v17
  %v19 = xor i32 %v18, %v15
  ret i32 %v19
}

define i32 @f96(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nsw i32 %c, -56
  %v1 = sdiv i32 %v0, 1
  %v2 = urem i32 %v1, %b
  %v3 = or disjoint i32 %v2, %v1
  %v4 = xor i32 %v3, %a
  %v5 = srem i32 %v4, %v1
  %v6 = lshr i32 %v5, %v1
  %v7 = or i32 %a, -1
  %v8 = urem i32 %v7, %v6
  %v9 = srem i32 %v8, %v6
  %v10 = sdiv exact i32 %v9, %v4
  %v11 = ashr i32 %v7, %v8
  %v12 = add nuw i32 %a, %a
  %v13 = and i32 27, %v12
  %v14 = or i32 %a, %a
  %v15 = mul i32 %v14, %v13
  %v16 = xor i32 -52, 5
  %v17 = xor i32 %v16, %v15
  %v18 = xor i32 %v17, %v11
  %v19 = xor i32 %v18, %v10
  ret i32 %v19
}

define i32 @f97(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr exact i32 %a, %a
  %v1 = srem i32 %v0, %c
  %v2 = xor i32 %v1, %c
  %v3 = mul nuw nsw i32 50, 6
  %v4 = xor i32 %v3, %a
  %v5 = add nuw i32 %v4, 2147483647
  %v6 = add i32 %v5, 28
  %v7 = sub i32 %v6, %v2
  %v8 = urem i32 %v7, %a
  %v9 = sub nuw i32 0, %v8
  %v10 = sub i32 0, %v9
  %v11 = urem i32 %b, %v10
  %v12 = mul nsw i32 %v11, %v2
  %v13 = and i32 %v12, %v11
  %v14 = add nsw i32 %a, %a
  %v15 = xor i32 %v14, %v13
  ret i32 %v15
}

define i64 @f98(i64 %a, i64 %b, i64 %c) {
  %v0 = and i64 %c, %b
  %v1 = mul nuw i64 -92, %c
  %v2 = or i64 %v1, %v1
  %v3 = sdiv i64 %v2, %v0
  %v4 = lshr i64 %v3, %v0
  %v5 = add i64 %a, %a
  %v6 = and i64 -67, %v3
  %v7 = sdiv i64 %v3, 134217728
  %v8 = sdiv exact i64 %v7, 1
  %v9 = or i64 %v6, %v7
  %v10 = mul i64 %v9, %v8
  %v11 = urem i64 %v10, 512
  %v12 = mul nuw nsw i64 %v11, %v7
  %v13 = and i64 %a, 0
  %v14 = xor i64 %v13, %v12
  %v15 = xor i64 %v14, %v6
  %v16 = xor i64 %v15, %v5
  %v17 = xor i64 %v16, %v4
  ret i64 %v17
}

define i32 @f99(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %a, %b
  %v1 = sub i32 %c, -15
  %v2 = ashr exact i32 %v1, %v0
  %v3 = mul nuw nsw i32 %v2, %v2
  %v4 = add nuw i32 %a, -24
  %v5 = add i32 %v4, -12
  %v6 = and i32 %b, 0
  %v7 = lshr i32 %v6, %c
  %v8 = ashr exact i32 %c, %v7
  %v9 = sub nuw nsw i32 %v7, %v3
  %v10 = add i32 %b, %b
  %v11 = mul i32 %v10, %v9
  %v12 = ashr i32 %v11, %v8
  %v13 = sdiv i32 %v11, %v12
  %v14 = lshr exact i32 %v13, %c
  %v15 = xor i32 %v14, -1
  %v16 = xor i32 %v15, -1
  %v17 = add nsw i32 %v16, %v5
  %v18 = lshr i32 %v17, %v8
  %v19 = xor i32 %v18, %v3
  ret i32 %v19
}

define i32 @f100(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %b, %c
  %v1 = sub nsw i32 %v0, %v0
  %v2 = sdiv exact i32 %v1, %v1
  %v3 = sdiv i32 %v2, 128
  %v4 = lshr exact i32 %v3, %b
  %v5 = mul nuw i32 %b, 2
  %v6 = mul nuw i32 %v5, 1
  %v7 = sub i32 %v6, %v4
  %v8 = xor i32 %c, %c
  %v9 = and i32 %v8, %v7
  %v10 = add i32 %v9, -88
  %v11 = add i32 %v10, -2147483648
  %v12 = xor i32 %v11, %v9
  ret i32 %v12
}

define i32 @f101(i32 %a, i32 %b, i32 %c) {
  %v0 = shl nuw nsw i32 %a, %c
  %v1 = lshr i32 %v0, %c
  %v2 = shl i32 %v1, %v0
  %v3 = or i32 %c, %c
  %v4 = sub nuw i32 0, %v3
  %v5 = sub nuw nsw i32 0, %v4
  %v6 = urem i32 %v5, %v2
  %v7 = or i32 %b, -1
  %v8 = or i32 %v7, %v0
  %v9 = sdiv i32 %v8, 33554432
  %v10 = sub nsw i32 %v9, 46
  %v11 = shl nuw nsw i32 %v10, %v6
  %v12 = xor i32 %v11, -1
  %v13 = xor i32 %v12, -1
  %v14 = udiv i32 %v13, %v3
  %v15 = udiv i32 %v6, %v14
  ret i32 %v15
}

define i32 @f102(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 21, %b
  %v1 = srem i32 %v0, %a
  %v2 = urem i32 %v1, %b
  %v3 = add i32 %v2, %v2
  %v4 = lshr i32 %v3, %a
  %v5 = and i32 %a, 0
  %v6 = xor i32 %v2, %v5
  %v7 = mul nuw i32 2147483647, %v6
  %v8 = xor i32 %v7, %v4
  ret i32 %v8
}

define i64 @f103(i64 %a, i64 %b, i64 %c) {
  %v0 = sub i64 %a, 11
  %v1 = sdiv i64 %v0, %v0
  %v2 = sdiv i64 %v0, 65536
  %v3 = sdiv i64 %v2, 2199023255552
  %v4 = mul nsw i64 %a, 0
  %v5 = or i64 %a, %a
  %v6 = xor i64 %v5, -1
  %v7 = xor i64 %v6, -1
  %v8 = or disjoint i64 %v7, 0
  %v9 = urem i64 %v8, %v4
  %v10 = add nuw i64 -28, 5
  %v11 = urem i64 %v10, %v9
  %v12 = add i64 %b, %b
  %v13 = mul i64 %v12, %v11
  %v14 = srem i64 %v13, %v2
  %v15 = xor i64 %v14, %v3
  %v16 = xor i64 %v15, %v1
  ret i64 %v16
}

define i32 @f104(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw i32 %b, %b
  %v1 = ashr exact i32 %v0, %v0
  %v2 = xor i32 %v1, %v1
  %v3 = add nuw i32 %v2, %b
  %v4 = or i32 %v3, %v2
  %v5 = srem i32 %v4, %v2
  %v6 = xor i32 %v5, %v5
  %v7 = xor i32 %v6, %c
  %v8 = udiv i32 %v7, %v6
  %v9 = urem i32 %v8, %v5
  %v10 = sub i32 0, %v9
  %v11 = sub nuw i32 0, %v10
  %v12 = sdiv exact i32 -18, 5
  %v13 = add nsw i32 %c, %c
  %v14 = shl nuw i32 %v13, %v12
  %v15 = and i32 %v14, %v11
  %v16 = add nsw i32 61, %v15
  %v17 = add i32 %v16, %b
  %v18 = ashr i32 %v17, %v1
  %v19 = udiv i32 %v18, 268435456
  %v20 = xor i32 %v19, %v18
  ret i32 %v20
}

define i32 @f105(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr i32 %c, %a
  %v1 = add nsw i32 %v0, 0
  %v2 = xor i32 %a, -1
  %v3 = xor i32 %v2, -1
  %v4 = mul nuw nsw i32 %v3, %v1
  %v5 = add nsw i32 %v4, 36
  %v6 = add nsw i32 %v5, -37
  %v7 = add nuw nsw i32 %v6, %a
  %v8 = mul nsw i32 %v7, %a
  ret i32 %v8
}

define i8 @f106(i8 %a, i8 %b, i8 %c) {
  %v0 = ashr i8 %b, %c
  %v1 = mul nuw nsw i8 %v0, -128
  %v2 = add nuw nsw i8 %v1, %b
  %v3 = and i8 %v2, %c
  %v4 = add nsw i8 %v3, %b
  %v5 = udiv i8 %v4, %a
  %v6 = urem i8 %v5, %v3
  %v7 = srem i8 %v6, %c
  %v8 = ashr exact i8 %v7, %c
  %v9 = srem i8 %v8, %v0
  %v10 = or i8 %v9, %v3
  %v11 = add i8 56, 4
  %v12 = xor i8 %v11, %v10
  ret i8 %v12
}

define i32 @f107(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr i32 %c, %a
  %v1 = add i32 %v0, %c
  %v2 = mul i32 %v1, %v0
  %v3 = udiv i32 %v2, 67108864
  %v4 = add nuw i32 %a, %a
  %v5 = xor i32 %v4, -1
  %v6 = xor i32 %v5, -1
  %v7 = shl nuw i32 %v6, %v3
  %v8 = sub nuw i32 %v3, -35
  %v9 = urem i32 %v8, 512
  %v10 = urem i32 93, 2
  %v11 = shl i32 %v10, %v9
  %v12 = udiv i32 %v11, 134217728
  %v13 = udiv i32 %a, 16384
  %v14 = srem i32 %v13, %v8
  %v15 = xor i32 %v14, -1
  %v16 = xor i32 %v15, -1
  %v17 = xor i32 %v16, %v12
  %v18 = xor i32 %v17, %v7
  ret i32 %v18
}

define i64 @f108(i64 %a, i64 %b, i64 %c) {
  %v0 = shl nuw i64 %a, %a
  %v1 = sdiv i64 %v0, %a
  %v2 = urem i64 -57, 2
  %v3 = shl i64 %v2, %v2
  %v4 = shl i64 %v3, %v0
  %v5 = shl nuw nsw i64 %v4, %v1
  %v6 = add nsw i64 %v5, %v0
  %v7 = sub i64 %a, %v6
  %v8 = add i64 %v7, %v0
  %v9 = xor i64 -46, %v8
  %v10 = sub nuw i64 0, %v9
  %v11 = sub i64 0, %v10
  %v12 = sdiv i64 %v11, %v8
  %v13 = add nuw i64 %v12, -79
  %v14 = add i64 %v13, 63
  ret i64 %v14
}

define i16 @f109(i16 %a, i16 %b, i16 %c) {
  %v0 = and i16 %c, %c
  %v1 = urem i16 %v0, %b
  %v2 = sdiv exact i16 %v1, %v0
  %v3 = sdiv exact i16 %v2, -32768
  %v4 = or i16 %v3, %v1
  %v5 = mul nuw nsw i16 48, 6
  %v6 = udiv i16 %v5, %v4
  %v7 = and i16 %v6, %v3
  %v8 = urem i16 %v7, 64
  %v9 = shl nuw nsw i16 %v8, 0
  %v10 = lshr i16 %v9, %v6
  %v11 = sdiv i16 %v10, 512
  %v12 = urem i16 %v11, %v3
  %v13 = xor i16 %v9, -1
  %v14 = xor i16 %v13, -1
  %v15 = xor i16 %v14, %v12
  ret i16 %v15
}

define i8 @f110(i8 %a, i8 %b, i8 %c) {
  %v0 = udiv i8 %b, %c
  %v1 = mul nsw i8 %v0, %v0
  %v2 = and i8 %v1, %v1
  %v3 = sub i8 %v0, -69
  %v4 = urem i8 %v3, %v2
  %v5 = sdiv i8 %v2, 1
  %v6 = or i8 %v5, %v4
  %v7 = add i8 %v6, %c
  %v8 = add i8 %v7, 0
  %v9 = or i8 %v8, %v5
  %v10 = add nsw i8 -99, 3
  %v11 = sub nuw nsw i8 %v10, %v5
  %v12 = sub i8 %v11, 0
  %v13 = mul i8 %v4, 16
  %v14 = mul nsw i8 %c, 0
  %v15 = ashr i8 %v0, %v2
  %v16 = xor i8 %v15, %v14
  %v17 = xor i8 %v16, %v13
  %v18 = xor i8 %v17, %v12
  %v19 = xor i8 %v18, %v9
  ret i8 %v19
}

define i16 @f111(i16 %a, i16 %b, i16 %c) {
  %v0 = add nsw i16 %c, 86
  %v1 = add i16 %v0, 4
  %v2 = udiv i16 %v1, %v1
  %v3 = mul nuw i16 %a, 0
  %v4 = srem i16 %c, %v3
  %v5 = ashr i16 %v4, %v2
  %v6 = sdiv i16 %v5, %v5
  %v7 = xor i16 %v4, %v6
  %v8 = and i16 %v7, %v7
  %v9 = add nsw i16 %v8, 62
  %v10 = add nuw i16 %v9, 49
  %v11 = add nuw i16 %v6, %b
  %v12 = xor i16 %v11, %v10
  ret i16 %v12
}

define i32 @f112(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %a, %c
  %v1 = udiv exact i32 %v0, %a
  %v2 = and i32 %v1, %v1
  %v3 = urem i32 %v2, %b
  %v4 = lshr i32 %v3, %c
  %v5 = sdiv exact i32 %v4, 32
  %v6 = shl i32 %v5, %a
  %v7 = and i32 %b, %b
  %v8 = shl nuw i32 %v7, %v6
  %v9 = sdiv exact i32 %v8, %b
  %v10 = udiv exact i32 %v9, 131072
  %v11 = xor i32 %v10, -1
  %v12 = xor i32 %v11, -1
  %v13 = urem i32 %v12, %v0
  %v14 = add i32 %v0, -37
  %v15 = add nuw i32 %v14, -53
  %v16 = xor i32 %v15, %v13
  ret i32 %v16
}

define i32 @f113(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr i32 %c, %c
  %v1 = mul nsw i32 %a, 256
  %v2 = sdiv exact i32 %v1, %v0
  %v3 = sub nuw nsw i32 0, %v2
  %v4 = sub nuw i32 0, %v3
  %v5 = shl nuw nsw i32 %v0, %v1
  %v6 = udiv i32 %v4, %v5
  %v7 = udiv i32 %v6, %v5
  %v8 = sub i32 %v7, %v0
  %v9 = xor i32 %v8, %v0
  %v10 = sdiv exact i32 %v9, 1073741824
  %v11 = urem i32 %v10, %v4
  %v12 = sdiv i32 %v11, 1
  %v13 = and i32 %v12, %v10
  %v14 = shl nuw nsw i32 %v13, %c
  ret i32 %v14
}

define i32 @f114(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %c, %b
  %v1 = add nsw i32 %v0, 11
  %v2 = add i32 %v1, 91
  %v3 = udiv exact i32 %v2, %v2
  %v4 = ashr exact i32 %v3, %v3
  %v5 = sdiv exact i32 %v3, 8
  %v6 = sdiv exact i32 %v5, 16
  %v7 = shl nuw i32 %v4, %v6
  %v8 = sub nuw i32 %c, %c
  %v9 = add i32 %v8, %v7
  %v10 = udiv i32 %v9, 256
  %v11 = xor i32 %v10, %v5
  %v12 = shl nuw nsw i32 %v11, %v4
  %v13 = lshr exact i32 %v12, %v2
  %v14 = lshr exact i32 %v13, %v2
  %v15 = urem i32 %v14, %v3
  %v16 = add nuw nsw i32 %v15, %v2
  %v17 = sub i32 %v16, %v15
  %v18 = sub nuw i32 %v17, -76
  %v19 = udiv exact i32 %v18, %v5
  ret i32 %v19
}

define i64 @f115(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv exact i64 %a, 131072
  %v1 = and i64 %v0, %v0
  %v2 = urem i64 %v1, %a
  %v3 = sub nuw i64 %v2, -1
  %v4 = or i64 %v3, 0
  %v5 = srem i64 %v4, %c
  %v6 = sub nuw i64 %v5, -9223372036854775808
  %v7 = add nsw i64 %v6, 33
  %v8 = add nuw nsw i64 %v7, -9223372036854775808
  %v9 = and i64 %v8, %b
  %v10 = add i64 %v6, %v9
  %v11 = srem i64 %v10, %v8
  %v12 = sdiv i64 %v11, %v5
  %v13 = shl nsw i64 %v12, %v2
  ret i64 %v13
}

define i32 @f116(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %c, -2147483648
  %v1 = mul i32 %v0, %v0
  %v2 = lshr exact i32 %v1, %v1
  %v3 = srem i32 %v2, %v0
  %v4 = sdiv exact i32 %v3, %v0
  %v5 = udiv i32 %v4, %v2
  %v6 = or disjoint i32 %v5, %v0
  %v7 = mul nuw i32 %c, 0
  %v8 = udiv i32 %v7, %v6
  %v9 = add nuw nsw i32 %v8, %v1
  %v10 = add nuw i32 %v9, 38
  %v11 = add i32 %v10, -27
  ret i32 %v11
}

define i32 @f117(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %b, %b
  %v1 = ashr exact i32 %v0, %v0
  %v2 = sdiv i32 %v1, -2147483648
  %v3 = sub i32 %v2, 14
  %v4 = xor i32 %v3, %c
  %v5 = sub i32 %a, %a
  %v6 = xor i32 %c, -1
  %v7 = xor i32 %v6, -1
  %v8 = srem i32 %v7, %v5
  %v9 = mul nsw i32 %a, 1
  %v10 = udiv i32 %v9, %v8
  %v11 = sub i32 0, %v0
  %v12 = sub nsw i32 0, %v11
  %v13 = xor i32 %v12, %v4
  %v14 = urem i32 %v13, %v10
  %v15 = xor i32 %v14, %v4
  %v16 = sdiv i32 %v15, %v15
  %v17 = ashr exact i32 %v16, %v1
  %v18 = shl nsw i32 %v17, %v15
  ret i32 %v18
}

define i32 @f118(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, -1
  %v1 = xor i32 %v0, -1
  %v2 = urem i32 %b, 1073741824
  %v3 = mul i32 %v2, %v1
  %v4 = srem i32 36, 3
  %v5 = sdiv i32 %v4, %c
  %v6 = udiv i32 %v5, %v3
  %v7 = mul nuw i32 8, %v6
  %v8 = xor i32 98, 3
  %v9 = xor i32 %v8, %v7
  %v10 = xor i32 %v9, %v6
  ret i32 %v10
}

define i32 @f119(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 %a, -1
  %v1 = udiv i32 %a, %v0
  %v2 = sub i32 %b, %v1
  %v3 = and i32 %v2, %v2
  %v4 = sub nsw i32 %v2, -15
  %v5 = sdiv exact i32 %v4, %a
  %v6 = mul nuw i32 %v5, 1
  %v7 = ashr i32 %v6, %v3
  %v8 = sdiv exact i32 %v7, 67108864
  ret i32 %v8
}

define i16 @f120(i16 %a, i16 %b, i16 %c) {
  %v0 = udiv exact i16 %a, %a
  %v1 = sdiv i16 %v0, %v0
  %v2 = shl nuw i16 %c, %v1
  %v3 = xor i16 %a, %a
  %v4 = sdiv i16 %v3, %v2
  %v5 = sub nuw i16 %v4, -8
  %v6 = udiv i16 %v5, 16384
  %v7 = add nsw i16 %v6, %v5
  %v8 = shl nsw i16 %v7, %c
  %v9 = srem i16 %v8, %v2
  %v10 = sub nsw i16 %v9, -82
  %v11 = sdiv i16 %v10, 16384
  %v12 = add i16 -35, 4
  %v13 = add nuw nsw i16 %v12, %v0
  %v14 = urem i16 %v6, %v13
  %v15 = lshr i16 %v8, %v14
  %v16 = sub nsw i16 %b, %b
  %v17 = xor i16 %v16, %v15
  %v18 = xor i16 %v17, %v11
  ret i16 %v18
}

define i64 @f121(i64 %a, i64 %b, i64 %c) {
  %v0 = add i64 %c, -86
  %v1 = add i64 %v0, -54
  %v2 = xor i64 %c, %c
  %v3 = add nsw i64 %v1, %v2
  %v4 = mul i64 14, %v3
  %v5 = lshr i64 %v4, %v1
  %v6 = sub nuw i64 0, %v5
  %v7 = sub i64 0, %v6
  %v8 = ashr i64 %v7, %b
  %v9 = mul i64 %v8, %v2
  %v10 = sub i64 %v9, %b
  %v11 = sdiv i64 %v10, 4398046511104
  %v12 = mul nuw i64 %v11, %v5
  %v13 = or i64 %v12, %v4
  %v14 = and i64 %v13, %v13
  %v15 = add nuw nsw i64 %c, %c
  %v16 = udiv exact i64 %v1, %v15
  %v17 = and i64 %v16, %v14
  %v18 = sdiv exact i64 %v17, %v16
  ret i64 %v18
}

define i32 @f122(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr i32 %a, %a
  %v1 = ashr exact i32 %v0, %v0
  %v2 = lshr i32 %v1, %b
  %v3 = ashr exact i32 %v2, %c
  %v4 = sub nuw nsw i32 %v3, -45
  %v5 = xor i32 %v4, %v0
  %v6 = xor i32 %v0, %v0
  %v7 = lshr i32 %v6, %v1
  %v8 = add nuw nsw i32 %v7, %v5
  %v9 = sdiv i32 %v8, 4
  %v10 = add i32 %v9, 2147483647
  %v11 = add nuw i32 %v10, 13
  %v12 = sub i32 %v7, 8
  %v13 = sdiv i32 %v12, 512
  %v14 = add i32 %v13, %v11
  %v15 = sdiv i32 %v14, 16384
  %v16 = udiv i32 %v15, %v1
  %v17 = and i32 %v16, %v8
  ret i32 %v17
}

define i64 @f123(i64 %a, i64 %b, i64 %c) {
  %v0 = ashr i64 %a, %c
  %v1 = udiv i64 %a, %v0
  %v2 = udiv exact i64 %v1, %b
  %v3 = sub nuw nsw i64 %v2, 72
  %v4 = lshr i64 %v3, %v2
  %v5 = add i64 %v2, 15
  %v6 = add i64 %v5, -6
  %v7 = shl nuw nsw i64 %v1, %v6
  %v8 = mul nsw i64 86, %v7
  %v9 = and i64 %v8, %v4
  %v10 = srem i64 %v9, %v4
  %v11 = urem i64 %v10, 1
  %v12 = sdiv i64 %v11, 18014398509481984
  %v13 = udiv i64 %v6, 576460752303423488
  %v14 = xor i64 %v13, %v12
  %v15 = xor i64 %v14, %v11
  ret i64 %v15
}

define i64 @f124(i64 %a, i64 %b, i64 %c) {
  %v0 = xor i64 %a, %a
  %v1 = or i64 %v0, %v0
  %v2 = sub nsw i64 %v0, %v1
  %v3 = lshr exact i64 %v1, %v2
  %v4 = add nuw i64 %v3, %v3
  %v5 = or i64 %v4, %v3
  %v6 = and i64 %v5, %v4
  %v7 = lshr i64 %v6, %v3
  %v8 = add nuw i64 %v7, %v6
  %v9 = add nsw i64 %v8, -53
  %v10 = add nuw i64 %v9, -28
  %v11 = sub nsw i64 %v10, %v6
  ret i64 %v11
}

define i64 @f125(i64 %a, i64 %b, i64 %c) {
  %v0 = xor i64 %b, %a
  %v1 = and i64 %v0, %a
  %v2 = add nuw nsw i64 %v1, %v0
  %v3 = xor i64 -77, %v2
  %v4 = add i64 39, %v1
  %v5 = ashr i64 %v4, %v4
  %v6 = srem i64 %v5, %v3
  %v7 = and i64 %v6, %v2
  %v8 = and i64 %v7, %v7
  %v9 = mul nsw i64 %v8, %c
  %v10 = mul i64 %v9, 1
  %v11 = mul i64 %v10, %v2
  %v12 = sub i64 %v11, %v3
  %v13 = sdiv i64 %v12, %v0
  ret i64 %v13
}

define i64 @f126(i64 %a, i64 %b, i64 %c) {
  %v0 = add i64 %a, %a
  %v1 = urem i64 %v0, %a
  %v2 = mul i64 %a, 0
  %v3 = sub i64 %v2, -87
  %v4 = shl i64 %v3, %v2
  %v5 = sub i64 %v4, %v4
  %v6 = ashr i64 %v5, %v1
  %v7 = or i64 %c, %c
  %v8 = sub nuw i64 %v7, -43
  %v9 = or i64 %v8, %a
  %v10 = sdiv i64 %v0, %v9
  %v11 = xor i64 %v10, %v6
  ret i64 %v11
}

define i32 @f127(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 -1, %b
  %v1 = shl i32 %v0, %a
  %v2 = and i32 %v1, %a
  %v3 = sdiv exact i32 %v2, 16384
  %v4 = srem i32 %v3, %v3
  %v5 = add nuw nsw i32 %v4, %a
  %v6 = mul nuw nsw i32 %v5, 4096
  %v7 = urem i32 %c, %v6
  %v8 = srem i32 %v7, %a
  %v9 = xor i32 %v6, %v5
  %v10 = shl i32 %v9, %v8
  %v11 = mul nsw i32 %v10, 131072
  %v12 = udiv i32 %v11, %v3
  %v13 = urem i32 %v12, %v4
  %v14 = urem i32 %v11, %v13
  %v15 = sub nsw i32 %v14, %v0
  ret i32 %v15
}

define i32 @f128(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv exact i32 %b, %b
  %v1 = udiv exact i32 42, 1
  %v2 = xor i32 %b, -1
  %v3 = xor i32 %v2, -1
  %v4 = or disjoint i32 %v3, %v1
  %v5 = and i32 %v4, %c
  %v6 = lshr i32 %v5, %v0
  %v7 = or i32 %b, -1
  %v8 = xor i32 %c, %v7
  %v9 = urem i32 %v8, %v6
  %v10 = or i32 %b, %b
  %v11 = shl i32 %v10, %v9
  %v12 = srem i32 %v10, %v11
  ret i32 %v12
}

define i8 @f129(i8 %a, i8 %b, i8 %c) {
  %v0 = ashr i8 %b, %a
  %v1 = and i8 %v0, %c
  %v2 = urem i8 %a, %v1
  %v3 = add i8 %v2, -16
  %v4 = add nsw i8 %v3, 84
  %v5 = sdiv i8 %v4, 4
  %v6 = or i8 %v5, %v4
  %v7 = mul nsw i8 %v6, %v5
  %v8 = add nsw i8 %v7, %a
  %v9 = sub i8 36, 6
  %v10 = xor i8 %v9, %v8
  ret i8 %v10
}

define i32 @f130(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr exact i32 %a, %c
  %v1 = ashr exact i32 %v0, %v0
  %v2 = add nsw i32 %v1, %b
  %v3 = sdiv i32 %v2, 536870912
  %v4 = or i32 %c, %c
  %v5 = xor i32 %v4, %v4
  %v6 = sdiv exact i32 %v5, 1024
  %v7 = add nuw nsw i32 %b, %b
  %v8 = ashr exact i32 %v7, %v6
  %v9 = udiv i32 %v8, -2147483648
  %v10 = xor i32 %v9, %v3
  %v11 = xor i32 %v10, %v1
  ret i32 %v11
}

define i32 @f131(i32 %a, i32 %b, i32 %c) {
  %v0 = add i32 %a, %a
  %v1 = add nuw nsw i32 %v0, -83
  %v2 = add nsw i32 %v1, 26
  %v3 = sub nuw i32 %v2, %b
  %v4 = sub i32 %v2, -9
  %v5 = xor i32 %a, %a
  %v6 = mul nsw i32 %v5, %v4
  %v7 = sub i32 0, %v6
  %v8 = sub i32 0, %v7
  %v9 = udiv i32 %v8, %v2
  %v10 = add nsw i32 %v8, %v9
  %v11 = or i32 %v10, %v3
  %v12 = shl nuw i32 %v11, %v5
  %v13 = urem i32 %v5, %v10
  %v14 = xor i32 %v13, %v12
  ret i32 %v14
}

define i32 @f132(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %a, %a
  %v1 = udiv i32 %v0, %b
  %v2 = sub i32 %c, 33
  %v3 = srem i32 %v2, %v1
  %v4 = udiv exact i32 %v3, %a
  %v5 = sub i32 %v3, %v4
  %v6 = and i32 %v5, %c
  %v7 = or disjoint i32 %v3, %v2
  %v8 = xor i32 %v7, 0
  %v9 = shl nuw i32 %v8, %v8
  %v10 = xor i32 %v9, %v6
  %v11 = xor i32 %v10, %v3
  %v12 = xor i32 %v11, %v1
  ret i32 %v12
}

define i32 @f133(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv exact i32 %a, %c
  %v1 = shl nsw i32 %v0, %b
  %v2 = urem i32 %v1, %b
  %v3 = sdiv exact i32 %v2, %c
  %v4 = sub i32 %v3, %b
  %v5 = udiv i32 %v4, 32
  %v6 = add nuw i32 %v5, %v5
  %v7 = or i32 %v6, %v5
  %v8 = sub nuw i32 %v7, %a
  %v9 = udiv i32 %v8, %v2
  %v10 = xor i32 %v2, -1
  %v11 = xor i32 %v10, -1
  %v12 = ashr i32 %v11, %v9
  %v13 = udiv exact i32 %v12, %v7
  %v14 = srem i32 %v13, %v1
  %v15 = ashr i32 %v4, %v14
  %v16 = mul nsw i32 %v15, %b
  %v17 = sdiv i32 %v12, %v16
  ret i32 %v17
}

define i8 @f134(i8 %a, i8 %b, i8 %c) {
  %v0 = xor i8 %b, %b
  %v1 = and i8 %v0, %b
  %v2 = xor i8 -7, 2
  %v3 = mul i8 %b, 0
  %v4 = and i8 %v3, %v1
  %v5 = urem i8 %v4, %v2
  %v6 = mul i8 %v1, %v5
  %v7 = or i8 %v6, %v4
  %v8 = sub nsw i8 0, %v7
  %v9 = sub nsw i8 0, %v8
  %v10 = and i8 %c, 0
  %v11 = urem i8 %v10, %v9
  %v12 = shl nsw i8 %v4, %v11
  %v13 = xor i8 %v12, %v11
  %v14 = xor i8 %v13, %v7
  %v15 = xor i8 %v14, %v2
  %v16 = xor i8 %v15, %v1
  ret i8 %v16
}

define i8 @f135(i8 %a, i8 %b, i8 %c) {
  %v0 = urem i8 %c, %b
  %v1 = mul nsw i8 %c, 0
  %v2 = udiv exact i8 %v1, %v0
  %v3 = add i8 %v2, %c
  %v4 = sdiv i8 14, 1
  %v5 = sdiv exact i8 %v4, 1
  %v6 = sdiv i8 %v5, 4
  %v7 = lshr exact i8 %v6, %v3
  %v8 = xor i8 %v7, %v2
  %v9 = sub nuw i8 %v6, %v2
  %v10 = mul i8 %v9, %v8
  %v11 = sub nuw i8 %v10, %v5
  %v12 = add nuw nsw i8 %v11, -20
  %v13 = add nuw i8 %v12, -42
  %v14 = sdiv i8 %v13, -128
  ret i8 %v14
}

define i32 @f136(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv i32 %c, %a
  %v1 = sub i32 %v0, 80
  %v2 = srem i32 %b, %v1
  %v3 = xor i32 %v2, %a
  %v4 = lshr exact i32 10, 6
  %v5 = add nuw nsw i32 %c, %c
  %v6 = udiv i32 %v3, %v5
  %v7 = and i32 %v6, %c
  %v8 = udiv i32 %v7, %v4
  %v9 = or i32 -52, %a
  %v10 = add i32 %v8, %v9
  %v11 = add nsw i32 %b, %b
  %v12 = ashr exact i32 %v11, %v10
  %v13 = xor i32 %a, %a
  %v14 = mul nuw nsw i32 %v13, %v12
  %v15 = xor i32 %v14, %v8
  %v16 = lshr i32 %v15, %v3
  %v17 = sub nuw nsw i32 %v16, %v3
  %v18 = sub nuw i32 %v17, %v3
  %v19 = and i32 -69, %v18
  ret i32 %v19
}

define i64 @f137(i64 %a, i64 %b, i64 %c) {
  %v0 = mul nuw i64 %b, %a
  %v1 = xor i64 %v0, %a
  %v2 = srem i64 %a, %v1
  %v3 = add i64 %v2, 65
  %v4 = add nuw nsw i64 %v3, 0
  %v5 = xor i64 %v4, %a
  %v6 = sdiv exact i64 %c, %v5
  %v7 = xor i64 -68, %v6
  %v8 = urem i64 %v7, 1099511627776
  %v9 = srem i64 %v8, %v5
  %v10 = lshr i64 %b, %v9
  ret i64 %v10
}

define i64 @f138(i64 %a, i64 %b, i64 %c) {
  %v0 = mul nuw i64 %a, %b
  %v1 = mul nuw nsw i64 %b, %v0
  %v2 = sdiv i64 %v1, 4503599627370496
  %v3 = urem i64 %v2, 1
  %v4 = sub nuw i64 0, %v3
  %v5 = sub nsw i64 0, %v4
  %v6 = or i64 %v2, %v5
  %v7 = and i64 %b, %b
  %v8 = sdiv i64 %v7, %v6
  %v9 = mul nuw i64 %v8, 576460752303423488
  %v10 = mul nuw nsw i64 %a, 0
  %v11 = urem i64 %b, %v10
  %v12 = add nsw i64 %a, %a
  %v13 = xor i64 %v12, %v11
  %v14 = xor i64 %v13, %v9
  ret i64 %v14
}

define i64 @f139(i64 %a, i64 %b, i64 %c) {
  %v0 = ashr i64 -66, 1
  %v1 = and i64 -73, %v0
  %v2 = mul i64 %v1, %v1
  %v3 = udiv i64 %v2, %b
  %v4 = sdiv i64 %v1, %v3
  %v5 = lshr i64 %v4, %v2
  %v6 = shl nsw i64 %v5, %c
  %v7 = mul i64 %v6, %c
  %v8 = sub nuw i64 %v5, %v7
  %v9 = lshr i64 %v8, %v2
  %v10 = lshr i64 %v9, %v7
  %v11 = sdiv i64 %v10, 32
  ret i64 %v11
}

define i32 @f140(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 -2147483648, %a
  %v1 = lshr i32 %v0, %c
  %v2 = xor i32 %v0, %v1
  %v3 = and i32 %v2, %v2
  %v4 = urem i32 %a, %v3
  %v5 = mul i32 %v4, 32768
  %v6 = srem i32 %v5, %c
  %v7 = urem i32 %v6, 65536
  %v8 = shl nuw nsw i32 %v7, %v6
  %v9 = sdiv i32 %v8, 256
  %v10 = mul nuw i32 %v9, 128
  %v11 = sub nuw nsw i32 %v10, -15
  %v12 = lshr i32 %v11, %v10
  %v13 = and i32 %v9, %v12
  %v14 = sub nsw i32 %v13, %b
  ret i32 %v14
}

define i16 @f141(i16 %a, i16 %b, i16 %c) {
  %v0 = mul nuw nsw i16 %a, %c
  %v1 = add i16 %v0, %c
  %v2 = srem i16 %c, %v1
  %v3 = mul nsw i16 57, %v2
  %v4 = and i16 %a, %v3
  %v5 = or i16 %c, -1
  %v6 = shl nuw i16 %v4, %v5
  %v7 = lshr exact i16 %v6, %v4
  %v8 = and i16 %a, 0
  %v9 = xor i16 %v8, %v7
  ret i16 %v9
}

define i32 @f142(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %b, 1
  %v1 = sdiv i32 %v0, %a
  %v2 = sdiv i32 %v1, %v1
  %v3 = udiv i32 %b, 2048
  %v4 = udiv i32 %v3, 33554432
  %v5 = xor i32 %v4, -1
  %v6 = xor i32 %v5, -1
  %v7 = udiv exact i32 %v6, %v2
  %v8 = srem i32 %v7, %v1
  %v9 = mul nuw i32 %v8, %v8
  ret i32 %v9
}

define i16 @f143(i16 %a, i16 %b, i16 %c) {
  %v0 = mul i16 %b, %b
  %v1 = ashr i16 %v0, %a
  %v2 = and i16 %b, %b
  %v3 = sub nuw i16 %v2, -91
  %v4 = ashr exact i16 %v3, %v1
  %v5 = add nuw i16 %a, %a
  %v6 = sub i16 %a, %a
  %v7 = and i16 %v6, %v5
  %v8 = or i16 %c, %c
  %v9 = mul nuw nsw i16 %v8, %v7
  %v10 = mul nuw nsw i16 %v9, %v4
  %v11 = or disjoint i16 %v10, %v3
  %v12 = or i16 47, %v6
  %v13 = xor i16 %v6, %v12
  %v14 = sdiv i16 -85, 2
  %v15 = sub nuw i16 %v14, -18
  %v16 = or disjoint i16 %v15, %c
  %v17 = add nsw i16 %c, %v16
  %v18 = xor i16 %v17, %v13
  %v19 = xor i16 %v18, %v11
  ret i16 %v19
}

define i64 @f144(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv i64 %c, 140737488355328
  %v1 = sub nuw i64 0, %v0
  %v2 = sub nuw nsw i64 0, %v1
  %v3 = xor i64 58, %v2
  %v4 = mul i64 %v3, %b
  %v5 = udiv i64 %v3, 34359738368
  %v6 = srem i64 %v5, %v4
  %v7 = sdiv i64 %v6, %b
  %v8 = or i64 %v7, %c
  %v9 = ashr exact i64 %v5, %v3
  %v10 = add i64 %c, %c
  %v11 = add nsw i64 %v10, %v9
  %v12 = shl nsw i64 %v11, %v8
  %v13 = udiv exact i64 %v12, 2251799813685248
  %v14 = mul nuw i64 94, 7
  %v15 = xor i64 %v14, %v13
  %v16 = xor i64 %v8, %v12
  %v17 = xor i64 %v16, %v15
  ret i64 %v17
}

define i64 @f145(i64 %a, i64 %b, i64 %c) {
  %v0 = udiv exact i64 %b, 4096
  %v1 = sub nuw nsw i64 %v0, %v0
  %v2 = urem i64 %c, 65536
  %v3 = lshr i64 %v1, %v2
  %v4 = ashr i64 %v3, %v1
  %v5 = add nuw nsw i64 %v4, %c
  %v6 = or i64 -95, 3
  %v7 = or i64 %v6, %v5
  %v8 = xor i64 %v7, %v0
  ret i64 %v8
}

define i32 @f146(i32 %a, i32 %b, i32 %c) {
  %v0 = sub i32 %a, %b
  %v1 = srem i32 %v0, %v0
  %v2 = add i32 %c, %c
  %v3 = sub nuw nsw i32 %v2, %v1
  %v4 = and i32 %a, %v3
  %v5 = sdiv i32 %v4, 8
  %v6 = sub nuw nsw i32 %v5, -26
  %v7 = lshr exact i32 %v6, %v6
  %v8 = and i32 %v2, %v7
  %v9 = sdiv i32 %v7, %v2
  %v10 = or disjoint i32 %v9, %v8
  %v11 = shl i32 %v10, %v0
  %v12 = xor i32 %v10, -1
  %v13 = xor i32 %v12, -1
  %v14 = xor i32 %v13, %v11
  ret i32 %v14
}

define i16 @f147(i16 %a, i16 %b, i16 %c) {
  %v0 = add nuw i16 %a, %a
  %v1 = urem i16 %c, %v0
  %v2 = udiv i16 -2, 7
  %v3 = xor i16 -54, %v2
  %v4 = udiv i16 %v3, %v1
  %v5 = mul nuw i16 %v4, %c
  %v6 = sdiv i16 %v5, %v3
  %v7 = sdiv exact i16 %v6, %v1
  %v8 = xor i16 %a, %a
  %v9 = or i16 %c, %c
  %v10 = srem i16 %v0, %v9
  %v11 = xor i16 %v10, %v8
  %v12 = xor i16 %v11, %v7
  ret i16 %v12
}

define i32 @f148(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nsw i32 0, %b
  %v1 = sub i32 0, %v0
  %v2 = srem i32 %v1, %a
  %v3 = sub nuw nsw i32 %v2, 58
  %v4 = udiv exact i32 %v3, %b
  %v5 = srem i32 -29, 6
  %v6 = or i32 %v5, %v4
  %v7 = ashr i32 %v6, %v3
  %v8 = urem i32 %v7, %a
  %v9 = urem i32 %v8, %v7
  %v10 = sdiv exact i32 %v9, %v6
  %v11 = add nuw i32 %v10, 61
  %v12 = add nuw i32 %v11, -45
  %v13 = add nuw i32 %v12, %v12
  %v14 = srem i32 %v13, %a
  %v15 = sub nuw nsw i32 %v14, -1
  %v16 = xor i32 -60, %v15
  %v17 = or disjoint i32 -40, %v16
  %v18 = ashr i32 %a, %v6
  %v19 = xor i32 %v18, %v17
  ret i32 %v19
}

define i32 @f149(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %b, 2097152
  %v1 = ashr i32 %v0, %a
  %v2 = xor i32 %v1, %c
  %v3 = add nsw i32 %v2, %v2
  %v4 = mul nuw i32 %a, 2097152
  %v5 = sdiv i32 %v3, %v4
  %v6 = mul i32 %b, 1048576
  %v7 = urem i32 %v3, %v0
  %v8 = xor i32 %v7, %v6
  %v9 = xor i32 %v8, %v5
  %v10 = xor i32 %v9, %v3
  ret i32 %v10
}

define i32 @f150(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %c, 2097152
  %v1 = lshr exact i32 %a, %v0
  %v2 = add nsw i32 %c, %c
  %v3 = add nsw i32 %v2, %v1
  %v4 = sdiv i32 %v3, %c
  %v5 = srem i32 %v4, %c
  %v6 = sdiv i32 %v5, %v1
  %v7 = lshr i32 %v6, %v3
  %v8 = mul nsw i32 %v7, 134217728
  %v9 = sub nsw i32 %v8, %a
  %v10 = mul nuw i32 %v9, %v3
  %v11 = and i32 %v10, %v3
  %v12 = xor i32 %a, %a
  %v13 = and i32 %a, %b
  %v14 = sub nuw nsw i32 0, %v13
  %v15 = sub i32 0, %v14
  %v16 = xor i32 %v15, %v12
  %v17 = xor i32 %v16, %v11
  ret i32 %v17
}

define i16 @f151(i16 %a, i16 %b, i16 %c) {
  %v0 = add i16 %b, 99
  %v1 = add i16 %v0, -39
  %v2 = xor i16 %b, %b
  %v3 = shl nsw i16 %v2, %v2
  %v4 = sub nsw i16 %v3, 51
  %v5 = mul i16 %v4, 8192
  %v6 = srem i16 %v5, %v1
  %v7 = mul nuw i16 %v6, %v1
  %v8 = sub nuw nsw i16 %v7, 0
  %v9 = udiv exact i16 %v8, %v4
  %v10 = add nuw i16 %v9, %v9
  %v11 = urem i16 %v10, 128
  %v12 = ashr exact i16 %v11, %v10
  %v13 = mul nuw nsw i16 %v12, %a
  %v14 = urem i16 %v13, 64
  %v15 = and i16 43, %v14
  %v16 = shl i16 %v15, %v10
  %v17 = and i16 %v16, %v6
  ret i16 %v17
}

define i64 @f152(i64 %a, i64 %b, i64 %c) {
  %v0 = urem i64 %a, 262144
  %v1 = add i64 %v0, 9223372036854775807
  %v2 = add nsw i64 %v1, -9223372036854775808
  %v3 = xor i64 %v2, %v2
  %v4 = mul nsw i64 %b, %v3
  %v5 = sub nsw i64 %v4, 66
  %v6 = add i64 %v5, %v3
  %v7 = urem i64 %v6, 32
  %v8 = shl i64 %v7, %v5
  %v9 = udiv i64 %v8, 18014398509481984
  %v10 = sdiv i64 %c, 16384
  %v11 = xor i64 %v10, %v9
  %v12 = and i64 %v11, %v4
  %v13 = srem i64 %v12, %a
  %v14 = add nsw i64 %v13, %v12
  %v15 = shl i64 %v14, %v0
  %v16 = urem i64 -30, 5
  %v17 = mul i64 %v16, %v15
  %v18 = sub nuw nsw i64 %v17, %v10
  %v19 = srem i64 %v18, %v9
  ret i64 %v19
}

define i32 @f153(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %a, %c
  %v1 = and i32 %v0, %b
  %v2 = urem i32 %v1, %b
  %v3 = sdiv exact i32 %v2, 64
  %v4 = udiv exact i32 %v3, 65536
  %v5 = mul nsw i32 %v4, %v3
  %v6 = mul nsw i32 %v5, %a
  %v7 = ashr i32 %v6, %v1
  %v8 = mul nsw i32 %v7, 1
  %v9 = ashr exact i32 %v8, %c
  %v10 = sub nuw i32 %v9, -59
  %v11 = and i32 %a, %a
  %v12 = sdiv i32 %v11, %v10
  %v13 = udiv i32 %v12, %v7
  %v14 = srem i32 %v13, %v12
  %v15 = lshr exact i32 %v14, %v3
  %v16 = ashr i32 %v15, %v3
  %v17 = mul i32 %v16, 8388608
  %v18 = add i32 %a, %a
  %v19 = xor i32 %v18, %v17
  ret i32 %v19
}

define i32 @f154(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %a, %c
  %v1 = mul i32 %v0, %c
  %v2 = ashr i32 %v1, %a
  %v3 = udiv i32 %v2, 4194304
  %v4 = urem i32 %v3, 536870912
  %v5 = add i32 %a, %a
  %v6 = sub nuw i32 0, %v5
  %v7 = sub nuw nsw i32 0, %v6
  %v8 = mul nuw i32 %v7, %v4
  %v9 = sub nuw i32 %v8, %v2
  %v10 = mul nsw i32 %a, %v9
  ret i32 %v10
}

define i64 @f155(i64 %a, i64 %b, i64 %c) {
  %v0 = lshr i64 %b, %c
  %v1 = shl i64 %v0, %b
  %v2 = xor i64 %v0, %v1
  %v3 = mul nuw i64 %v2, 16777216
  %v4 = sdiv i64 %c, 524288
  %v5 = sub i64 0, %v4
  %v6 = sub nsw i64 0, %v5
  %v7 = sdiv i64 %c, 4398046511104
  %v8 = xor i64 %v7, %v6
  %v9 = xor i64 %v8, %v4
  %v10 = xor i64 %v9, %v3
  ret i64 %v10
}

define i16 @f156(i16 %a, i16 %b, i16 %c) {
  %v0 = xor i16 %c, %a
  %v1 = mul nsw i16 -96, %a
  %v2 = or disjoint i16 %v1, %v0
  %v3 = urem i16 %v2, 4
  %v4 = lshr i16 %v3, %a
  %v5 = srem i16 %v4, %c
  %v6 = add nsw i16 %v5, -45
  %v7 = add nsw i16 %v6, 89
  %v8 = mul i16 %v7, %v7
  ret i16 %v8
}

define i32 @f157(i32 %a, i32 %b, i32 %c) {
  %v0 = shl nuw nsw i32 %b, %b
  %v1 = add i32 %c, 85
  %v2 = add nuw nsw i32 %v1, 12
  %v3 = urem i32 %v2, 262144
  %v4 = sub i32 %v3, %v0
  %v5 = srem i32 %v4, %v3
  %v6 = mul nuw i32 %v5, 536870912
  %v7 = shl nuw nsw i32 %v6, %v3
  %v8 = or i32 %v7, %v7
  %v9 = urem i32 %v8, 1048576
  %v10 = sdiv i32 %v9, 8388608
  %v11 = shl i32 %v10, %v7
  %v12 = ashr exact i32 %v11, %v11
  %v13 = udiv exact i32 %v0, %v12
  %v14 = urem i32 %v13, 1
  %v15 = urem i32 %v12, %v14
  ret i32 %v15
}

define i32 @f158(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 %a, -1
  %v1 = sub nuw i32 %v0, %c
  %v2 = shl nuw i32 %v1, %c
  %v3 = xor i32 %v2, -1
  %v4 = xor i32 %v3, -1
  %v5 = urem i32 %v4, 1
  %v6 = add i32 %v5, -6
  %v7 = add nuw i32 %v6, -91
  %v8 = shl i32 %v4, %v7
  %v9 = xor i32 %v8, %v2
  ret i32 %v9
}

define i8 @f159(i8 %a, i8 %b, i8 %c) {
  %v0 = sub i8 %a, -46
  %v1 = and i8 %a, %a
  %v2 = sub nsw i8 %b, 74
  %v3 = urem i8 %v2, 2
  %v4 = udiv exact i8 %v3, %v1
  %v5 = sdiv i8 %v4, %v0
  %v6 = sub i8 %v5, %v4
  %v7 = udiv i8 %v6, %v5
  %v8 = mul i8 %v3, %v7
  %v9 = add i8 %v8, -45
  %v10 = add nuw i8 %v9, 9
  %v11 = add nsw i8 %a, %a
  %v12 = xor i8 %v11, %v10
  ret i8 %v12
}

define i16 @f160(i16 %a, i16 %b, i16 %c) {
  %v0 = sub nsw i16 %a, %a
  %v1 = udiv i16 %v0, 1
  %v2 = add i16 %v1, 15
  %v3 = add nuw i16 %v2, -51
  %v4 = add nsw i16 %v3, -32768
  %v5 = add nuw i16 %v4, 55
  %v6 = or i16 39, %v5
  %v7 = lshr i16 %b, %v6
  %v8 = mul i16 %b, 0
  %v9 = srem i16 %v8, %v7
  %v10 = xor i16 -99, %v9
  %v11 = udiv exact i16 %v6, 512
  %v12 = sub nuw i16 0, %v11
  %v13 = sub nsw i16 0, %v12
  %v14 = srem i16 %v13, %v10
  %v15 = udiv i16 %v14, %v6
  %v16 = sdiv i16 %v6, 1024
  %v17 = xor i16 %v16, %v15
  ret i16 %v17
}

define i32 @f161(i32 %a, i32 %b, i32 %c) {
  %v0 = add i32 %b, %b
  %v1 = mul nsw i32 %v0, %a
  %v2 = srem i32 %v1, %v1
  %v3 = lshr exact i32 %v2, %a
  %v4 = ashr i32 %v3, %v2
  %v5 = sdiv exact i32 %v4, 67108864
  %v6 = add nsw i32 %c, %c
  %v7 = lshr exact i32 %v6, %v5
  %v8 = mul nsw i32 %v7, %c
  %v9 = srem i32 %v7, %v7
  %v10 = xor i32 %v9, %v8
  ret i32 %v10
}

define i16 @f162(i16 %a, i16 %b, i16 %c) {
  %v0 = sdiv exact i16 %c, %c
  %v1 = sub i16 %b, %v0
  %v2 = or disjoint i16 %v1, %a
  %v3 = udiv i16 %v0, 1
  %v4 = srem i16 %v3, %c
  %v5 = sdiv exact i16 %v1, %v4
  %v6 = and i16 %v5, %v2
  %v7 = ashr i16 %v6, %v2
  %v8 = add nuw i16 %v7, -89
  %v9 = add nuw i16 %v8, 26
  %v10 = urem i16 %v9, 32
  %v11 = sub i16 %v10, %v9
  %v12 = add i16 %v11, %v0
  %v13 = lshr exact i16 %v12, %v12
  ret i16 %v13
}

define i8 @f163(i8 %a, i8 %b, i8 %c) {
  %v0 = sub nuw i8 %c, 72
  %v1 = sdiv i8 %v0, %v0
  %v2 = and i8 %c, %c
  %v3 = srem i8 %v1, %v2
  %v4 = and i8 %v3, %v1
  %v5 = mul nsw i8 %v4, 1
  %v6 = ashr i8 %v5, %v3
  %v7 = and i8 %v6, %v6
  %v8 = and i8 %c, %c
  %v9 = xor i8 %v8, %v7
  ret i8 %v9
}

define i8 @f164(i8 %a, i8 %b, i8 %c) {
  %v0 = sdiv i8 %c, -128
  %v1 = xor i8 %v0, %c
  %v2 = udiv i8 %v1, %v0
  %v3 = sub i8 %v2, -47
  %v4 = urem i8 -15, 0
  %v5 = xor i8 %v4, %v3
  %v6 = xor i8 %v5, -1
  %v7 = xor i8 %v6, -1
  %v8 = mul nsw i8 %b, 0
  %v9 = add nsw i8 %v4, %v8
  %v10 = xor i8 %v9, %b
  %v11 = lshr i8 %v10, %v3
  %v12 = lshr exact i8 %v11, %v7
  %v13 = xor i8 %b, %b
  %v14 = srem i8 %v13, %v5
  %v15 = or i8 %c, %c
  %v16 = xor i8 %v15, %v14
  %v17 = xor i8 %v16, %v12
  ret i8 %v17
}

define i32 @f165(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %b, %c
  %v1 = sdiv exact i32 %v0, %b
  %v2 = sub nuw nsw i32 0, %v1
  %v3 = sub i32 0, %v2
  %v4 = or i32 %b, %v1
  %v5 = and i32 %v4, %v3
  %v6 = mul i32 %v5, 1
  %v7 = urem i32 %v6, %v5
  %v8 = add i32 %v7, -46
  %v9 = add nuw i32 %v8, -11
  %v10 = lshr i32 %v9, %v3
  %v11 = urem i32 %v10, 2
  %v12 = or i32 %v11, %v7
  %v13 = urem i32 %v12, %v4
  %v14 = sdiv exact i32 %v6, -2147483648
  %v15 = urem i32 %v6, 1
  %v16 = add i32 %c, %c
  %v17 = xor i32 %v16, %v15
  %v18 = xor i32 %v17, %v14
  %v19 = xor i32 %v18, %v13
  ret i32 %v19
}

define i32 @f166(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr i32 %c, %b
  %v1 = sub nuw nsw i32 %v0, %a
  %v2 = udiv i32 %a, %v1
  %v3 = sub i32 %v2, %v0
  %v4 = add nuw i32 %v3, %v3
  %v5 = xor i32 %v4, %v2
  %v6 = and i32 %v5, %v5
  %v7 = and i32 %b, %v6
  %v8 = and i32 %v7, %v1
  %v9 = or disjoint i32 %b, %v8
  %v10 = sdiv exact i32 %v9, %a
  %v11 = shl nsw i32 %v10, %v10
  %v12 = urem i32 %v11, %a
  %v13 = sub i32 %v9, 4
  %v14 = mul nsw i32 %c, 0
  %v15 = xor i32 %a, %a
  %v16 = xor i32 %v15, %v14
  %v17 = xor i32 %v16, %v13
  %v18 = xor i32 %v17, %v12
  ret i32 %v18
}

define i32 @f167(i32 %a, i32 %b, i32 %c) {
  %v0 = shl i32 %b, %a
  %v1 = ashr i32 %a, %v0
  %v2 = shl nuw nsw i32 %v1, %a
  %v3 = srem i32 %b, %v2
  %v4 = urem i32 %v3, %a
  %v5 = and i32 %a, %a
  %v6 = srem i32 %v5, %v4
  %v7 = and i32 %b, %b
  %v8 = ashr i32 %v6, %c
  %v9 = xor i32 %v8, %v7
  %v10 = mul nuw nsw i32 %b, 0
  %v11 = or i32 %v1, %v2
  %v12 = xor i32 %v11, %v10
  %v13 = xor i32 %v12, %v9
  %v14 = xor i32 %v13, %v6
  ret i32 %v14
}

define i64 @f168(i64 %a, i64 %b, i64 %c) {
  %v0 = and i64 %a, %b
  %v1 = add i64 %v0, %a
  %v2 = sub i64 %v1, 9
  %v3 = srem i64 %v2, %a
  %v4 = udiv exact i64 %v3, 8589934592
  %v5 = ashr i64 %v4, %c
  %v6 = mul i64 %v5, %c
  %v7 = udiv i64 %v6, %v3
  %v8 = and i64 %a, 0
  %v9 = xor i64 %v8, 0
  %v10 = xor i64 %v9, %v7
  ret i64 %v10
}

define i32 @f169(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 %b, %c
  %v1 = shl i32 %v0, %c
  %v2 = urem i32 %v1, 256
  %v3 = sub nsw i32 %v2, 32
  %v4 = mul i32 %v3, %b
  %v5 = mul i32 %v4, 1
  %v6 = sub nsw i32 0, %v0
  %v7 = sub nuw i32 0, %v6
  %v8 = add i32 %v7, %v7
  %v9 = lshr exact i32 %v8, %v5
  %v10 = or disjoint i32 %v9, %b
  %v11 = urem i32 46, 4
  %v12 = urem i32 %v11, %v10
  %v13 = ashr exact i32 %v12, 0
  %v14 = and i32 %v13, %v5
  %v15 = shl nsw i32 %v10, %v14
  %v16 = shl nsw i32 %v4, %v15
  ret i32 %v16
}

define i64 @f170(i64 %a, i64 %b, i64 %c) {
  %v0 = xor i64 %a, %a
  %v1 = add nuw nsw i64 %b, %b
  %v2 = lshr i64 %v1, %v0
  %v3 = xor i64 %v2, -1
  %v4 = xor i64 %v3, -1
  %v5 = xor i64 %v4, %v2
  %v6 = or i64 %c, %c
  %v7 = shl nuw nsw i64 %v6, %v5
  %v8 = add i64 %v7, %v5
  %v9 = or disjoint i64 33, %v8
  %v10 = add i64 %v9, %b
  %v11 = shl nsw i64 %v10, %b
  %v12 = or disjoint i64 %a, -1
  %v13 = shl nuw i64 %v12, %v11
  %v14 = sdiv i64 %v13, %v5
  %v15 = urem i64 %v14, %b
  %v16 = mul nuw i64 %v15, %b
  ret i64 %v16
}

define i32 @f171(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr exact i32 %b, %a
  %v1 = or i32 %v0, %v0
  %v2 = sub nuw nsw i32 %c, %c
  %v3 = mul nsw i32 41, 0
  %v4 = mul i32 %a, 0
  %v5 = or i32 %b, %b
  %v6 = ashr exact i32 %v5, %v5
  %v7 = srem i32 %v6, %v2
  %v8 = urem i32 %v7, %v4
  %v9 = sdiv i32 %v8, 2048
  %v10 = or i32 %v9, %v3
  %v11 = and i32 -85, 2
  %v12 = and i32 %c, %c
  %v13 = udiv exact i32 %v12, %v11
  %v14 = srem i32 %v13, %v10
  %v15 = udiv exact i32 %b, %v14
  %v16 = lshr i32 %v15, %v2
  %v17 = sub nuw nsw i32 %c, %c
  %v18 = xor i32 %v17, %v16
  %v19 = xor i32 %v18, %v1
  ret i32 %v19
}

define i32 @f172(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %c, %b
  %v1 = mul i32 %v0, %a
  %v2 = add nuw nsw i32 47, 2
  %v3 = sub nuw i32 %v2, 25
  %v4 = mul i32 %b, %v3
  %v5 = udiv i32 %v4, %v1
  %v6 = add i32 %v5, -45
  %v7 = add nsw i32 %v6, 37
  %v8 = urem i32 %v7, %v5
  %v9 = add nsw i32 %c, %v8
  %v10 = sdiv i32 %v5, 16384
  %v11 = and i32 %a, 0
  %v12 = srem i32 %v11, %v10
  %v13 = sub nuw i32 %v7, 97
  %v14 = xor i32 %v13, %v12
  %v15 = xor i32 %v14, %v9
  ret i32 %v15
}

define i16 @f173(i16 %a, i16 %b, i16 %c) {
  %v0 = add i16 %c, 68
  %v1 = add nuw i16 %v0, -90
  %v2 = udiv exact i16 %v1, %c
  %v3 = ashr exact i16 %v2, %v1
  %v4 = sub nuw i16 %v3, 88
  %v5 = udiv i16 %v4, %v2
  %v6 = ashr i16 %a, %v5
  %v7 = add nuw nsw i16 %v6, 24
  %v8 = add nuw nsw i16 %v7, -92
  %v9 = urem i16 %v8, 8192
  %v10 = udiv exact i16 %v9, %v8
  %v11 = xor i16 %v10, -1
  %v12 = xor i16 %v11, -1
  ret i16 %v12
}

define i32 @f174(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nuw i32 %a, %a
  %v1 = sub nsw i32 0, %v0
  %v2 = sub nsw i32 0, %v1
  %v3 = udiv i32 %v2, %b
  %v4 = shl nuw i32 24, 2
  %v5 = shl nsw i32 %v4, %v4
  %v6 = shl i32 %v5, %v3
  %v7 = udiv exact i32 %v6, 134217728
  %v8 = xor i32 72, 1
  %v9 = or disjoint i32 %v0, %v8
  %v10 = sub i32 %v9, -2147483648
  %v11 = urem i32 %v10, 8192
  %v12 = and i32 %b, 0
  %v13 = sub i32 %v12, 14
  %v14 = add nuw nsw i32 -86, 2
  %v15 = srem i32 %v14, %v11
  %v16 = xor i32 %v15, %v13
  %v17 = or disjoint i32 %v16, %v11
  %v18 = sdiv i32 %v17, %v7
  %v19 = srem i32 %v0, %v18
  ret i32 %v19
}

define i32 @f175(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %a, 0
  %v1 = srem i32 %v0, %v0
  %v2 = urem i32 %v1, %v0
  %v3 = urem i32 %c, 4
  %v4 = or i32 -25, %v3
  %v5 = and i32 70, %v4
  %v6 = sub nsw i32 0, %a
  %v7 = sub i32 0, %v6
  %v8 = sdiv exact i32 %v7, 268435456
  %v9 = ashr i32 %v8, %v4
  %v10 = xor i32 %v9, %v5
  %v11 = add nsw i32 %v10, -82
  %v12 = add nsw i32 %v11, -92
  %v13 = mul nuw i32 %v12, 2
  %v14 = or i32 %b, %b
  %v15 = mul nsw i32 %v2, 536870912
  %v16 = xor i32 %v15, %v14
  %v17 = xor i32 %v16, %v13
  %v18 = xor i32 %v17, %v2
  ret i32 %v18
}

define i8 @f176(i8 %a, i8 %b, i8 %c) {
  %v0 = and i8 %c, %b
  %v1 = add i8 %v0, %c
  %v2 = mul nsw i8 %v1, 64
  %v3 = or disjoint i8 %b, -1
  %v4 = srem i8 %v3, %v2
  %v5 = xor i8 %v4, %a
  %v6 = udiv exact i8 %v5, 2
  %v7 = udiv exact i8 -11, 3
  %v8 = add nuw nsw i8 %a, %a
  %v9 = sub nsw i8 %v8, %v7
  %v10 = add nsw i8 %v0, %b
  %v11 = and i8 %c, %c
  %v12 = xor i8 %b, %v11
  %v13 = add nuw i8 0, %v12
  %v14 = udiv exact i8 %v13, -128
  %v15 = add nsw i8 %v14, %v0
  %v16 = xor i8 %v15, %v10
  %v17 = xor i8 %v16, %v9
  %v18 = xor i8 %v17, %v6
  ret i8 %v18
}

define i32 @f177(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %a, 0
  %v1 = sdiv i32 %v0, 64
  %v2 = and i32 %a, 0
  %v3 = and i32 %v2, %v1
  %v4 = sdiv exact i32 %v3, 134217728
  %v5 = udiv i32 %v4, 262144
  %v6 = ashr exact i32 %v5, %a
  %v7 = add i32 %v0, 25
  %v8 = add nsw i32 %v7, 46
  %v9 = mul nuw nsw i32 %v8, %v6
  %v10 = urem i32 %v9, %c
  ret i32 %v10
}

define i32 @f178(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 -70, %a
  %v1 = ashr i32 %v0, %b
  %v2 = add i32 %v1, -11
  %v3 = add i32 %v2, 2147483647
  %v4 = mul nuw nsw i32 %b, 0
  %v5 = add nuw i32 %b, %b
  %v6 = xor i32 %v5, %v4
  %v7 = mul nuw nsw i32 %c, %v6
  %v8 = mul i32 %v7, %v1
  %v9 = udiv exact i32 %v1, %v8
  %v10 = sub nsw i32 %v9, %v3
  %v11 = ashr exact i32 %v10, %v3
  %v12 = xor i32 %c, %c
  %v13 = ashr i32 %v12, %a
  %v14 = or i32 %v13, %v10
  %v15 = ashr exact i32 %v14, %v11
  %v16 = udiv exact i32 %v15, %v3
  %v17 = and i32 -1, %v16
  ret i32 %v17
}

define i8 @f179(i8 %a, i8 %b, i8 %c) {
  %v0 = srem i8 %a, %c
  %v1 = urem i8 %v0, -128
  %v2 = add i8 %c, %c
  %v3 = or i8 %c, %c
  %v4 = urem i8 %v3, %v2
  %v5 = shl nuw i8 %v4, %v1
  %v6 = xor i8 %v5, -1
  %v7 = xor i8 %v6, -1
  %v8 = sub nuw i8 %a, %a
  %v9 = and i8 %c, 0
  %v10 = add nuw i8 %v9, 127
  %v11 = add nsw i8 %v10, 29
  %v12 = sub nuw nsw i8 %v11, %v8
  %v13 = sub i8 %v12, %v7
  %v14 = xor i8 %v13, %v4
  ret i8 %v14
}

define i32 @f180(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %c, %b
  %v1 = shl nsw i32 %c, %b
  %v2 = mul i32 %v1, %v0
  %v3 = udiv exact i32 %a, %v2
  %v4 = add nuw nsw i32 %a, %a
  %v5 = add nuw i32 %c, %c
  %v6 = add nuw nsw i32 %b, %b
  %v7 = xor i32 %v6, %v5
  %v8 = xor i32 %v7, %v4
  %v9 = xor i32 %v8, %v3
  ret i32 %v9
}

define i32 @f181(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw nsw i32 %a, %a
  %v1 = xor i32 -65, %v0
  %v2 = or disjoint i32 %v1, %v0
  %v3 = lshr exact i32 %v2, %c
  %v4 = shl nsw i32 %v3, %v2
  %v5 = sub nsw i32 0, %v4
  %v6 = sub nsw i32 0, %v5
  %v7 = sub nuw nsw i32 0, %v6
  %v8 = sub i32 0, %v7
  ret i32 %v8
}

define i64 @f182(i64 %a, i64 %b, i64 %c) {
  %v0 = shl nuw i64 %a, %c
  %v1 = and i64 %c, %b
  %v2 = shl nuw i64 %v1, %v0
  %v3 = mul nuw i64 %v2, 2251799813685248
  %v4 = udiv exact i64 -60, 3
  %v5 = mul nsw i64 %b, 0
  %v6 = xor i64 %v5, %v4
  %v7 = ashr i64 %c, %v6
  %v8 = sub i64 %c, %v7
  %v9 = add nuw i64 %v8, -42
  %v10 = add nsw i64 %v9, -96
  %v11 = ashr i64 %v10, %v3
  %v12 = sdiv i64 %v11, %v4
  %v13 = srem i64 %v12, %b
  %v14 = urem i64 %v13, 1125899906842624
  ret i64 %v14
}

define i32 @f183(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %a, 32768
  %v1 = shl nuw i32 %v0, %c
  %v2 = and i32 %v1, %b
  %v3 = sdiv i32 %v0, %v2
  %v4 = sub nsw i32 %v3, 97
  %v5 = srem i32 %v4, %v2
  %v6 = xor i32 %c, %c
  %v7 = ashr i32 %v6, %v5
  %v8 = sub nuw nsw i32 %v7, 28
  %v9 = lshr i32 %v8, %v6
  %v10 = or disjoint i32 %v9, %v5
  %v11 = add nsw i32 %v9, 54
  %v12 = add nuw i32 %v11, -87
  %v13 = xor i32 %v12, %v10
  ret i32 %v13
}

define i64 @f184(i64 %a, i64 %b, i64 %c) {
  %v0 = shl i64 %c, %b
  %v1 = lshr i64 %a, %v0
  %v2 = udiv exact i64 %v1, %a
  %v3 = xor i64 %v2, %v0
  %v4 = add nsw i64 -40, %v3
  %v5 = sub i64 %a, %a
  %v6 = sub nuw nsw i64 %v5, %v4
  %v7 = sub i64 %v6, %v5
  %v8 = sub i64 %v2, 41
  %v9 = srem i64 %v8, %v7
  %v10 = sub nsw i64 %v9, -100
  %v11 = mul i64 50, %v10
  ret i64 %v11
}

define i16 @f185(i16 %a, i16 %b, i16 %c) {
  %v0 = xor i16 %c, %c
  %v1 = sdiv i16 %v0, %c
  %v2 = urem i16 %c, %v1
  %v3 = add nuw i16 %v2, 56
  %v4 = add i16 %v3, 47
  %v5 = mul nuw nsw i16 47, 1
  %v6 = add nuw nsw i16 %v5, %v4
  %v7 = udiv i16 %v6, %v2
  %v8 = shl nuw i16 %v7, %v6
  %v9 = xor i16 %v8, %b
  %v10 = udiv exact i16 %v9, 32
  %v11 = or i16 %v10, %v6
  %v12 = ashr exact i16 %v11, %b
  %v13 = sdiv exact i16 %a, 4
  %v14 = ashr exact i16 %v13, %v12
  %v15 = sdiv exact i16 %v14, %c
  %v16 = xor i16 %v15, %v7
  %v17 = srem i16 %v16, %v15
  %v18 = srem i16 %v17, %v14
  ret i16 %v18
}

define i16 @f186(i16 %a, i16 %b, i16 %c) {
  %v0 = udiv exact i16 %a, %c
  %v1 = sub nuw i16 %v0, -32768
  %v2 = or i16 %a, %a
  %v3 = ashr exact i16 %v2, %v1
  %v4 = sub nuw i16 %v3, %v1
  %v5 = add nsw i16 %v2, %v4
  %v6 = shl i16 %v3, %v5
  %v7 = sub nsw i16 %v6, %v5
  %v8 = add nuw i16 %v7, %v0
  %v9 = shl nuw i16 %v8, %v8
  %v10 = xor i16 %v9, %v8
  %v11 = urem i16 %v10, 1
  %v12 = ashr i16 %v11, %v7
  %v13 = and i16 %v5, %v12
  %v14 = mul i16 %b, 0
  %v15 = xor i16 %v14, %v13
  ret i16 %v15
}

define i8 @f187(i8 %a, i8 %b, i8 %c) {
  %v0 = xor i8 %b, %c
  %v1 = sub nuw i8 %a, 79
  %v2 = shl i8 %v1, %v0
  %v3 = urem i8 -44, 1
  %v4 = shl i8 %v0, %v3
  %v5 = mul nuw i8 %v4, 1
  %v6 = or i8 %v5, %v2
  %v7 = udiv i8 %v6, %v3
  %v8 = xor i8 %v7, -1
  %v9 = xor i8 %v8, -1
  %v10 = add nuw i8 %v9, 87
  %v11 = add nuw i8 %v10, -1
  %v12 = lshr i8 %v11, %v9
  %v13 = udiv i8 %v12, 1
  %v14 = add i8 %v13, %v13
  %v15 = srem i8 %v1, %v0
  %v16 = srem i8 %v15, %v14
  %v17 = or disjoint i8 %v16, %v6
  ret i8 %v17
}

define i32 @f188(i32 %a, i32 %b, i32 %c) {
  %v0 = sub i32 -75, 5
  %v1 = sdiv i32 -93, 1
  %v2 = add nuw i32 %v1, %v0
  %v3 = xor i32 8, %v2
  %v4 = xor i32 %v3, %a
  %v5 = mul nuw nsw i32 %v4, %v0
  %v6 = sdiv i32 %v5, 16777216
  %v7 = sdiv i32 %v6, 262144
  %v8 = urem i32 %v7, %c
  %v9 = sub nuw i32 %a, %v8
  %v10 = udiv i32 %v3, 1024
  %v11 = sdiv exact i32 %v10, 8388608
  %v12 = xor i32 %v11, %v9
  ret i32 %v12
}

define i16 @f189(i16 %a, i16 %b, i16 %c) {
  %v0 = sdiv i16 %b, 1
  %v1 = add nsw i16 -46, 0
  %v2 = udiv exact i16 %v1, 1
  %v3 = add i16 %v2, -32768
  %v4 = add nsw i16 %v3, -58
  %v5 = sdiv i16 %v4, 8192
  %v6 = urem i16 %v5, %b
  %v7 = sub nuw i16 %v6, 73
  %v8 = ashr exact i16 %c, %v7
  %v9 = and i16 %v8, %v0
  %v10 = add i16 %v2, %v9
  %v11 = shl nuw nsw i16 %v10, %v4
  %v12 = add nsw i16 %v11, 22
  %v13 = add nsw i16 %v12, -1
  ret i16 %v13
}

define i32 @f190(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv exact i32 %b, 1
  %v1 = lshr i32 %v0, %b
  %v2 = and i32 %c, 0
  %v3 = add nsw i32 %c, %c
  %v4 = urem i32 %v3, %v2
  %v5 = urem i32 -94, 0
  %v6 = mul i32 %v5, %v4
  %v7 = urem i32 %a, 8192
  %v8 = srem i32 %v7, %v6
  %v9 = or i32 %v8, %v1
  %v10 = sub nuw i32 %v3, %v9
  %v11 = sub i32 %v10, %v3
  %v12 = or i32 %v11, %v10
  %v13 = add nuw nsw i32 -9, %v12
  %v14 = sdiv exact i32 %v13, %v12
  %v15 = lshr i32 %v12, %v14
  %v16 = and i32 %v15, %v11
  %v17 = sub nuw i32 0, %v16
  %v18 = sub nuw nsw i32 0, %v17
  ret i32 %v18
}

define i32 @f191(i32 %a, i32 %b, i32 %c) {
  %v0 = sub i32 %a, %c
  %v1 = xor i32 %v0, 0
  %v2 = add nuw i32 %v0, %v1
  %v3 = udiv i32 %v2, 16
  %v4 = sub nuw i32 %c, %v3
  %v5 = sdiv exact i32 %b, 131072
  %v6 = mul nsw i32 %v5, %v5
  %v7 = xor i32 %v6, %v4
  %v8 = xor i32 %v7, %v0
  ret i32 %v8
}

define i8 @f192(i8 %a, i8 %b, i8 %c) {
  %v0 = and i8 %a, %a
  %v1 = sub i8 %b, 11
  %v2 = sub nuw i8 %v1, -86
  %v3 = add i8 %c, %c
  %v4 = shl nuw i8 %v3, %v3
  %v5 = srem i8 %v1, %v4
  %v6 = sub nsw i8 %v5, %v2
  %v7 = sub i8 %b, %c
  %v8 = mul nuw nsw i8 %v7, %v6
  %v9 = or i8 %v6, %v8
  %v10 = xor i8 %v9, %v0
  ret i8 %v10
}

define i8 @f193(i8 %a, i8 %b, i8 %c) {
  %v0 = or i8 %c, %c
  %v1 = and i8 %v0, %v0
  %v2 = ashr i8 %v1, %b
  %v3 = and i8 %v2, %v0
  %v4 = sdiv exact i8 %v3, 16
  %v5 = srem i8 %v4, %v4
  %v6 = mul i8 %v5, %v5
  %v7 = mul i8 %v6, %v0
  %v8 = add i8 %v7, -16
  %v9 = add i8 %v8, -1
  %v10 = mul nuw i8 %v9, %v5
  %v11 = urem i8 %v10, %v9
  %v12 = sub nuw i8 %v11, %a
  ret i8 %v12
}

define i16 @f194(i16 %a, i16 %b, i16 %c) {
  %v0 = sdiv i16 %a, 2
  %v1 = or i16 %v0, %b
  %v2 = srem i16 %v1, %b
  %v3 = xor i16 %v2, %v0
  %v4 = sdiv exact i16 %v3, 128
  %v5 = udiv i16 %v4, %v4
  %v6 = urem i16 %v5, %a
  %v7 = srem i16 %v6, %v2
  %v8 = urem i16 %v7, 512
  %v9 = and i16 %c, 0
  %v10 = sdiv i16 %v9, 64
  %v11 = shl nuw i16 %v10, %v8
  %v12 = xor i16 %v11, %v6
  ret i16 %v12
}

define i16 @f195(i16 %a, i16 %b, i16 %c) {
  %v0 = shl nuw i16 %b, 0
  %v1 = or disjoint i16 %a, %a
  %v2 = ashr exact i16 %v1, %v0
  %v3 = mul nuw nsw i16 %v2, %a
  %v4 = udiv exact i16 %v3, %b
  %v5 = ashr exact i16 -92, 0
  %v6 = urem i16 %a, %v5
  %v7 = srem i16 %v6, %a
  %v8 = ashr i16 %v7, %v4
  %v9 = sub nsw i16 %b, %b
  %v10 = sdiv i16 %v9, %v3
  %v11 = udiv i16 %v7, 4096
  %v12 = urem i16 %v11, 4
  %v13 = or disjoint i16 11, %v12
  %v14 = lshr exact i16 %v13, %v10
  %v15 = sub i16 %v14, %v8
  %v16 = sdiv exact i16 -37, 5
  %v17 = xor i16 %v16, %v15
  ret i16 %v17
}

define i32 @f196(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %c, %a
  %v1 = lshr i32 %v0, %b
  %v2 = sub nuw nsw i32 %v1, -2
  %v3 = udiv i32 %v2, 1048576
  %v4 = mul i32 %v3, 134217728
  %v5 = sub nsw i32 %v4, -29
  %v6 = srem i32 %v3, %v5
  %v7 = udiv i32 %v6, %v1
  %v8 = sdiv exact i32 %v7, 512
  %v9 = add i32 %v7, -40
  %v10 = add nuw i32 %v9, -14
  %v11 = xor i32 %v10, %v8
  ret i32 %v11
}

define i32 @f197(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %b, %b
  %v1 = udiv i32 %a, %v0
  %v2 = sdiv i32 %v1, 8192
  %v3 = sdiv i32 %v2, %v0
  %v4 = urem i32 %v3, %v1
  %v5 = xor i32 %a, %v4
  %v6 = ashr exact i32 %v5, %v3
  %v7 = sdiv exact i32 %v3, 1048576
  %v8 = urem i32 %v7, %v6
  %v9 = urem i32 %v8, %v3
  %v10 = and i32 %v9, %v6
  %v11 = srem i32 %v10, %a
  ret i32 %v11
}

define i32 @f198(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw nsw i32 %c, 72
  %v1 = add i32 %v0, 70
  %v2 = urem i32 %v1, 536870912
  %v3 = ashr exact i32 %v2, %c
  %v4 = or i32 %c, -1
  %v5 = xor i32 %v4, %v3
  %v6 = sdiv i32 %v5, 16777216
  %v7 = mul nuw nsw i32 %v6, 2
  %v8 = and i32 %b, %v7
  %v9 = srem i32 %a, %v8
  %v10 = or disjoint i32 %v9, %v2
  %v11 = xor i32 %c, %c
  %v12 = ashr i32 %v11, %v10
  %v13 = mul nuw nsw i32 %v12, 65536
  %v14 = urem i32 %v13, %b
  %v15 = sdiv exact i32 %v14, 536870912
  %v16 = add i32 %v15, -53
  %v17 = add i32 %v16, -59
  ret i32 %v17
}

define i32 @f199(i32 %a, i32 %b, i32 %c) {
  %v0 = add nsw i32 %a, %a
  %v1 = add nuw i32 %v0, %c
  %v2 = urem i32 %v1, %b
  %v3 = sub nsw i32 %c, %c
  %v4 = sub i32 %a, %a
  %v5 = lshr i32 %v4, %v3
  %v6 = add i32 %c, %c
  %v7 = shl i32 %v6, %v5
  %v8 = sub nuw nsw i32 %v7, 9
  %v9 = sdiv exact i32 %v8, %v2
  %v10 = sub nuw i32 0, %v9
  %v11 = sub nuw i32 0, %v10
  %v12 = shl i32 %v11, %v9
  %v13 = mul i32 %c, 0
  %v14 = sub nsw i32 %v13, %v12
  %v15 = xor i32 %v14, %v14
  %v16 = sub nuw nsw i32 %v15, %c
  ret i32 %v16
}

define i32 @f200(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %b, %b
  %v1 = add nsw i32 %a, %a
  %v2 = or disjoint i32 %b, %b
  %v3 = xor i32 %v2, %c
  %v4 = mul i32 %v1, %v3
  %v5 = lshr exact i32 11, 0
  %v6 = xor i32 %a, %a
  %v7 = urem i32 %a, %v6
  %v8 = mul nuw nsw i32 %v7, %v5
  %v9 = udiv i32 %v8, %v4
  %v10 = urem i32 %v9, 8388608
  %v11 = urem i32 %v10, 1
  %v12 = udiv i32 %v11, %v1
  %v13 = add nuw nsw i32 %v12, %v0
  %v14 = and i32 %v13, %a
  %v15 = shl i32 %v14, %v12
  %v16 = add nsw i32 69, %v15
  %v17 = or i32 %v16, %v10
  %v18 = shl nuw i32 %v17, %v9
  ret i32 %v18
}

define i32 @f201(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nuw i32 %c, %a
  %v1 = and i32 %a, 0
  %v2 = shl nuw i32 %v1, %v0
  %v3 = sdiv i32 %v2, 1073741824
  %v4 = add i32 %c, %c
  %v5 = srem i32 %v4, %v3
  %v6 = and i32 -79, %v1
  %v7 = and i32 %a, 0
  %v8 = sdiv exact i32 %v7, 128
  %v9 = sub i32 %v8, 48
  %v10 = udiv i32 %v9, 16
  %v11 = add i32 %v10, %v6
  %v12 = and i32 %v11, %v5
  %v13 = and i32 %b, %b
  %v14 = lshr i32 %v13, %v11
  %v15 = add nuw nsw i32 -77, %v14
  %v16 = srem i32 %c, %v15
  %v17 = sub nuw i32 %v16, %v12
  %v18 = srem i32 65, 6
  %v19 = xor i32 %v18, %v17
  ret i32 %v19
}

define i32 @f202(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw i32 %a, %c
  %v1 = xor i32 -53, %v0
  %v2 = urem i32 %v1, %v0
  %v3 = add nsw i32 %v2, %a
  %v4 = urem i32 %v1, 32768
  %v5 = udiv i32 %v4, %c
  %v6 = add nsw i32 85, %v5
  %v7 = sdiv i32 %v6, %v3
  %v8 = or i32 %v7, %b
  %v9 = xor i32 %v8, %v7
  ret i32 %v9
}

define i32 @f203(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %c, %b
  %v1 = or i32 %v0, 0
  %v2 = urem i32 %v1, %v0
  %v3 = add i32 %v2, %c
  %v4 = srem i32 %v3, %c
  %v5 = add nuw i32 %v4, -44
  %v6 = add nuw nsw i32 %v5, 91
  %v7 = or disjoint i32 %v6, %v1
  %v8 = or i32 %v7, %b
  %v9 = shl i32 %v8, %v0
  %v10 = sub i32 %v2, -72
  %v11 = or i32 %c, -1
  %v12 = xor i32 %v11, %v10
  %v13 = xor i32 %v12, %v9
  ret i32 %v13
}

define i8 @f204(i8 %a, i8 %b, i8 %c) {
  %v0 = xor i8 %c, -1
  %v1 = xor i8 %v0, -1
  %v2 = srem i8 %v1, %v1
  %v3 = and i8 %v2, %a
  %v4 = udiv exact i8 %v3, 1
  %v5 = add i8 %v4, %b
  %v6 = sdiv i8 %v5, 16
  %v7 = and i8 %v6, %v5
  %v8 = and i8 %v7, %v4
  %v9 = urem i8 %v8, 64
  %v10 = srem i8 -91, 4
  %v11 = udiv exact i8 %v10, %v10
  %v12 = sub nsw i8 %a, %a
  %v13 = mul i8 %v12, 32
  %v14 = sub nuw nsw i8 0, %v13
  %v15 = sub nsw i8 0, %v14
  %v16 = xor i8 %v15, %v11
  %v17 = xor i8 %v16, %v9
  ret i8 %v17
}

define i32 @f205(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, -1
  %v1 = xor i32 %v0, -1
  %v2 = sdiv i32 %c, %v1
  %v3 = sub i32 0, %v2
  %v4 = sub nuw i32 0, %v3
  %v5 = and i32 %b, 0
  %v6 = sdiv i32 %v5, 67108864
  %v7 = add i32 %v4, %v6
  %v8 = mul nsw i32 %v7, 64
  %v9 = or i32 %v8, %v4
  %v10 = urem i32 %v9, %v8
  %v11 = or disjoint i32 %b, %b
  %v12 = udiv i32 %v11, 524288
  %v13 = urem i32 %v12, %v10
  %v14 = urem i32 %v13, %v2
  %v15 = xor i32 %v14, %b
  %v16 = udiv exact i32 %v15, %v10
  ret i32 %v16
}

define i32 @f206(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv i32 %c, 32768
  %v1 = and i32 %a, %a
  %v2 = udiv exact i32 %v1, 4096
  %v3 = add nuw nsw i32 %v2, 96
  %v4 = add nuw i32 %v3, 0
  %v5 = add nuw i32 %v4, %v0
  %v6 = or i32 %v5, %v5
  %v7 = urem i32 %v6, %b
  %v8 = xor i32 33, 1
  %v9 = ashr exact i32 %v8, %v8
  %v10 = srem i32 %v9, %v0
  %v11 = srem i32 %v10, %a
  %v12 = sub nuw nsw i32 %v11, -25
  %v13 = udiv i32 %v1, %v12
  %v14 = sub nsw i32 %c, %c
  %v15 = ashr exact i32 -19, 1
  %v16 = xor i32 %v15, %v14
  %v17 = xor i32 %v16, %v13
  %v18 = xor i32 %v17, %v7
  ret i32 %v18
}

define i64 @f207(i64 %a, i64 %b, i64 %c) {
  %v0 = mul nuw nsw i64 %c, -9223372036854775808
  %v1 = mul i64 %c, %v0
  %v2 = urem i64 %v1, %v0
  %v3 = and i64 %c, %v2
  %v4 = mul nsw i64 19, %v3
  %v5 = sub i64 %v4, -77
  %v6 = xor i64 %v5, %v4
  %v7 = add i64 %v6, 43
  %v8 = add nsw i64 %v7, -44
  %v9 = add nsw i64 %v6, 100
  %v10 = add i64 %v9, -50
  %v11 = xor i64 %v10, %v8
  %v12 = lshr exact i64 %b, %v11
  %v13 = xor i64 %a, -1
  %v14 = xor i64 %v13, -1
  %v15 = sdiv exact i64 %v14, 4
  %v16 = and i64 %v15, %a
  %v17 = urem i64 %v16, %v5
  %v18 = lshr exact i64 %v17, %v12
  %v19 = or i64 %v0, %v18
  ret i64 %v19
}

define i32 @f208(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nuw i32 %c, -69
  %v1 = and i32 %v0, %b
  %v2 = shl nuw nsw i32 %v1, %a
  %v3 = and i32 %b, 0
  %v4 = sdiv i32 %v1, 64
  %v5 = or disjoint i32 %c, -1
  %v6 = xor i32 %v5, %v4
  %v7 = xor i32 %v6, %v3
  %v8 = xor i32 %v7, %v2
  ret i32 %v8
}

define i8 @f209(i8 %a, i8 %b, i8 %c) {
  %v0 = sdiv exact i8 %a, %b
  %v1 = xor i8 %a, %v0
  %v2 = mul nsw i8 41, %c
  %v3 = add nuw nsw i8 %v2, %v1
  %v4 = xor i8 %v3, %b
  %v5 = or disjoint i8 %b, %b
  %v6 = sub i8 %v5, %v4
  %v7 = add i8 %v6, 83
  %v8 = add nuw nsw i8 %v7, -37
  %v9 = add nuw nsw i8 %v8, %a
  %v10 = udiv i8 %v9, 64
  %v11 = and i8 %b, %b
  %v12 = ashr i8 %v11, %v6
  %v13 = or i8 %v12, %v10
  %v14 = and i8 %v13, %v13
  %v15 = ashr exact i8 %v14, 0
  ret i8 %v15
}

define i8 @f210(i8 %a, i8 %b, i8 %c) {
  %v0 = lshr exact i8 %c, %a
  %v1 = sub nsw i8 %v0, %c
  %v2 = and i8 %b, %v1
  %v3 = and i8 %b, 0
  %v4 = srem i8 %v3, 1
  %v5 = sdiv i8 %v4, %v2
  %v6 = lshr i8 %v0, %a
  %v7 = or i8 %v0, %b
  %v8 = xor i8 %v7, %v6
  %v9 = xor i8 %v8, %v5
  ret i8 %v9
}

define i16 @f211(i16 %a, i16 %b, i16 %c) {
  %v0 = ashr i16 %b, %b
  %v1 = shl i16 %v0, %v0
  %v2 = urem i16 %v1, 16
  %v3 = sub nsw i16 %v2, 38
  %v4 = or disjoint i16 %v3, %a
  %v5 = mul i16 %v1, 32
  %v6 = sub nuw i16 %v5, %v4
  %v7 = lshr i16 %v6, %v4
  %v8 = or disjoint i16 %a, %a
  %v9 = and i16 %v8, %v7
  %v10 = xor i16 %v9, %v1
  %v11 = srem i16 %v2, %v10
  %v12 = xor i16 %v11, %v4
  ret i16 %v12
}

define i32 @f212(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nuw nsw i32 %b, %a
  %v1 = mul i32 %v0, %a
  %v2 = add nuw i32 %a, %a
  %v3 = sub nsw i32 %v2, %v1
  %v4 = xor i32 %v3, %a
  %v5 = mul nuw i32 %v4, 65536
  %v6 = or disjoint i32 %v5, %v0
  %v7 = ashr exact i32 %v6, %b
  %v8 = shl nsw i32 %v7, %c
  %v9 = ashr i32 %v8, %v1
  %v10 = urem i32 %v9, 8
  %v11 = mul nsw i32 %v10, %v1
  ret i32 %v11
}

define i8 @f213(i8 %a, i8 %b, i8 %c) {
  %v0 = mul i8 %a, %c
  %v1 = srem i8 %v0, %v0
  %v2 = sdiv i8 %c, %v1
  %v3 = lshr i8 %v2, 0
  %v4 = mul nsw i8 %v1, %v3
  %v5 = srem i8 %v4, %b
  %v6 = sub i8 %v5, 67
  %v7 = add i8 %v5, 127
  %v8 = add i8 %v7, 127
  %v9 = or disjoint i8 %v8, 0
  %v10 = or i8 %b, %a
  %v11 = sdiv i8 %v10, %v9
  %v12 = add i8 %v11, -89
  %v13 = add i8 %v12, -67
  %v14 = xor i8 %v13, %v6
  %v15 = xor i8 %v14, %v5
  ret i8 %v15
}

define i64 @f214(i64 %a, i64 %b, i64 %c) {
  %v0 = and i64 %a, %a
  %v1 = sub i64 %b, %b
  %v2 = shl nuw nsw i64 %v1, %v0
  %v3 = xor i64 %v2, -1
  %v4 = xor i64 %v3, -1
  %v5 = ashr i64 %v0, %v4
  %v6 = xor i64 %v5, %v1
  %v7 = add i64 %v6, %c
  %v8 = sdiv exact i64 %v7, %v2
  %v9 = lshr i64 %v8, %v6
  %v10 = and i64 %v9, %v1
  %v11 = and i64 %v10, %v8
  %v12 = ashr i64 %v10, %v11
  %v13 = xor i64 %v12, -1
  %v14 = xor i64 %v13, -1
  ret i64 %v14
}

define i8 @f215(i8 %a, i8 %b, i8 %c) {
  %v0 = add nuw nsw i8 %c, %a
  %v1 = add i8 -48, %v0
  %v2 = ashr exact i8 %v1, %b
  %v3 = xor i8 %c, %c
  %v4 = sub nuw i8 %v0, %v3
  %v5 = lshr exact i8 %v4, %v2
  %v6 = add nsw i8 %c, %c
  %v7 = sub nuw i8 %v6, %v5
  %v8 = shl nsw i8 %v7, %v6
  ret i8 %v8
}

define i32 @f216(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %c, %c
  %v1 = udiv i32 %v0, 1048576
  %v2 = and i32 %a, %a
  %v3 = udiv exact i32 %v2, 1073741824
  %v4 = sdiv i32 %v3, %v1
  %v5 = sdiv exact i32 %v4, %b
  %v6 = ashr exact i32 %v5, %v2
  %v7 = udiv i32 %v6, 8192
  %v8 = sdiv i32 %v7, %v0
  %v9 = urem i32 %v8, 131072
  ret i32 %v9
}

define i32 @f217(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nuw i32 0, %b
  %v1 = sub i32 0, %v0
  %v2 = mul nsw i32 %v1, %a
  %v3 = add i32 %v2, %v2
  %v4 = udiv i32 %v3, %v1
  %v5 = sdiv i32 %v4, -2147483648
  %v6 = ashr exact i32 %v5, %v4
  %v7 = sub i32 0, %v6
  %v8 = sub nsw i32 0, %v7
  %v9 = and i32 %v8, %v4
  %v10 = sub i32 %v9, 54
  %v11 = srem i32 -2, 3
  %v12 = or i32 -85, %v11
  %v13 = or disjoint i32 %v12, %c
  %v14 = ashr i32 %v11, %v13
  %v15 = shl nuw nsw i32 %v14, %v10
  %v16 = mul i32 %v15, 64
  %v17 = mul nsw i32 %v16, 16384
  %v18 = xor i32 %b, -1
  %v19 = xor i32 %v18, -1
  %v20 = xor i32 %v19, %v17
  ret i32 %v20
}

define i32 @f218(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr i32 %c, %a
  %v1 = urem i32 %v0, %c
  %v2 = ashr exact i32 %b, %v0
  %v3 = shl nuw nsw i32 -60, 6
  %v4 = add i32 %b, %b
  %v5 = add i32 -78, %v4
  %v6 = lshr exact i32 %v5, %v5
  %v7 = sdiv i32 %v4, 256
  %v8 = sub nsw i32 %v7, %v6
  %v9 = and i32 %c, %c
  %v10 = urem i32 %v9, 128
  %v11 = add i32 %a, %a
  %v12 = or i32 %v11, %v10
  %v13 = shl nuw nsw i32 -84, 5
  %v14 = xor i32 %v13, %v12
  %v15 = xor i32 %v14, %v8
  %v16 = xor i32 %v15, %v3
  %v17 = xor i32 %v16, %v2
  %v18 = xor i32 %v17, %v1
  ret i32 %v18
}

define i8 @f219(i8 %a, i8 %b, i8 %c) {
  %v0 = sdiv i8 %b, %b
  %v1 = sdiv i8 %b, 32
  %v2 = sdiv i8 %v1, %v0
  %v3 = xor i8 %v2, %c
  %v4 = add nuw i8 %c, %c
  %v5 = mul i8 %v4, %v3
  %v6 = lshr exact i8 %v5, %v0
  %v7 = and i8 %v6, %a
  %v8 = ashr i8 %v7, %a
  %v9 = sdiv i8 %c, %v0
  %v10 = lshr i8 %v9, %v8
  %v11 = add nuw nsw i8 %v10, %b
  %v12 = add nsw i8 %v11, %v8
  %v13 = ashr i8 %v4, %v12
  ret i8 %v13
}

define i32 @f220(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nsw i32 %a, %c
  %v1 = sdiv i32 %v0, %a
  %v2 = urem i32 %v1, 1073741824
  %v3 = and i32 %v2, %v1
  %v4 = ashr exact i32 %v3, %c
  %v5 = lshr i32 %v4, %c
  %v6 = ashr i32 %v5, %c
  %v7 = udiv exact i32 %v6, 268435456
  %v8 = and i32 %v3, %v7
  %v9 = mul nuw nsw i32 %a, %v8
  %v10 = xor i32 %v9, %v8
  ret i32 %v10
}

define i32 @f221(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nuw nsw i32 0, %c
  %v1 = sub nuw nsw i32 0, %v0
  %v2 = sub i32 %c, %v1
  %v3 = urem i32 %v2, 8
  %v4 = sub nsw i32 %v3, %v3
  %v5 = udiv i32 %v4, %v1
  %v6 = shl nsw i32 %v5, %c
  %v7 = shl nuw i32 %v6, %a
  %v8 = shl nuw i32 %c, %v7
  ret i32 %v8
}

define i32 @f222(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 -90, %b
  %v1 = sub nuw i32 %v0, %c
  %v2 = or i32 %v1, %c
  %v3 = xor i32 -63, %v2
  %v4 = xor i32 %v3, %a
  %v5 = sub nsw i32 0, %b
  %v6 = sub nuw i32 0, %v5
  %v7 = mul nsw i32 %v6, 16384
  %v8 = xor i32 -21, 0
  %v9 = xor i32 %v8, %v7
  %v10 = xor i32 %v9, -1
  %v11 = xor i32 %v10, -1
  %v12 = or i32 %v11, %v4
  %v13 = udiv exact i32 %b, %v12
  %v14 = urem i32 %v13, %v8
  %v15 = shl i32 %v14, %v3
  %v16 = urem i32 %v15, 2097152
  ret i32 %v16
}

define i32 @f223(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nsw i32 %a, %b
  %v1 = srem i32 %v0, %v0
  %v2 = sdiv i32 %v1, %c
  %v3 = sdiv i32 %v2, 64
  %v4 = udiv i32 %v3, 32768
  %v5 = mul i32 %b, %v4
  %v6 = xor i32 %v3, %v5
  %v7 = sdiv i32 %v6, %v5
  %v8 = srem i32 %v7, %a
  %v9 = add nuw i32 %b, %b
  %v10 = srem i32 %v9, %v4
  %v11 = and i32 -11, %v3
  %v12 = or i32 %c, %a
  %v13 = xor i32 %v12, %v11
  %v14 = xor i32 %v13, %v10
  %v15 = xor i32 %v14, %v8
  ret i32 %v15
}

define i8 @f224(i8 %a, i8 %b, i8 %c) {
  %v0 = mul nuw nsw i8 %b, 0
  %v1 = sdiv exact i8 %v0, 1
  %v2 = lshr exact i8 %v1, %a
  %v3 = sdiv i8 %v2, %v0
  %v4 = and i8 %v3, %v1
  %v5 = lshr i8 %v4, 0
  %v6 = urem i8 %v5, %v3
  %v7 = xor i8 %v6, %v2
  %v8 = or i8 %v7, %c
  ret i8 %v8
}

define i32 @f225(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv exact i32 %a, %c
  %v1 = mul nuw i32 %v0, %v0
  %v2 = mul nsw i32 -1, %v1
  %v3 = mul nuw i32 %v2, 2
  %v4 = xor i32 %v3, %v1
  %v5 = ashr i32 %v4, %c
  %v6 = ashr i32 %v5, %v3
  %v7 = udiv i32 %v6, 524288
  %v8 = udiv exact i32 84, 5
  %v9 = ashr exact i32 %v8, %v8
  %v10 = lshr i32 %v9, %v7
  %v11 = lshr exact i32 %v10, %v2
  %v12 = and i32 %v11, %v5
  ret i32 %v12
}

define i64 @f226(i64 %a, i64 %b, i64 %c) {
  %v0 = sub i64 %a, %c
  %v1 = urem i64 %v0, 1073741824
  %v2 = srem i64 %v1, %v0
  %v3 = add i64 %v2, 0
  %v4 = add nsw i64 %v3, -100
  %v5 = add nuw nsw i64 56, %v4
  %v6 = xor i64 %v5, %b
  %v7 = mul nuw i64 %v6, 36028797018963968
  %v8 = ashr i64 %v7, %v7
  %v9 = urem i64 %v8, %v7
  %v10 = sub nsw i64 %v9, -87
  %v11 = xor i64 %v0, %v10
  %v12 = add i64 %v11, %v10
  %v13 = ashr exact i64 %v9, %v12
  %v14 = sdiv i64 %v13, %v10
  %v15 = urem i64 %v14, %v11
  %v16 = sdiv exact i64 %v15, 16777216
  %v17 = mul nsw i64 %v16, %v5
  ret i64 %v17
}

define i32 @f227(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw i32 %b, 10
  %v1 = add nuw i32 %v0, -2147483648
  %v2 = add nuw nsw i32 %c, %c
  %v3 = urem i32 %v2, 16
  %v4 = sub nuw i32 %v3, %v1
  %v5 = and i32 %v2, %v4
  %v6 = add i32 %v5, %a
  %v7 = xor i32 28, 2
  %v8 = lshr exact i32 %a, 0
  %v9 = xor i32 %v8, %v7
  %v10 = xor i32 %v9, %v6
  ret i32 %v10
}

define i16 @f228(i16 %a, i16 %b, i16 %c) {
  %v0 = xor i16 %a, %b
  %v1 = add nsw i16 %v0, %c
  %v2 = shl nuw nsw i16 %v1, %v0
  %v3 = sdiv exact i16 %v2, 16
  %v4 = sub nsw i16 %v3, 62
  %v5 = urem i16 %v4, 8
  %v6 = urem i16 %v4, %v1
  %v7 = urem i16 %v6, %v5
  %v8 = sdiv exact i16 %v1, %v7
  %v9 = udiv i16 %v8, 1
  %v10 = urem i16 %v4, 256
  %v11 = sub nsw i16 %v10, -32
  %v12 = or i16 %v11, %v0
  %v13 = and i16 %v12, %v11
  %v14 = xor i16 %v13, %v9
  %v15 = sdiv exact i16 %v14, %v8
  %v16 = xor i16 %v15, %v5
  ret i16 %v16
}

define i32 @f229(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, %a
  %v1 = sdiv exact i32 %v0, 536870912
  %v2 = add nuw i32 %b, %b
  %v3 = lshr i32 63, 6
  %v4 = sdiv exact i32 %v1, %v3
  %v5 = sub i32 %v4, 85
  %v6 = lshr i32 %v5, %v2
  %v7 = udiv exact i32 %v6, %v1
  %v8 = or i32 %c, -1
  %v9 = shl nsw i32 %v8, %v7
  %v10 = shl i32 %v9, %c
  %v11 = sub i32 0, %v10
  %v12 = sub nsw i32 0, %v11
  ret i32 %v12
}

define i16 @f230(i16 %a, i16 %b, i16 %c) {
  %v0 = add i16 %a, %b
  %v1 = udiv i16 %v0, 4
  %v2 = and i16 %v1, %v1
  %v3 = urem i16 %v1, %v2
  %v4 = sdiv i16 %v3, %b
  %v5 = xor i16 %v2, %v4
  %v6 = sub i16 0, %v5
  %v7 = sub nsw i16 0, %v6
  %v8 = mul nsw i16 %v2, %v3
  %v9 = urem i16 %v8, 32
  %v10 = or disjoint i16 %b, %b
  %v11 = lshr i16 %v10, %v9
  %v12 = lshr exact i16 %v11, %v7
  %v13 = add nsw i16 %c, %c
  %v14 = or i16 %v13, %v12
  %v15 = srem i16 %v14, %v7
  %v16 = xor i16 %v15, %v10
  ret i16 %v16
}

define i32 @f231(i32 %a, i32 %b, i32 %c) {
  %v0 = shl i32 %c, %b
  %v1 = add i32 %v0, %a
  %v2 = srem i32 %v1, %v0
  %v3 = add nsw i32 %c, %v2
  %v4 = udiv i32 %v1, %v3
  %v5 = sub i32 2147483647, 1
  %v6 = sdiv exact i32 %v5, 256
  %v7 = sdiv exact i32 %v6, 1
  %v8 = mul i32 %v7, 262144
  %v9 = and i32 %v8, %v7
  %v10 = srem i32 %v9, %v4
  %v11 = and i32 %c, %c
  %v12 = add i32 %c, %c
  %v13 = ashr i32 %v12, %v11
  %v14 = or i32 %v13, %v10
  %v15 = shl nsw i32 %v14, %b
  %v16 = xor i32 %v15, 0
  %v17 = and i32 %v16, %a
  %v18 = xor i32 %v17, %v8
  ret i32 %v18
}

define i32 @f232(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %a, 64
  %v1 = xor i32 %v0, 0
  %v2 = udiv i32 %v0, %v1
  %v3 = srem i32 %v2, %v0
  %v4 = srem i32 %a, %v3
  %v5 = and i32 %v4, %v2
  %v6 = mul nuw i32 %v5, %b
  %v7 = sub i32 %v6, -17
  %v8 = mul nuw nsw i32 %v7, 16777216
  %v9 = and i32 %c, 0
  %v10 = mul i32 %v9, 512
  %v11 = srem i32 %v10, %v8
  %v12 = sdiv i32 %v11, 128
  %v13 = urem i32 %v12, 1
  %v14 = sdiv i32 %b, 8192
  %v15 = xor i32 %v14, %v13
  %v16 = shl i32 %v15, %v3
  %v17 = add nuw nsw i32 %a, %a
  %v18 = xor i32 %v17, %v16
  ret i32 %v18
}

define i64 @f233(i64 %a, i64 %b, i64 %c) {
  %v0 = or disjoint i64 %c, %c
  %v1 = lshr i64 %v0, %v0
  %v2 = xor i64 %v1, %v0
  %v3 = srem i64 %v2, %b
  %v4 = or i64 %v3, %v0
  %v5 = sub nsw i64 %v4, %c
  %v6 = xor i64 %b, %b
  %v7 = xor i64 %v6, %v5
  %v8 = sub i64 %v7, %v5
  %v9 = lshr exact i64 %v8, %v7
  %v10 = shl nuw nsw i64 %b, %v9
  %v11 = or disjoint i64 %b, %b
  %v12 = mul nuw nsw i64 %b, 0
  %v13 = xor i64 %v12, %v11
  %v14 = xor i64 %v13, %v10
  ret i64 %v14
}

define i16 @f234(i16 %a, i16 %b, i16 %c) {
  %v0 = udiv i16 %c, %a
  %v1 = sdiv i16 %v0, 1
  %v2 = sdiv i16 %v1, 2
  %v3 = sdiv i16 %v2, 8
  %v4 = shl i16 %v3, %a
  %v5 = ashr i16 %v4, %a
  %v6 = and i16 %v1, %v5
  %v7 = srem i16 %v6, %v4
  %v8 = xor i16 %v7, %v3
  %v9 = and i16 %v8, %v6
  %v10 = sub nuw i16 %v9, %v2
  ret i16 %v10
}

define i32 @f235(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %c, %c
  %v1 = sub nsw i32 %v0, 55
  %v2 = mul i32 %v1, 32768
  %v3 = sdiv exact i32 %v2, %b
  %v4 = lshr i32 -1, 3
  %v5 = ashr i32 %v4, %v3
  %v6 = ashr i32 %v5, %v4
  %v7 = urem i32 %v6, 524288
  %v8 = or disjoint i32 %v7, %v3
  %v9 = sub i32 %v8, %v5
  %v10 = and i32 %v9, %v6
  %v11 = shl i32 %v10, %v4
  %v12 = add nuw nsw i32 %v11, -96
  %v13 = add i32 %v12, 49
  %v14 = lshr exact i32 %v13, %v4
  %v15 = lshr i32 %v3, %v14
  %v16 = add nsw i32 %v3, %v15
  ret i32 %v16
}

define i32 @f236(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %b, 0
  %v1 = urem i32 %v0, %v0
  %v2 = xor i32 %v1, -1
  %v3 = xor i32 %v2, -1
  %v4 = or i32 %v3, %v1
  %v5 = or i32 %v3, %a
  %v6 = mul i32 69, %v1
  %v7 = sdiv i32 %a, 536870912
  %v8 = urem i32 %v7, %v6
  %v9 = add nsw i32 %a, %a
  %v10 = sdiv i32 %v9, %v8
  %v11 = or i32 %v10, 0
  %v12 = mul nsw i32 28, 6
  %v13 = sub i32 %v12, %v11
  %v14 = sdiv i32 %v13, %v5
  %v15 = and i32 %v14, %v8
  %v16 = srem i32 %v15, %c
  %v17 = urem i32 %v16, %v4
  %v18 = srem i32 %v17, 1
  ret i32 %v18
}

define i8 @f237(i8 %a, i8 %b, i8 %c) {
  %v0 = and i8 %b, %c
  %v1 = xor i8 %v0, %a
  %v2 = and i8 %v1, %v0
  %v3 = ashr exact i8 %a, %v2
  %v4 = udiv exact i8 %v3, 8
  %v5 = xor i8 %v4, -1
  %v6 = xor i8 %v5, -1
  %v7 = add nsw i8 90, 1
  %v8 = add i8 %v7, %v6
  %v9 = xor i8 %a, %a
  %v10 = mul nsw i8 %v9, %v9
  %v11 = ashr exact i8 %v10, %v8
  %v12 = srem i8 %v11, %b
  %v13 = urem i8 %v12, 1
  %v14 = lshr i8 %v13, %v9
  %v15 = srem i8 %v11, %v14
  ret i8 %v15
}

define i32 @f238(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr i32 %b, %a
  %v1 = ashr exact i32 %a, %v0
  %v2 = add nsw i32 %v1, %v0
  %v3 = srem i32 %b, %v2
  %v4 = udiv i32 %v3, %v2
  %v5 = sub i32 %v4, 96
  %v6 = urem i32 %v5, 32
  %v7 = srem i32 %v6, %v4
  %v8 = urem i32 %v6, 134217728
  %v9 = add i32 %v8, -67
  %v10 = add nsw i32 %v9, -4
  %v11 = xor i32 36, %v10
  %v12 = or i32 -82, 0
  %v13 = urem i32 %v3, %v12
  %v14 = sdiv exact i32 %a, %b
  %v15 = xor i32 %v14, %v13
  %v16 = xor i32 %v15, %v11
  %v17 = xor i32 %v16, %v7
  ret i32 %v17
}

define i64 @f239(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv i64 %c, 1
  %v1 = shl nsw i64 %v0, %b
  %v2 = lshr i64 %v1, %c
  %v3 = udiv exact i64 %v2, 1024
  %v4 = add i64 %a, %a
  %v5 = srem i64 %v4, %v3
  %v6 = sub i64 %v5, -8
  %v7 = sdiv i64 87, 5
  %v8 = or disjoint i64 %v7, %v6
  %v9 = add nsw i64 %v8, %v4
  %v10 = sdiv i64 %v9, 2199023255552
  ret i64 %v10
}

define i64 @f240(i64 %a, i64 %b, i64 %c) {
  %v0 = or i64 %b, -1
  %v1 = xor i64 %v0, -1
  %v2 = xor i64 %v1, -1
  %v3 = sub nsw i64 %v2, %v0
  %v4 = sdiv exact i64 %v3, %v3
  %v5 = udiv exact i64 %v2, 268435456
  %v6 = xor i64 %v5, %v4
  %v7 = or disjoint i64 %b, -1
  %v8 = xor i64 %v7, %v6
  ret i64 %v8
}

define i64 @f241(i64 %a, i64 %b, i64 %c) {
  %v0 = and i64 %c, %c
  %v1 = udiv i64 %v0, %c
  %v2 = or i64 %v1, %a
  %v3 = ashr i64 %v2, %v1
  %v4 = add i64 %v3, 84
  %v5 = add nsw i64 %v4, 21
  %v6 = sub i64 %v5, %b
  %v7 = shl nuw nsw i64 %v6, %v6
  %v8 = urem i64 %v7, %b
  %v9 = and i64 %v8, %b
  %v10 = urem i64 %v9, %v1
  %v11 = or i64 %v10, %v10
  ret i64 %v11
}

define i32 @f242(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, %b
  %v1 = or i32 %c, -1
  %v2 = xor i32 %v1, %v0
  %v3 = lshr exact i32 %v2, %c
  %v4 = urem i32 %v3, %v2
  %v5 = add nuw i32 %v4, -99
  %v6 = add i32 %v5, 90
  %v7 = and i32 %v1, %v6
  %v8 = xor i32 %v7, %v7
  %v9 = ashr exact i32 %v8, %v4
  %v10 = shl nsw i32 %v9, %v9
  %v11 = lshr i32 %v10, %a
  %v12 = or disjoint i32 -1, %v11
  %v13 = and i32 %v12, %v3
  %v14 = and i32 -6, %v13
  %v15 = mul nsw i32 %c, 0
  %v16 = xor i32 %v15, %v14
  ret i32 %v16
}

define i32 @f243(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nsw i32 %b, %a
  %v1 = or disjoint i32 2147483647, 1
  %v2 = sub nsw i32 %v1, 0
  %v3 = or disjoint i32 %v2, %v0
  %v4 = xor i32 %v2, %v0
  %v5 = ashr exact i32 %v4, %v3
  %v6 = udiv i32 %v5, 8388608
  %v7 = add nsw i32 %b, %b
  %v8 = shl i32 %v7, %v3
  %v9 = and i32 85, %v1
  %v10 = xor i32 %v9, %v8
  %v11 = xor i32 %v10, %v6
  ret i32 %v11
}

define i8 @f244(i8 %a, i8 %b, i8 %c) {
  %v0 = udiv i8 %b, %b
  %v1 = mul i8 1, %v0
  %v2 = and i8 127, 6
  %v3 = lshr exact i8 %v2, %v1
  %v4 = srem i8 %c, %v3
  %v5 = or disjoint i8 %v4, %v0
  %v6 = and i8 %c, 0
  %v7 = sub i8 %v0, -65
  %v8 = xor i8 %v7, %v1
  %v9 = xor i8 %v8, %a
  %v10 = xor i8 %v9, %v7
  %v11 = add nsw i8 %v5, %v10
  %v12 = xor i8 %v11, %v6
  %v13 = xor i8 %v12, %v5
  ret i8 %v13
}

define i32 @f245(i32 %a, i32 %b, i32 %c) {
  %v0 = urem i32 %b, 1
  %v1 = add nuw i32 %v0, 21
  %v2 = add i32 %v1, 4
  %v3 = srem i32 %v2, %a
  %v4 = and i32 52, %v3
  %v5 = urem i32 %v3, %a
  %v6 = mul nuw i32 %v5, %v4
  %v7 = and i32 %v6, %v2
  %v8 = srem i32 %v7, %v0
  %v9 = or i32 %b, %b
  %v10 = and i32 %v9, %v8
  %v11 = add i32 %v10, %v3
  %v12 = ashr exact i32 %v11, %v8
  %v13 = udiv i32 %v12, %v11
  %v14 = sdiv i32 %v10, 1024
  %v15 = srem i32 %v14, %v13
  %v16 = xor i32 %v15, -1
  %v17 = xor i32 %v16, -1
  %v18 = sdiv i32 %v5, %v17
  %v19 = add i32 %a, %a
  %v20 = xor i32 %v19, %v18
  ret i32 %v20
}

define i32 @f246(i32 %a, i32 %b, i32 %c) {
  %v0 = add i32 %a, %b
  %v1 = ashr i32 %v0, %b
  %v2 = sdiv i32 %v1, 32768
  %v3 = and i32 %v2, %v0
  %v4 = shl nuw i32 %v3, %b
  %v5 = sub nuw i32 %v4, 71
  %v6 = or disjoint i32 %v5, %v5
  %v7 = lshr exact i32 %v6, %a
  %v8 = sdiv i32 %v5, %v7
  ret i32 %v8
}

define i8 @f247(i8 %a, i8 %b, i8 %c) {
  %v0 = mul nuw nsw i8 %b, %a
  %v1 = sdiv i8 %v0, 1
  %v2 = sdiv exact i8 %a, 16
  %v3 = srem i8 %v2, %v1
  %v4 = mul nsw i8 %v3, %v0
  %v5 = add nuw i8 18, %v4
  %v6 = sdiv exact i8 %v5, 4
  %v7 = mul nuw i8 %v6, %v1
  %v8 = shl nuw i8 %v7, %v3
  %v9 = xor i8 %v8, %v7
  %v10 = srem i8 %v9, %v9
  %v11 = urem i8 %v10, %v5
  %v12 = shl i8 %v11, %v4
  %v13 = sub nsw i8 %v12, %v10
  %v14 = ashr i8 %v13, %v2
  %v15 = sub i8 %v14, -81
  %v16 = xor i8 %v15, -1
  %v17 = xor i8 %v16, -1
  %v18 = shl i8 %v9, %v17
  %v19 = and i8 -22, %v18
  ret i8 %v19
}

define i32 @f248(i32 %a, i32 %b, i32 %c) {
  %v0 = sub i32 %a, %c
  %v1 = lshr i32 %v0, %v0
  %v2 = shl nsw i32 %v1, %v0
  %v3 = urem i32 %v2, 4
  %v4 = and i32 %v3, %c
  %v5 = xor i32 %v4, %v0
  %v6 = urem i32 %v5, 4194304
  %v7 = add nuw i32 %v6, 77
  %v8 = add nuw i32 %v7, -20
  %v9 = sdiv i32 %v8, %v4
  %v10 = ashr exact i32 %v9, %v9
  %v11 = add i32 %v10, %v3
  %v12 = or i32 %v11, %v0
  %v13 = add i32 %v12, %v9
  ret i32 %v13
}

define i16 @f249(i16 %a, i16 %b, i16 %c) {
  %v0 = mul nuw i16 %b, %a
  %v1 = sub nsw i16 -25, 2
  %v2 = add nuw i16 %v1, %v0
  %v3 = sdiv i16 %v2, %a
  %v4 = and i16 %v3, %v1
  %v5 = lshr i16 %a, %v4
  %v6 = or i16 %b, %b
  %v7 = sub nuw i16 0, %v6
  %v8 = sub nuw i16 0, %v7
  %v9 = xor i16 %v8, %v5
  %v10 = xor i16 %v9, %v0
  ret i16 %v10
}

define i32 @f250(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %c, %c
  %v1 = udiv i32 %v0, %c
  %v2 = urem i32 %v1, %v1
  %v3 = shl nsw i32 %v2, %v0
  %v4 = or i32 %v3, %v2
  %v5 = sub nuw nsw i32 %v4, %a
  %v6 = srem i32 %v5, %v1
  %v7 = add i32 %v6, 58
  %v8 = add nsw i32 %v7, 16
  %v9 = lshr i32 %b, %v8
  %v10 = mul nsw i32 %v9, %v3
  %v11 = sdiv exact i32 %v10, -2147483648
  %v12 = or i32 %v11, %v2
  %v13 = sub nuw i32 %v12, %v11
  %v14 = shl nsw i32 %c, %v13
  %v15 = and i32 %v14, %v5
  %v16 = xor i32 %c, %c
  %v17 = xor i32 %v16, %v15
  ret i32 %v17
}

define i32 @f251(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv exact i32 %a, 8192
  %v1 = add i32 %a, %a
  %v2 = xor i32 47, %v1
  %v3 = udiv i32 %v2, %v0
  %v4 = lshr exact i32 %v3, %c
  %v5 = sdiv exact i32 %v4, 16777216
  %v6 = sdiv i32 %v5, 1
  %v7 = sdiv i32 %v6, %v3
  %v8 = udiv exact i32 %v7, 16
  %v9 = sub nuw nsw i32 %v8, %b
  ret i32 %v9
}

define i32 @f252(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %b, %b
  %v1 = ashr exact i32 %v0, %b
  %v2 = urem i32 -90, 4
  %v3 = and i32 %c, 0
  %v4 = or i32 %a, %a
  %v5 = sub nsw i32 %v4, 41
  %v6 = add nuw nsw i32 %c, %c
  %v7 = mul nuw nsw i32 %v6, 1073741824
  %v8 = or i32 %v0, %v7
  %v9 = srem i32 %v8, %v5
  %v10 = add i32 %v9, 27
  %v11 = add nsw i32 %v10, -11
  %v12 = and i32 36, %v5
  %v13 = xor i32 %v12, %v11
  %v14 = xor i32 %v13, %v3
  %v15 = xor i32 %v14, %v2
  %v16 = xor i32 %v15, %v1
  ret i32 %v16
}

define i16 @f253(i16 %a, i16 %b, i16 %c) {
  %v0 = add i16 %b, %b
  %v1 = sdiv i16 %v0, 2
  %v2 = and i16 %v1, %v0
  %v3 = or disjoint i16 %v2, %v1
  %v4 = sdiv i16 %v3, %v0
  %v5 = sdiv i16 %v4, 128
  %v6 = mul i16 %v5, %a
  %v7 = mul i16 %v6, %b
  %v8 = udiv exact i16 %v2, %v7
  %v9 = mul i16 %v8, 1
  %v10 = mul i16 %v9, 512
  %v11 = mul i16 %v10, %v9
  %v12 = urem i16 %v11, 512
  %v13 = and i16 %c, %v12
  ret i16 %v13
}

define i16 @f254(i16 %a, i16 %b, i16 %c) {
  %v0 = sub nsw i16 %a, -32768
  %v1 = sub nsw i16 0, %a
  %v2 = sub nuw i16 0, %v1
  %v3 = sdiv i16 %b, 1
  %v4 = and i16 %v3, -1
  %v5 = ashr i16 %v4, %v4
  %v6 = mul nsw i16 %a, %v5
  %v7 = srem i16 %a, %v6
  %v8 = sub i16 %a, -20
  %v9 = add nuw i16 %b, %b
  %v10 = and i16 %a, 0
  %v11 = ashr i16 %v9, %v10
  %v12 = xor i16 %v11, %v9
  %v13 = xor i16 %v12, %v8
  %v14 = xor i16 %v13, %v7
  %v15 = xor i16 %v14, %v2
  %v16 = xor i16 %v15, %v0
  ret i16 %v16
}

define i32 @f255(i32 %a, i32 %b, i32 %c) {
  %v0 = mul i32 %c, 134217728
  %v1 = mul nuw nsw i32 %v0, 2097152
  %v2 = sdiv exact i32 %v1, %a
  %v3 = ashr i32 %v2, %v0
  %v4 = udiv i32 %v3, 32768
  %v5 = or i32 %v4, %v2
  %v6 = lshr i32 %v5, %v5
  %v7 = srem i32 %v6, %v4
  %v8 = sdiv exact i32 %v7, 256
  %v9 = mul i32 %v8, %v0
  %v10 = lshr exact i32 %v9, %v7
  %v11 = mul i32 %v10, 2048
  %v12 = or i32 %b, %v11
  %v13 = lshr i32 %v12, %v10
  %v14 = sdiv i32 %v1, 2
  %v15 = xor i32 %v14, -1
  %v16 = xor i32 %v15, -1
  %v17 = xor i32 %v16, %v13
  ret i32 %v17
}

define i16 @f256(i16 %a, i16 %b, i16 %c) {
  %v0 = udiv i16 %c, %c
  %v1 = mul nuw nsw i16 -32768, 4
  %v2 = mul nuw i16 %v1, %v0
  %v3 = urem i16 %v2, 64
  %v4 = sub i16 %a, %v0
  %v5 = xor i16 %v4, -1
  %v6 = xor i16 %v5, -1
  %v7 = xor i16 -67, 5
  %v8 = udiv i16 %v3, %v4
  %v9 = xor i16 %v8, %v7
  %v10 = xor i16 %v9, %v6
  %v11 = xor i16 %v10, %v3
  ret i16 %v11
}

define i32 @f257(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %b, %a
  %v1 = sdiv i32 %v0, 8388608
  %v2 = ashr i32 %v1, %v0
  %v3 = sdiv exact i32 %v2, 65536
  %v4 = and i32 %v3, %v2
  %v5 = add nuw i32 %v4, 49
  %v6 = add i32 %v5, -16
  %v7 = sub nuw nsw i32 %v6, 56
  %v8 = udiv exact i32 %v7, %c
  %v9 = and i32 %v8, %v6
  %v10 = udiv exact i32 %v9, %v2
  %v11 = xor i32 %v10, %b
  %v12 = xor i32 %v11, %b
  %v13 = udiv exact i32 %v10, 67108864
  %v14 = add i32 %v13, 77
  %v15 = add i32 %v14, -2147483648
  %v16 = xor i32 -2147483648, %v15
  %v17 = xor i32 %v16, %v12
  ret i32 %v17
}

define i32 @f258(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %c, %c
  %v1 = udiv i32 %v0, %a
  %v2 = or disjoint i32 %v1, %c
  %v3 = srem i32 %v2, %v1
  %v4 = sdiv i32 %v3, %c
  %v5 = mul i32 %v4, %v0
  %v6 = and i32 %b, 0
  %v7 = sub nsw i32 %v6, -93
  %v8 = or disjoint i32 %v7, %v5
  %v9 = and i32 %c, 0
  %v10 = sdiv exact i32 %v9, %v9
  %v11 = sdiv i32 %v10, %v6
  %v12 = ashr i32 %v4, %v11
  %v13 = sub nsw i32 %v12, %c
  %v14 = add i32 %v13, %v8
  %v15 = add nuw nsw i32 %v14, %v0
  %v16 = srem i32 %v15, %v3
  %v17 = shl nsw i32 %v16, %v0
  %v18 = sub i32 %v17, %v5
  %v19 = ashr i32 %v18, %v9
  ret i32 %v19
}

define i32 @f259(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 %b, %b
  %v1 = sdiv exact i32 %v0, %v0
  %v2 = and i32 %a, 0
  %v3 = udiv i32 %v2, %v1
  %v4 = mul nuw i32 %b, %v3
  %v5 = mul i32 %v4, %v0
  %v6 = urem i32 %v5, %v5
  %v7 = udiv i32 %a, %v6
  %v8 = xor i32 %b, %v5
  %v9 = and i32 %v3, %v6
  %v10 = mul nsw i32 %v9, %v2
  %v11 = and i32 %v10, %b
  %v12 = lshr i32 %v9, %v11
  %v13 = sdiv i32 %c, 1
  %v14 = xor i32 %v13, %v12
  %v15 = add nuw nsw i32 %v4, -57
  %v16 = add nuw nsw i32 %v15, 99
  %v17 = xor i32 %v16, %v14
  %v18 = xor i32 %v17, %v8
  %v19 = xor i32 %v18, %v7
  ret i32 %v19
}

define i8 @f260(i8 %a, i8 %b, i8 %c) {
  %v0 = udiv i8 %b, %c
  %v1 = and i8 %b, %v0
  %v2 = add nuw i8 %v1, %c
  %v3 = or disjoint i8 %v2, %v1
  %v4 = or i8 %a, -1
  %v5 = sub nuw i8 %c, %v4
  %v6 = urem i8 %v5, %v3
  %v7 = sdiv exact i8 %v6, 4
  %v8 = mul nuw i8 %v7, %c
  %v9 = urem i8 %v8, %c
  ret i8 %v9
}

define i32 @f261(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv exact i32 %c, %c
  %v1 = xor i32 %v0, %b
  %v2 = and i32 %v1, %c
  %v3 = mul nuw i32 %v2, %v0
  %v4 = sub i32 %v0, -90
  %v5 = mul i32 %v1, %v2
  %v6 = xor i32 %v5, %v4
  %v7 = add i32 %v6, %v3
  %v8 = udiv i32 %v7, 536870912
  %v9 = and i32 %v8, %v3
  %v10 = xor i32 %v9, -1
  %v11 = xor i32 %v10, -1
  %v12 = add nsw i32 %v9, %v11
  %v13 = urem i32 %c, %v12
  %v14 = sub i32 %v13, 92
  %v15 = mul nsw i32 %v14, 8192
  ret i32 %v15
}

define i32 @f262(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 4, %a
  %v1 = mul nsw i32 %v0, %v0
  %v2 = lshr i32 51, 2
  %v3 = sub i32 %v2, -68
  %v4 = udiv exact i32 %v3, 16777216
  %v5 = mul i32 %v1, 16384
  %v6 = sdiv i32 %v5, 2048
  %v7 = xor i32 %v6, %v4
  %v8 = xor i32 %v7, %v1
  ret i32 %v8
}

define i64 @f263(i64 %a, i64 %b, i64 %c) {
  %v0 = add nsw i64 %a, 90
  %v1 = add nsw i64 %v0, 44
  %v2 = srem i64 %v1, %v1
  %v3 = xor i64 %v2, %a
  %v4 = lshr exact i64 %v3, %v1
  %v5 = sdiv exact i64 %v4, %c
  %v6 = sdiv exact i64 %v5, 536870912
  %v7 = add nuw nsw i64 %v6, -1
  %v8 = add nuw i64 %v7, -75
  %v9 = sub nuw i64 %a, 9223372036854775807
  %v10 = urem i64 %v9, %v8
  %v11 = sdiv exact i64 %v10, %v6
  %v12 = sdiv i64 %v11, 1125899906842624
  %v13 = mul nuw i64 %v12, 8589934592
  %v14 = add nsw i64 %v13, %v13
  %v15 = srem i64 %v6, %v14
  %v16 = urem i64 %v15, %v15
  %v17 = mul i64 %v16, 72057594037927936
  ret i64 %v17
}

define i8 @f264(i8 %a, i8 %b, i8 %c) {
  %v0 = xor i8 %c, %a
  %v1 = and i8 %a, %v0
  %v2 = sdiv exact i8 %v1, 2
  %v3 = sub nuw nsw i8 %c, %v0
  %v4 = sub i8 %v1, -40
  %v5 = sub nuw i8 %v4, %v3
  %v6 = or disjoint i8 %v5, %v2
  %v7 = or disjoint i8 %v6, %v2
  %v8 = sdiv i8 %v7, %v6
  %v9 = or i8 %v8, %v8
  ret i8 %v9
}

define i32 @f265(i32 %a, i32 %b, i32 %c) {
  %v0 = add nuw i32 %c, %c
  %v1 = add i32 %v0, %c
  %v2 = or i32 %c, %c
  %v3 = add nuw i32 %v2, %v0
  %v4 = urem i32 %v3, 134217728
  %v5 = xor i32 %v4, %v3
  %v6 = udiv i32 %v5, %v4
  %v7 = urem i32 %v2, 8
  %v8 = xor i32 %v7, %v6
  %v9 = xor i32 %v8, %v1
  ret i32 %v9
}

define i32 @f266(i32 %a, i32 %b, i32 %c) {
  %v0 = shl i32 %a, %a
  %v1 = srem i32 %v0, %v0
  %v2 = and i32 %c, %c
  %v3 = ashr exact i32 %v2, %v1
  %v4 = add nuw i32 %c, %c
  %v5 = or i32 %v4, %v3
  %v6 = udiv i32 %v5, %v5
  %v7 = shl nsw i32 10, 6
  %v8 = sub i32 %v7, -93
  %v9 = ashr i32 %v8, %v6
  %v10 = add nuw nsw i32 %v9, 2147483647
  %v11 = add i32 %v10, -47
  %v12 = lshr exact i32 %v11, %a
  %v13 = mul nuw i32 %v12, %v11
  %v14 = urem i32 69, 3
  %v15 = udiv i32 %v7, %c
  %v16 = xor i32 %v15, %v14
  %v17 = xor i32 %v16, %v13
  ret i32 %v17
}

define i32 @f267(i32 %a, i32 %b, i32 %c) {
  %v0 = xor i32 %a, %c
  %v1 = or i32 -83, 3
  %v2 = srem i32 %v1, %v0
  %v3 = mul i32 %v2, 4
  %v4 = ashr i32 %v3, %c
  %v5 = mul nuw nsw i32 %v3, 4194304
  %v6 = xor i32 %v0, -1
  %v7 = xor i32 %v6, -1
  %v8 = udiv exact i32 %v7, %v5
  %v9 = sub nuw i32 %c, 0
  %v10 = xor i32 -20, %v9
  %v11 = sub i32 %v10, %v8
  %v12 = sub nsw i32 %v2, %a
  %v13 = add nuw nsw i32 %v12, %v11
  %v14 = udiv i32 %v13, 131072
  %v15 = mul i32 %v14, 134217728
  %v16 = and i32 %a, %a
  %v17 = xor i32 %v16, %v15
  %v18 = xor i32 %v17, %v4
  ret i32 %v18
}

define i8 @f268(i8 %a, i8 %b, i8 %c) {
  %v0 = and i8 %a, %c
  %v1 = ashr i8 %a, %v0
  %v2 = urem i8 %v1, %a
  %v3 = xor i8 %v2, -1
  %v4 = xor i8 %v3, -1
  %v5 = add nuw i8 %v4, %v4
  %v6 = urem i8 %v5, %v0
  %v7 = udiv exact i8 %v6, 2
  %v8 = ashr exact i8 %v7, %c
  %v9 = mul nuw i8 %a, 4
  %v10 = xor i8 %v9, %v8
  ret i8 %v10
}

define i16 @f269(i16 %a, i16 %b, i16 %c) {
  %v0 = add i16 %c, %b
  %v1 = add i16 %b, %b
  %v2 = sub nuw i16 %v1, 0
  %v3 = or i16 %v2, %v0
  %v4 = lshr i16 %v2, %v1
  %v5 = add nsw i16 %b, %b
  %v6 = sdiv i16 %v5, %v4
  %v7 = shl nuw nsw i16 %v1, %v6
  %v8 = mul nsw i16 %v7, 64
  %v9 = ashr exact i16 %v8, %a
  %v10 = udiv exact i16 -24, 2
  %v11 = sub i16 %v10, 16
  %v12 = ashr i16 %v11, %v9
  %v13 = ashr exact i16 %v11, %v12
  %v14 = mul nuw i16 %v8, 1
  %v15 = xor i16 %v14, -1
  %v16 = xor i16 %v15, -1
  %v17 = xor i16 %v16, %v13
  %v18 = xor i16 %v17, %v3
  ret i16 %v18
}

define i16 @f270(i16 %a, i16 %b, i16 %c) {
  %v0 = mul nuw nsw i16 %b, 4
  %v1 = xor i16 %v0, -1
  %v2 = xor i16 %v1, -1
  %v3 = sdiv i16 %a, %b
  %v4 = urem i16 %v3, 16384
  %v5 = or i16 %v4, %v2
  %v6 = sub i16 %v5, -92
  %v7 = sub nsw i16 %c, %c
  %v8 = urem i16 %v6, %v7
  %v9 = urem i16 %v8, %v6
  %v10 = ashr i16 %v9, %v9
  %v11 = xor i16 %v10, %v6
  %v12 = mul nuw i16 %v2, 1
  %v13 = xor i16 %v12, %v11
  ret i16 %v13
}

define i32 @f271(i32 %a, i32 %b, i32 %c) {
  %v0 = or i32 %c, %c
  %v1 = srem i32 %v0, %v0
  %v2 = udiv i32 %v1, %v1
  %v3 = add nuw i32 63, 7
  %v4 = xor i32 %v3, %b
  %v5 = sdiv i32 %v4, %v2
  %v6 = udiv i32 %a, 65536
  %v7 = add nuw i32 %v6, 0
  %v8 = sub nuw nsw i32 %v7, -65
  %v9 = udiv i32 %v8, %v5
  %v10 = xor i32 %v9, %a
  %v11 = sub nsw i32 %v10, 64
  %v12 = or disjoint i32 %a, %a
  %v13 = add i32 %v12, %v7
  %v14 = add nuw i32 %c, %c
  %v15 = mul nsw i32 %v14, %v11
  %v16 = srem i32 %v15, %v13
  %v17 = sub nuw nsw i32 %v16, %v11
  %v18 = add nuw i32 %v17, %v12
  %v19 = or disjoint i32 %b, -1
  %v20 = xor i32 %v19, %v18
  ret i32 %v20
}

define i32 @f272(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr exact i32 %b, %a
  %v1 = udiv exact i32 %v0, 256
  %v2 = xor i32 %v1, %a
  %v3 = mul i32 %v2, 2
  %v4 = shl nuw i32 %v3, %v1
  %v5 = sdiv exact i32 %v4, 4
  %v6 = ashr exact i32 %v5, %v3
  %v7 = sdiv exact i32 %v6, %v3
  %v8 = sub nsw i32 %v7, %v4
  %v9 = sub nuw nsw i32 %v8, 24
  ret i32 %v9
}

define i32 @f273(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 5, 0
  %v1 = udiv exact i32 %v0, 16
  %v2 = sdiv i32 %c, 2
  %v3 = shl i32 %v2, %v1
  %v4 = lshr i32 %v1, %v3
  %v5 = add nsw i32 47, %v4
  %v6 = ashr i32 %v5, %v5
  %v7 = mul i32 %v0, %v6
  %v8 = sub nsw i32 %v7, 50
  %v9 = add nuw nsw i32 %v8, -52
  %v10 = add nuw nsw i32 %v9, 2147483647
  ret i32 %v10
}

define i32 @f274(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %a, 1024
  %v1 = add i32 %a, %a
  %v2 = add nuw i32 %v1, %a
  %v3 = lshr i32 %v1, %v0
  %v4 = mul nuw nsw i32 %v3, %v3
  %v5 = shl nuw i32 %v4, %v2
  %v6 = udiv exact i32 7, 1
  %v7 = sdiv i32 %v0, 8
  %v8 = xor i32 %v7, %v6
  %v9 = xor i32 %v8, %v5
  %v10 = xor i32 %v9, %v0
  ret i32 %v10
}

define i32 @f275(i32 %a, i32 %b, i32 %c) {
  %v0 = mul nuw i32 %a, %b
  %v1 = sdiv exact i32 %v0, %b
  %v2 = srem i32 %a, %v1
  %v3 = xor i32 %v2, %c
  %v4 = sub i32 %v3, 88
  %v5 = add nuw i32 %v4, -78
  %v6 = add nuw nsw i32 %v5, -56
  %v7 = mul i32 %b, 0
  %v8 = sub nuw i32 %v7, %v6
  %v9 = sub nuw nsw i32 %v8, -9
  %v10 = xor i32 %v9, %v1
  %v11 = xor i32 %b, %b
  %v12 = urem i32 %v11, 1
  %v13 = lshr exact i32 %v12, %v10
  %v14 = urem i32 %c, %v13
  %v15 = mul nsw i32 %v14, %v13
  %v16 = and i32 %v0, %v15
  %v17 = shl i32 %v16, %v10
  %v18 = and i32 %b, 0
  %v19 = xor i32 %v18, %v17
  ret i32 %v19
}

define i32 @f276(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 %a, 0
  %v1 = xor i32 %c, %v0
  %v2 = and i32 %v1, %c
  %v3 = add nuw i32 %c, %c
  %v4 = lshr exact i32 %v3, 0
  %v5 = lshr i32 %v4, %v2
  %v6 = udiv i32 %v5, 1
  %v7 = xor i32 %v6, %v2
  %v8 = mul i32 %v7, 8388608
  %v9 = add i32 %v8, %v7
  %v10 = sub i32 %c, %c
  %v11 = xor i32 %v10, %v9
  ret i32 %v11
}

define i32 @f277(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %c, %a
  %v1 = add i32 %v0, 0
  %v2 = mul nuw nsw i32 %v1, 67108864
  %v3 = lshr exact i32 %v0, %v2
  %v4 = sub i32 %v3, %c
  %v5 = shl i32 %v4, %v4
  %v6 = urem i32 %v5, 8388608
  %v7 = ashr exact i32 %v5, %v6
  %v8 = lshr i32 %v7, %b
  %v9 = xor i32 %v8, %v8
  %v10 = add i32 %a, %a
  %v11 = sdiv exact i32 %v10, 128
  %v12 = lshr i32 %v11, %v9
  %v13 = or i32 62, 4
  %v14 = or i32 50, %v13
  %v15 = sub i32 -89, 3
  %v16 = sdiv exact i32 %v15, %v14
  %v17 = udiv exact i32 %v16, %v10
  %v18 = lshr exact i32 %v17, %v12
  %v19 = ashr i32 %v18, %v8
  ret i32 %v19
}

define i32 @f278(i32 %a, i32 %b, i32 %c) {
  %v0 = ashr i32 %b, %b
  %v1 = add i32 %v0, %v0
  %v2 = urem i32 %v1, %b
  %v3 = and i32 %v2, %b
  %v4 = ashr exact i32 %v3, %v0
  %v5 = shl nuw i32 %v4, %v3
  %v6 = ashr exact i32 %v5, %v1
  %v7 = xor i32 -23, %v6
  %v8 = add nuw nsw i32 %v7, %v4
  %v9 = sdiv i32 %v8, %a
  %v10 = add i32 %v3, %v9
  ret i32 %v10
}

define i16 @f279(i16 %a, i16 %b, i16 %c) {
  %v0 = urem i16 %b, %a
  %v1 = and i16 -92, 2
  %v2 = mul i16 %v1, %v0
  %v3 = udiv i16 %v2, %v1
  %v4 = sub nuw nsw i16 %v3, %v3
  %v5 = add i16 %v4, -99
  %v6 = add nsw i16 %v5, -19
  %v7 = lshr exact i16 %v6, %v6
  %v8 = ashr exact i16 %v7, %a
  %v9 = sub nuw nsw i16 %v0, %v2
  %v10 = sdiv exact i16 %v9, %v8
  %v11 = lshr exact i16 %v0, %v10
  %v12 = and i16 %a, %a
  %v13 = xor i16 %v12, %v11
  %v14 = udiv exact i16 %v13, %v11
  %v15 = srem i16 %b, %v14
  %v16 = add nsw i16 %v15, 32
  %v17 = add i16 %v16, 5
  %v18 = sub i16 %v17, -1
  ret i16 %v18
}

define i32 @f280(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %b, 1
  %v1 = add nsw i32 %v0, %c
  %v2 = lshr i32 %v1, %b
  %v3 = urem i32 -37, 0
  %v4 = sdiv i32 %c, 2097152
  %v5 = urem i32 %v4, %v2
  %v6 = shl nuw nsw i32 %v5, %v3
  %v7 = sub i32 0, %v2
  %v8 = sub i32 0, %v7
  %v9 = sdiv i32 %v8, 262144
  %v10 = or disjoint i32 %v9, %v6
  %v11 = sub nuw i32 %v10, 39
  %v12 = xor i32 %v11, %v2
  ret i32 %v12
}

define i16 @f281(i16 %a, i16 %b, i16 %c) {
  %v0 = sub i16 0, %c
  %v1 = sub nuw i16 0, %v0
  %v2 = urem i16 %v1, %v1
  %v3 = sub nuw nsw i16 %a, -77
  %v4 = sdiv exact i16 %v3, %v2
  %v5 = and i16 %v2, %v4
  %v6 = udiv i16 %b, %v5
  %v7 = xor i16 %v6, %v1
  %v8 = and i16 12, %v7
  %v9 = sub nsw i16 %v8, %v6
  %v10 = sdiv i16 %v9, 32
  %v11 = udiv i16 %v7, %v10
  %v12 = or disjoint i16 61, 5
  %v13 = and i16 %b, %b
  %v14 = xor i16 %v13, %v12
  %v15 = xor i16 %v14, %v11
  ret i16 %v15
}

define i64 @f282(i64 %a, i64 %b, i64 %c) {
  %v0 = udiv exact i64 %a, %a
  %v1 = sub nsw i64 %v0, %a
  %v2 = sub nuw i64 %v1, %v0
  %v3 = and i64 %v2, %v1
  %v4 = mul nuw i64 %v3, %v0
  %v5 = urem i64 %v4, %v2
  %v6 = sdiv i64 %v5, 17592186044416
  %v7 = sub i64 %v5, -42
  %v8 = sdiv exact i64 %a, %v7
  %v9 = urem i64 %v8, %v6
  %v10 = add nsw i64 %v9, %v1
  ret i64 %v10
}

define i32 @f283(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nsw i32 %b, 0
  %v1 = udiv i32 -70, 1
  %v2 = ashr exact i32 %v1, %v0
  %v3 = sdiv exact i32 %v2, 1024
  %v4 = lshr i32 %v3, %b
  %v5 = and i32 37, %v4
  %v6 = sdiv exact i32 %v5, %v2
  %v7 = sub i32 %v6, 72
  %v8 = mul nuw nsw i32 %a, 0
  %v9 = add nuw i32 %a, %a
  %v10 = xor i32 %v9, %v8
  %v11 = xor i32 %v10, %v7
  ret i32 %v11
}

define i32 @f284(i32 %a, i32 %b, i32 %c) {
  %v0 = add nsw i32 %c, -54
  %v1 = add nsw i32 %v0, 2147483647
  %v2 = shl i32 %v1, %c
  %v3 = sdiv exact i32 %v2, %c
  %v4 = and i32 %v3, %c
  %v5 = sdiv i32 %v4, 1073741824
  %v6 = xor i32 %v5, -1
  %v7 = xor i32 %v6, -1
  %v8 = add i32 -96, %v7
  %v9 = xor i32 %a, %a
  %v10 = xor i32 %v9, %v8
  ret i32 %v10
}

define i32 @f285(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %a, %a
  %v1 = ashr i32 %v0, %a
  %v2 = udiv i32 %v1, %c
  %v3 = and i32 %v2, %v2
  %v4 = or i32 %a, %a
  %v5 = udiv i32 %v1, %a
  %v6 = sub nsw i32 %v5, %v4
  %v7 = lshr i32 %v6, %v3
  %v8 = lshr i32 %v7, %v0
  %v9 = urem i32 %v8, %v4
  %v10 = xor i32 %v9, %v3
  %v11 = mul nsw i32 -44, %v9
  %v12 = or i32 %v6, %v11
  %v13 = add i32 %v12, 9
  %v14 = add nuw i32 %v13, 42
  %v15 = xor i32 %v14, %v10
  ret i32 %v15
}

define i16 @f286(i16 %a, i16 %b, i16 %c) {
  %v0 = sub nuw i16 %b, %a
  %v1 = sub nuw nsw i16 %a, 82
  %v2 = and i16 22, %v1
  %v3 = mul i16 %v2, %v2
  %v4 = mul i16 %v3, %v0
  %v5 = and i16 %v4, %v0
  %v6 = urem i16 %v3, %v5
  %v7 = ashr i16 %b, %v6
  %v8 = add i16 %a, %a
  %v9 = sub i16 %v8, 25
  %v10 = mul i16 %v7, %v9
  %v11 = and i16 %v1, %v6
  %v12 = lshr i16 %v10, %v11
  %v13 = sdiv exact i16 %v12, 128
  %v14 = udiv i16 %v13, %v10
  %v15 = xor i16 %v14, %v7
  %v16 = and i16 %v15, %v3
  %v17 = srem i16 -87, 6
  %v18 = xor i16 %v17, %v16
  ret i16 %v18
}

define i32 @f287(i32 %a, i32 %b, i32 %c) {
  %v0 = sdiv i32 %b, 2048
  %v1 = or disjoint i32 %b, -1
  %v2 = xor i32 %c, %c
  %v3 = shl i32 %v2, %v2
  %v4 = add nsw i32 %v3, -9
  %v5 = add nuw i32 %v4, -14
  %v6 = sub i32 %v5, %v1
  %v7 = udiv exact i32 %v6, %v0
  %v8 = sub nsw i32 %b, %b
  %v9 = or disjoint i32 %v8, %v2
  %v10 = xor i32 %v9, %v7
  %v11 = ashr i32 %v10, %v6
  ret i32 %v11
}

define i64 @f288(i64 %a, i64 %b, i64 %c) {
  %v0 = sdiv i64 %b, 576460752303423488
  %v1 = or disjoint i64 %a, %v0
  %v2 = sdiv i64 %v1, %v1
  %v3 = urem i64 %v2, 536870912
  %v4 = add nuw i64 44, %v3
  %v5 = mul nuw i64 %v0, 1
  %v6 = sdiv i64 %v3, %v5
  %v7 = sdiv exact i64 %v6, %v4
  %v8 = and i64 %v7, %v1
  %v9 = or disjoint i64 74, 7
  %v10 = urem i64 %a, %v9
  %v11 = and i64 %a, 0
  %v12 = lshr exact i64 %v11, %v10
  %v13 = udiv i64 %v8, 2048
  %v14 = and i64 -2, %v13
  %v15 = sub i64 %v14, -62
  %v16 = xor i64 %v15, %v12
  %v17 = xor i64 %v16, %v8
  ret i64 %v17
}

define i32 @f289(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nsw i32 %c, -43
  %v1 = ashr i32 %v0, 0
  %v2 = sub nuw i32 0, %v1
  %v3 = sub nsw i32 0, %v2
  %v4 = or i32 %v3, %a
  %v5 = urem i32 %v4, %v3
  %v6 = shl nsw i32 %v5, %v4
  %v7 = xor i32 %c, %c
  %v8 = sub nuw nsw i32 %v7, %v6
  %v9 = sdiv exact i32 %v8, %a
  %v10 = add nuw i32 %v9, %c
  %v11 = udiv i32 %v10, %v9
  %v12 = urem i32 %v11, %v9
  %v13 = udiv i32 %v8, %v12
  %v14 = sub nuw i32 %v13, %v12
  %v15 = xor i32 %v10, -1
  %v16 = xor i32 %v15, -1
  %v17 = xor i32 %v16, %v14
  ret i32 %v17
}

define i32 @f290(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 %a, %c
  %v1 = sdiv i32 %c, 1048576
  %v2 = add nuw i32 %c, %c
  %v3 = mul i32 %c, 8388608
  %v4 = srem i32 %v3, %v2
  %v5 = udiv i32 %v4, %v1
  %v6 = sub nuw nsw i32 %v5, %v0
  %v7 = xor i32 %v6, %v3
  %v8 = mul nuw i32 %v7, %a
  %v9 = add nuw i32 %v8, %v4
  %v10 = and i32 %v9, %v0
  %v11 = add i32 %a, %a
  %v12 = or i32 %v11, %v2
  %v13 = or i32 %v12, %c
  %v14 = sub nuw i32 %v13, 38
  %v15 = xor i32 %v14, %v10
  ret i32 %v15
}

define i32 @f291(i32 %a, i32 %b, i32 %c) {
  %v0 = lshr i32 %c, %c
  %v1 = srem i32 %v0, %v0
  %v2 = lshr i32 %v1, %a
  %v3 = udiv i32 %v1, 8
  %v4 = sdiv i32 %v3, 64
  %v5 = mul nuw i32 %v4, %v2
  %v6 = or i32 %a, -1
  %v7 = lshr i32 %v6, %v5
  %v8 = udiv exact i32 %v7, %v0
  %v9 = ashr i32 %v8, 0
  %v10 = udiv i32 %v4, 1024
  %v11 = add i32 %v10, %v9
  %v12 = shl nsw i32 %v7, %v3
  %v13 = sdiv i32 %v12, 1
  %v14 = and i32 %b, %b
  %v15 = xor i32 %v14, %v13
  %v16 = xor i32 %v15, %v11
  ret i32 %v16
}

define i32 @f292(i32 %a, i32 %b, i32 %c) {
  %v0 = or disjoint i32 %b, %b
  %v1 = ashr i32 %v0, %v0
  %v2 = or disjoint i32 %a, -1
  %v3 = sdiv i32 %v2, %v2
  %v4 = add nuw nsw i32 11, 3
  %v5 = mul nuw i32 %v2, %v3
  %v6 = srem i32 %v5, 1
  %v7 = sdiv exact i32 %v5, %v6
  %v8 = xor i32 %v7, %v4
  %v9 = xor i32 %v8, %v3
  %v10 = xor i32 %v9, %v1
  ret i32 %v10
}

define i16 @f293(i16 %a, i16 %b, i16 %c) {
  %v0 = srem i16 %a, %a
  %v1 = sdiv i16 %v0, 16
  %v2 = xor i16 %v1, %v1
  %v3 = and i16 %v2, %a
  %v4 = mul nsw i16 %v3, %c
  %v5 = and i16 %b, %b
  %v6 = sdiv i16 %v5, %v4
  %v7 = sdiv i16 %v6, 256
  %v8 = ashr exact i16 %v7, %b
  %v9 = shl nuw i16 %c, %v8
  %v10 = or i16 %v9, %c
  %v11 = ashr exact i16 %v9, %v10
  %v12 = or disjoint i16 %a, %a
  %v13 = add nuw nsw i16 %v12, 0
  %v14 = sdiv exact i16 %v13, 16
  %v15 = and i16 %v14, %a
  %v16 = mul nsw i16 %v15, -32768
  %v17 = srem i16 %v16, %v11
  %v18 = xor i16 %a, %a
  %v19 = xor i16 %v18, %v17
  ret i16 %v19
}

define i8 @f294(i8 %a, i8 %b, i8 %c) {
  %v0 = lshr exact i8 %a, %a
  %v1 = mul nsw i8 -90, 5
  %v2 = udiv i8 13, 6
  %v3 = urem i8 %v2, 4
  %v4 = xor i8 %v1, -1
  %v5 = xor i8 %v4, -1
  %v6 = sdiv i8 %v5, 1
  %v7 = or i8 %v6, %v3
  %v8 = add nsw i8 %c, %v7
  %v9 = xor i8 %v8, %v1
  %v10 = xor i8 %v9, %v0
  ret i8 %v10
}

define i16 @f295(i16 %a, i16 %b, i16 %c) {
  %v0 = udiv i16 %a, %b
  %v1 = shl nuw nsw i16 %v0, %a
  %v2 = lshr i16 %a, %v1
  %v3 = udiv i16 %v2, %v0
  %v4 = and i16 %v3, %v0
  %v5 = sdiv exact i16 %v4, %v2
  %v6 = add i16 %a, %v5
  %v7 = sub i16 %v6, %b
  %v8 = and i16 %v7, %v7
  %v9 = add nuw i16 %a, %a
  %v10 = xor i16 %v9, %v8
  ret i16 %v10
}

define i32 @f296(i32 %a, i32 %b, i32 %c) {
  %v0 = udiv i32 %b, %c
  %v1 = mul nuw i32 %v0, %v0
  %v2 = srem i32 %v1, %b
  %v3 = and i32 %v2, %b
  %v4 = or disjoint i32 %c, -1
  %v5 = udiv exact i32 %v3, %v4
  %v6 = srem i32 %v5, %v3
  %v7 = udiv i32 %v6, %a
  %v8 = or disjoint i32 %v7, %a
  %v9 = xor i32 %v7, %v8
  %v10 = urem i32 %b, 16777216
  %v11 = xor i32 %v10, %v9
  ret i32 %v11
}

define i32 @f297(i32 %a, i32 %b, i32 %c) {
  %v0 = sub nsw i32 %b, %a
  %v1 = and i32 %a, %a
  %v2 = ashr i32 %v1, %c
  %v3 = or i32 %v2, %v0
  %v4 = urem i32 %v3, 32768
  %v5 = shl i32 %v4, %v3
  %v6 = sub nsw i32 %v5, -78
  %v7 = shl nuw nsw i32 %c, %v6
  %v8 = ashr i32 %v7, %b
  %v9 = sub i32 %v8, %v0
  %v10 = or i32 %v9, %v8
  %v11 = mul nsw i32 %v10, %v5
  %v12 = and i32 %v11, %c
  %v13 = lshr i32 %v12, %b
  %v14 = add i32 -64, 3
  %v15 = udiv i32 %v14, %v13
  %v16 = or disjoint i32 %v15, %v14
  %v17 = mul nuw nsw i32 %v16, %v15
  ret i32 %v17
}

define i16 @f298(i16 %a, i16 %b, i16 %c) {
  %v0 = or disjoint i16 %c, -1
  %v1 = sdiv i16 %v0, %c
  %v2 = or disjoint i16 -76, %v1
  %v3 = or disjoint i16 %v2, %v0
  %v4 = add nuw i16 %b, -79
  %v5 = add nuw i16 %v4, 90
  %v6 = mul nuw nsw i16 %v5, 2
  %v7 = add nuw i16 %v6, %v3
  %v8 = shl nuw i16 %v7, %v6
  %v9 = ashr exact i16 %v1, %v8
  %v10 = add nuw i16 -19, 6
  %v11 = mul nsw i16 %v10, 64
  %v12 = or disjoint i16 %v9, %v11
  %v13 = xor i16 %v12, %v9
  ret i16 %v13
}

define i32 @f299(i32 %a, i32 %b, i32 %c) {
  %v0 = and i32 %c, %a
  %v1 = sub nuw i32 %v0, 86
  %v2 = xor i32 %c, %c
  %v3 = add nsw i32 %v2, %v0
  %v4 = udiv i32 25, 3
  %v5 = urem i32 %v4, %v3
  %v6 = ashr i32 %v5, %v1
  %v7 = lshr i32 %v6, %v6
  %v8 = mul nsw i32 %v7, %b
  %v9 = srem i32 %v8, %b
  %v10 = and i32 %v9, %v2
  %v11 = ashr exact i32 %v10, %c
  %v12 = srem i32 %v11, %a
  %v13 = urem i32 %v12, 134217728
  %v14 = urem i32 %v13, 67108864
  ret i32 %v14
}
