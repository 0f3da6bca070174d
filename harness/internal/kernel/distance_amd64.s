// Code generated from generate/distance.go. DO NOT EDIT.

#include "textflag.h"

// func manhattanAVX2(sum *float32, a *float32, b *float32, n int)
// Requires: AVX
TEXT ·manhattanAVX2(SB), $0-32
	MOVQ    a+8(FP), AX
	MOVQ    b+16(FP), CX
	MOVQ    n+24(FP), DX
	VMOVUPS x7fffffff<>+0(SB), Y0
	VXORPS  Y1, Y1, Y1
	VXORPS  Y2, Y2, Y2
	SUBQ    $+31, DX
	JLE     l1

l2:
	VMOVUPS (AX), Y3
	VSUBPS  (CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y1, Y1
	VMOVUPS 32(AX), Y3
	VSUBPS  32(CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y2, Y2
	VMOVUPS 64(AX), Y3
	VSUBPS  64(CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y1, Y1
	VMOVUPS 96(AX), Y3
	VSUBPS  96(CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y2, Y2
	ADDQ    $+128, AX
	ADDQ    $+128, CX
	SUBQ    $+32, DX
	JG      l2

l1:
	ADDQ $+31, DX
	SUBQ $+7, DX
	JLE  l3

l4:
	VMOVUPS (AX), Y3
	VSUBPS  (CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y1, Y1
	ADDQ    $+32, AX
	ADDQ    $+32, CX
	SUBQ    $+8, DX
	JG      l4

l3:
	ADDQ         $+7, DX
	VADDPS       Y2, Y1, Y1
	VEXTRACTF128 $0x01, Y1, X2
	VADDPS       X2, X1, X1
	VMOVHLPS     X1, X1, X2
	VADDPS       X2, X1, X1
	VMOVSHDUP    X1, X2
	VADDSS       X2, X1, X1
	SUBQ         $+0, DX
	JLE          l5

l6:
	VMOVSS (AX), X2
	VSUBSS (CX), X2, X2
	VANDPS X0, X2, X2
	VADDSS X2, X1, X1
	ADDQ   $+4, AX
	ADDQ   $+4, CX
	SUBQ   $+1, DX
	JG     l6

l5:
	ADDQ   $+0, DX
	MOVQ   sum+0(FP), AX
	VMOVSS X1, (AX)
	VZEROUPPER
	RET

DATA x7fffffff<>+0(SB)/8, $0x7fffffff7fffffff
DATA x7fffffff<>+8(SB)/8, $0x7fffffff7fffffff
DATA x7fffffff<>+16(SB)/8, $0x7fffffff7fffffff
DATA x7fffffff<>+24(SB)/8, $0x7fffffff7fffffff
DATA x7fffffff<>+32(SB)/8, $0x7fffffff7fffffff
DATA x7fffffff<>+40(SB)/8, $0x7fffffff7fffffff
DATA x7fffffff<>+48(SB)/8, $0x7fffffff7fffffff
DATA x7fffffff<>+56(SB)/8, $0x7fffffff7fffffff
GLOBL x7fffffff<>(SB), RODATA|NOPTR, $64

// func manhattanAVX512(sum *float32, a *float32, b *float32, n int)
// Requires: AVX
TEXT ·manhattanAVX512(SB), $0-32
	MOVQ    a+8(FP), AX
	MOVQ    b+16(FP), CX
	MOVQ    n+24(FP), DX
	VMOVUPS x7fffffff<>+0(SB), Y0
	VXORPS  Y1, Y1, Y1
	VXORPS  Y2, Y2, Y2
	SUBQ    $+31, DX
	JLE     l1

l2:
	VMOVUPS (AX), Y3
	VSUBPS  (CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y1, Y1
	VMOVUPS 32(AX), Y3
	VSUBPS  32(CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y2, Y2
	VMOVUPS 64(AX), Y3
	VSUBPS  64(CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y1, Y1
	VMOVUPS 96(AX), Y3
	VSUBPS  96(CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y2, Y2
	ADDQ    $+128, AX
	ADDQ    $+128, CX
	SUBQ    $+32, DX
	JG      l2

l1:
	ADDQ $+31, DX
	SUBQ $+7, DX
	JLE  l3

l4:
	VMOVUPS (AX), Y3
	VSUBPS  (CX), Y3, Y3
	VANDPS  Y0, Y3, Y3
	VADDPS  Y3, Y1, Y1
	ADDQ    $+32, AX
	ADDQ    $+32, CX
	SUBQ    $+8, DX
	JG      l4

l3:
	ADDQ         $+7, DX
	VADDPS       Y2, Y1, Y1
	VEXTRACTF128 $0x01, Y1, X2
	VADDPS       X2, X1, X1
	VMOVHLPS     X1, X1, X2
	VADDPS       X2, X1, X1
	VMOVSHDUP    X1, X2
	VADDSS       X2, X1, X1
	SUBQ         $+0, DX
	JLE          l5

l6:
	VMOVSS (AX), X2
	VSUBSS (CX), X2, X2
	VANDPS X0, X2, X2
	VADDSS X2, X1, X1
	ADDQ   $+4, AX
	ADDQ   $+4, CX
	SUBQ   $+1, DX
	JG     l6

l5:
	ADDQ   $+0, DX
	MOVQ   sum+0(FP), AX
	VMOVSS X1, (AX)
	VZEROUPPER
	RET
