// Code generated from generate/variance.go. DO NOT EDIT.

#include "textflag.h"

// func variancesAVX2(dst *float32, src *float32, blocks int, size int, perSample *float32)
// Requires: AVX, FMA3
TEXT ·variancesAVX2(SB), $0-40
	MOVQ dst+0(FP), AX
	MOVQ src+8(FP), CX
	MOVQ size+24(FP), DX
	MOVQ perSample+32(FP), BX
	MOVQ blocks+16(FP), SI

l1:
	MOVQ         DX, DI
	VBROADCASTSS (CX), Y0
	VXORPS       Y1, Y1, Y1
	VXORPS       Y3, Y3, Y3
	VXORPS       Y2, Y2, Y2
	VXORPS       Y4, Y4, Y4
	SUBQ         $+31, DI
	JLE          l2

l3:
	VSUBPS      (CX), Y0, Y5
	VADDPS      Y5, Y1, Y1
	VFMADD231PS Y5, Y5, Y3
	VSUBPS      32(CX), Y0, Y5
	VADDPS      Y5, Y2, Y2
	VFMADD231PS Y5, Y5, Y4
	VSUBPS      64(CX), Y0, Y5
	VADDPS      Y5, Y1, Y1
	VFMADD231PS Y5, Y5, Y3
	VSUBPS      96(CX), Y0, Y5
	VADDPS      Y5, Y2, Y2
	VFMADD231PS Y5, Y5, Y4
	ADDQ        $+128, CX
	SUBQ        $+32, DI
	JG          l3

l2:
	ADDQ $+31, DI
	SUBQ $+7, DI
	JLE  l4

l5:
	VSUBPS      (CX), Y0, Y5
	VADDPS      Y5, Y1, Y1
	VFMADD231PS Y5, Y5, Y3
	ADDQ        $+32, CX
	SUBQ        $+8, DI
	JG          l5

l4:
	ADDQ         $+7, DI
	VADDPS       Y2, Y1, Y1
	VEXTRACTF128 $0x01, Y1, X2
	VADDPS       X2, X1, X1
	VMOVHLPS     X1, X1, X2
	VADDPS       X2, X1, X1
	VMOVSHDUP    X1, X2
	VADDSS       X2, X1, X1
	VADDPS       Y4, Y3, Y3
	VEXTRACTF128 $0x01, Y3, X2
	VADDPS       X2, X3, X3
	VMOVHLPS     X3, X3, X2
	VADDPS       X2, X3, X3
	VMOVSHDUP    X3, X2
	VADDSS       X2, X3, X3
	SUBQ         $+0, DI
	JLE          l6

l7:
	VSUBSS      (CX), X0, X2
	VADDSS      X2, X1, X1
	VFMADD231SS X2, X2, X3
	ADDQ        $+4, CX
	SUBQ        $+1, DI
	JG          l7

l6:
	ADDQ         $+0, DI
	VMULSS       (BX), X1, X1
	VMULSS       (BX), X3, X3
	VFNMADD231SS X1, X1, X3
	VMAXSS       x00000000<>+0(SB), X3, X3
	VMOVSS       X3, (AX)
	ADDQ         $+4, AX
	SUBQ         $+1, SI
	JG           l1
	VZEROUPPER
	RET

DATA x00000000<>+0(SB)/8, $0x0000000000000000
DATA x00000000<>+8(SB)/8, $0x0000000000000000
DATA x00000000<>+16(SB)/8, $0x0000000000000000
DATA x00000000<>+24(SB)/8, $0x0000000000000000
DATA x00000000<>+32(SB)/8, $0x0000000000000000
DATA x00000000<>+40(SB)/8, $0x0000000000000000
DATA x00000000<>+48(SB)/8, $0x0000000000000000
DATA x00000000<>+56(SB)/8, $0x0000000000000000
GLOBL x00000000<>(SB), RODATA|NOPTR, $64
