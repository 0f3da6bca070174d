// Code generated from generate/fourier.go. DO NOT EDIT.

#include "textflag.h"

// func radix2AVX2(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, FMA3
TEXT ·radix2AVX2(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), BX

l1:
	MOVQ DX, SI

l2:
	VMOVUPS      (AX)(DX*1), Y0
	VMOVUPS      32(AX)(DX*1), Y1
	VBROADCASTSS (CX), Y2
	VBROADCASTSS 4(CX), Y3
	VMULPS       Y2, Y0, Y4
	VMULPS       Y3, Y0, Y0
	VFNMADD231PS Y1, Y3, Y4
	VFMADD231PS  Y1, Y2, Y0
	VMOVUPS      (AX), Y1
	VMOVUPS      32(AX), Y2
	VADDPS       Y4, Y1, Y3
	VSUBPS       Y4, Y1, Y1
	VADDPS       Y0, Y2, Y4
	VSUBPS       Y0, Y2, Y0
	VMOVUPS      Y3, (AX)
	VMOVUPS      Y4, 32(AX)
	VMOVUPS      Y1, (AX)(DX*1)
	VMOVUPS      Y0, 32(AX)(DX*1)
	ADDQ         $+64, AX
	SUBQ         $+64, SI
	JG           l2
	LEAQ         (AX)(DX*1), AX
	ADDQ         $+8, CX
	SUBQ         $+1, BX
	JG           l1
	VZEROUPPER
	RET

// func radix2AVX512(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, AVX512F
TEXT ·radix2AVX512(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), BX

l1:
	MOVQ DX, SI

l2:
	VMOVUPS      (AX)(DX*1), Z0
	VMOVUPS      64(AX)(DX*1), Z1
	VBROADCASTSS (CX), Z2
	VBROADCASTSS 4(CX), Z3
	VMULPS       Z2, Z0, Z4
	VMULPS       Z3, Z0, Z0
	VFNMADD231PS Z1, Z3, Z4
	VFMADD231PS  Z1, Z2, Z0
	VMOVUPS      (AX), Z1
	VMOVUPS      64(AX), Z2
	VADDPS       Z4, Z1, Z3
	VSUBPS       Z4, Z1, Z1
	VADDPS       Z0, Z2, Z4
	VSUBPS       Z0, Z2, Z0
	VMOVUPS      Z3, (AX)
	VMOVUPS      Z4, 64(AX)
	VMOVUPS      Z1, (AX)(DX*1)
	VMOVUPS      Z0, 64(AX)(DX*1)
	ADDQ         $+128, AX
	SUBQ         $+128, SI
	JG           l2
	LEAQ         (AX)(DX*1), AX
	ADDQ         $+8, CX
	SUBQ         $+1, BX
	JG           l1
	VZEROUPPER
	RET

// func radix3AVX2(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, FMA3
TEXT ·radix3AVX2(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), BX

l1:
	MOVQ DX, SI

l2:
	VMOVUPS      (AX)(DX*1), Y0
	VMOVUPS      32(AX)(DX*1), Y1
	VBROADCASTSS (CX), Y2
	VBROADCASTSS 4(CX), Y3
	VMULPS       Y2, Y0, Y4
	VMULPS       Y3, Y0, Y0
	VFNMADD231PS Y1, Y3, Y4
	VFMADD231PS  Y1, Y2, Y0
	VMOVUPS      (AX)(DX*2), Y1
	VMOVUPS      32(AX)(DX*2), Y2
	VBROADCASTSS 8(CX), Y3
	VBROADCASTSS 12(CX), Y5
	VMULPS       Y3, Y1, Y6
	VMULPS       Y5, Y1, Y1
	VFNMADD231PS Y2, Y5, Y6
	VFMADD231PS  Y2, Y3, Y1
	VMOVUPS      (AX), Y2
	VMOVUPS      32(AX), Y3
	VADDPS       Y6, Y4, Y5
	VSUBPS       Y6, Y4, Y4
	VADDPS       Y1, Y0, Y6
	VSUBPS       Y1, Y0, Y0
	VADDPS       Y5, Y2, Y1
	VADDPS       Y6, Y3, Y7
	VMOVUPS      Y1, (AX)
	VMOVUPS      Y7, 32(AX)
	VMOVUPS      Y2, Y1
	VMOVUPS      Y3, Y2
	VXORPS       Y3, Y3, Y3
	VXORPS       Y7, Y7, Y7
	VFMADD231PS  xbf000000<>+0(SB), Y5, Y1
	VFMADD231PS  xbf000000<>+0(SB), Y6, Y2
	VFMADD231PS  x3f5db3d7<>+0(SB), Y4, Y3
	VFMADD231PS  x3f5db3d7<>+0(SB), Y0, Y7
	VADDPS       Y7, Y1, Y0
	VSUBPS       Y7, Y1, Y1
	VSUBPS       Y3, Y2, Y4
	VADDPS       Y3, Y2, Y2
	VMOVUPS      Y0, (AX)(DX*1)
	VMOVUPS      Y4, 32(AX)(DX*1)
	VMOVUPS      Y1, (AX)(DX*2)
	VMOVUPS      Y2, 32(AX)(DX*2)
	ADDQ         $+64, AX
	SUBQ         $+64, SI
	JG           l2
	LEAQ         (AX)(DX*2), AX
	ADDQ         $+16, CX
	SUBQ         $+1, BX
	JG           l1
	VZEROUPPER
	RET

DATA xbf000000<>+0(SB)/8, $0xbf000000bf000000
DATA xbf000000<>+8(SB)/8, $0xbf000000bf000000
DATA xbf000000<>+16(SB)/8, $0xbf000000bf000000
DATA xbf000000<>+24(SB)/8, $0xbf000000bf000000
DATA xbf000000<>+32(SB)/8, $0xbf000000bf000000
DATA xbf000000<>+40(SB)/8, $0xbf000000bf000000
DATA xbf000000<>+48(SB)/8, $0xbf000000bf000000
DATA xbf000000<>+56(SB)/8, $0xbf000000bf000000
GLOBL xbf000000<>(SB), RODATA|NOPTR, $64

DATA x3f5db3d7<>+0(SB)/8, $0x3f5db3d73f5db3d7
DATA x3f5db3d7<>+8(SB)/8, $0x3f5db3d73f5db3d7
DATA x3f5db3d7<>+16(SB)/8, $0x3f5db3d73f5db3d7
DATA x3f5db3d7<>+24(SB)/8, $0x3f5db3d73f5db3d7
DATA x3f5db3d7<>+32(SB)/8, $0x3f5db3d73f5db3d7
DATA x3f5db3d7<>+40(SB)/8, $0x3f5db3d73f5db3d7
DATA x3f5db3d7<>+48(SB)/8, $0x3f5db3d73f5db3d7
DATA x3f5db3d7<>+56(SB)/8, $0x3f5db3d73f5db3d7
GLOBL x3f5db3d7<>(SB), RODATA|NOPTR, $64

// func radix3AVX512(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, AVX512DQ, AVX512F
TEXT ·radix3AVX512(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), BX

l1:
	MOVQ DX, SI

l2:
	VMOVUPS      (AX)(DX*1), Z0
	VMOVUPS      64(AX)(DX*1), Z1
	VBROADCASTSS (CX), Z2
	VBROADCASTSS 4(CX), Z3
	VMULPS       Z2, Z0, Z4
	VMULPS       Z3, Z0, Z0
	VFNMADD231PS Z1, Z3, Z4
	VFMADD231PS  Z1, Z2, Z0
	VMOVUPS      (AX)(DX*2), Z1
	VMOVUPS      64(AX)(DX*2), Z2
	VBROADCASTSS 8(CX), Z3
	VBROADCASTSS 12(CX), Z5
	VMULPS       Z3, Z1, Z6
	VMULPS       Z5, Z1, Z1
	VFNMADD231PS Z2, Z5, Z6
	VFMADD231PS  Z2, Z3, Z1
	VMOVUPS      (AX), Z2
	VMOVUPS      64(AX), Z3
	VADDPS       Z6, Z4, Z5
	VSUBPS       Z6, Z4, Z4
	VADDPS       Z1, Z0, Z6
	VSUBPS       Z1, Z0, Z0
	VADDPS       Z5, Z2, Z1
	VADDPS       Z6, Z3, Z7
	VMOVUPS      Z1, (AX)
	VMOVUPS      Z7, 64(AX)
	VMOVUPS      Z2, Z1
	VMOVUPS      Z3, Z2
	VXORPS       Z3, Z3, Z3
	VXORPS       Z7, Z7, Z7
	VFMADD231PS  xbf000000<>+0(SB), Z5, Z1
	VFMADD231PS  xbf000000<>+0(SB), Z6, Z2
	VFMADD231PS  x3f5db3d7<>+0(SB), Z4, Z3
	VFMADD231PS  x3f5db3d7<>+0(SB), Z0, Z7
	VADDPS       Z7, Z1, Z0
	VSUBPS       Z7, Z1, Z1
	VSUBPS       Z3, Z2, Z4
	VADDPS       Z3, Z2, Z2
	VMOVUPS      Z0, (AX)(DX*1)
	VMOVUPS      Z4, 64(AX)(DX*1)
	VMOVUPS      Z1, (AX)(DX*2)
	VMOVUPS      Z2, 64(AX)(DX*2)
	ADDQ         $+128, AX
	SUBQ         $+128, SI
	JG           l2
	LEAQ         (AX)(DX*2), AX
	ADDQ         $+16, CX
	SUBQ         $+1, BX
	JG           l1
	VZEROUPPER
	RET

// func radix4AVX2(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, FMA3
TEXT ·radix4AVX2(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), SI

l1:
	MOVQ DX, DI

l2:
	VMOVUPS      (AX)(DX*1), Y0
	VMOVUPS      32(AX)(DX*1), Y1
	VBROADCASTSS (CX), Y2
	VBROADCASTSS 4(CX), Y3
	VMULPS       Y2, Y0, Y4
	VMULPS       Y3, Y0, Y0
	VFNMADD231PS Y1, Y3, Y4
	VFMADD231PS  Y1, Y2, Y0
	VMOVUPS      (AX)(DX*2), Y1
	VMOVUPS      32(AX)(DX*2), Y2
	VBROADCASTSS 8(CX), Y3
	VBROADCASTSS 12(CX), Y5
	VMULPS       Y3, Y1, Y6
	VMULPS       Y5, Y1, Y1
	VFNMADD231PS Y2, Y5, Y6
	VFMADD231PS  Y2, Y3, Y1
	VMOVUPS      (AX)(BX*1), Y2
	VMOVUPS      32(AX)(BX*1), Y3
	VBROADCASTSS 16(CX), Y5
	VBROADCASTSS 20(CX), Y7
	VMULPS       Y5, Y2, Y8
	VMULPS       Y7, Y2, Y2
	VFNMADD231PS Y3, Y7, Y8
	VFMADD231PS  Y3, Y5, Y2
	VMOVUPS      (AX), Y3
	VMOVUPS      32(AX), Y5
	VADDPS       Y6, Y3, Y7
	VSUBPS       Y6, Y3, Y3
	VADDPS       Y1, Y5, Y6
	VSUBPS       Y1, Y5, Y1
	VADDPS       Y8, Y4, Y5
	VSUBPS       Y8, Y4, Y4
	VADDPS       Y2, Y0, Y8
	VSUBPS       Y2, Y0, Y0
	VADDPS       Y5, Y7, Y2
	VSUBPS       Y5, Y7, Y5
	VADDPS       Y8, Y6, Y7
	VSUBPS       Y8, Y6, Y6
	VMOVUPS      Y2, (AX)
	VMOVUPS      Y7, 32(AX)
	VMOVUPS      Y5, (AX)(DX*2)
	VMOVUPS      Y6, 32(AX)(DX*2)
	VADDPS       Y0, Y3, Y2
	VSUBPS       Y0, Y3, Y0
	VSUBPS       Y4, Y1, Y3
	VADDPS       Y4, Y1, Y1
	VMOVUPS      Y2, (AX)(DX*1)
	VMOVUPS      Y3, 32(AX)(DX*1)
	VMOVUPS      Y0, (AX)(BX*1)
	VMOVUPS      Y1, 32(AX)(BX*1)
	ADDQ         $+64, AX
	SUBQ         $+64, DI
	JG           l2
	LEAQ         (AX)(BX*1), AX
	ADDQ         $+24, CX
	SUBQ         $+1, SI
	JG           l1
	VZEROUPPER
	RET

// func radix4AVX512(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, AVX512F
TEXT ·radix4AVX512(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), SI

l1:
	MOVQ DX, DI

l2:
	VMOVUPS      (AX)(DX*1), Z0
	VMOVUPS      64(AX)(DX*1), Z1
	VBROADCASTSS (CX), Z2
	VBROADCASTSS 4(CX), Z3
	VMULPS       Z2, Z0, Z4
	VMULPS       Z3, Z0, Z0
	VFNMADD231PS Z1, Z3, Z4
	VFMADD231PS  Z1, Z2, Z0
	VMOVUPS      (AX)(DX*2), Z1
	VMOVUPS      64(AX)(DX*2), Z2
	VBROADCASTSS 8(CX), Z3
	VBROADCASTSS 12(CX), Z5
	VMULPS       Z3, Z1, Z6
	VMULPS       Z5, Z1, Z1
	VFNMADD231PS Z2, Z5, Z6
	VFMADD231PS  Z2, Z3, Z1
	VMOVUPS      (AX)(BX*1), Z2
	VMOVUPS      64(AX)(BX*1), Z3
	VBROADCASTSS 16(CX), Z5
	VBROADCASTSS 20(CX), Z7
	VMULPS       Z5, Z2, Z8
	VMULPS       Z7, Z2, Z2
	VFNMADD231PS Z3, Z7, Z8
	VFMADD231PS  Z3, Z5, Z2
	VMOVUPS      (AX), Z3
	VMOVUPS      64(AX), Z5
	VADDPS       Z6, Z3, Z7
	VSUBPS       Z6, Z3, Z3
	VADDPS       Z1, Z5, Z6
	VSUBPS       Z1, Z5, Z1
	VADDPS       Z8, Z4, Z5
	VSUBPS       Z8, Z4, Z4
	VADDPS       Z2, Z0, Z8
	VSUBPS       Z2, Z0, Z0
	VADDPS       Z5, Z7, Z2
	VSUBPS       Z5, Z7, Z5
	VADDPS       Z8, Z6, Z7
	VSUBPS       Z8, Z6, Z6
	VMOVUPS      Z2, (AX)
	VMOVUPS      Z7, 64(AX)
	VMOVUPS      Z5, (AX)(DX*2)
	VMOVUPS      Z6, 64(AX)(DX*2)
	VADDPS       Z0, Z3, Z2
	VSUBPS       Z0, Z3, Z0
	VSUBPS       Z4, Z1, Z3
	VADDPS       Z4, Z1, Z1
	VMOVUPS      Z2, (AX)(DX*1)
	VMOVUPS      Z3, 64(AX)(DX*1)
	VMOVUPS      Z0, (AX)(BX*1)
	VMOVUPS      Z1, 64(AX)(BX*1)
	ADDQ         $+128, AX
	SUBQ         $+128, DI
	JG           l2
	LEAQ         (AX)(BX*1), AX
	ADDQ         $+24, CX
	SUBQ         $+1, SI
	JG           l1
	VZEROUPPER
	RET

// func radix5AVX2(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, FMA3
TEXT ·radix5AVX2(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), SI

l1:
	MOVQ DX, DI

l2:
	VMOVUPS      (AX)(DX*1), Y0
	VMOVUPS      32(AX)(DX*1), Y1
	VBROADCASTSS (CX), Y2
	VBROADCASTSS 4(CX), Y3
	VMULPS       Y2, Y0, Y4
	VMULPS       Y3, Y0, Y0
	VFNMADD231PS Y1, Y3, Y4
	VFMADD231PS  Y1, Y2, Y0
	VMOVUPS      (AX)(DX*2), Y1
	VMOVUPS      32(AX)(DX*2), Y2
	VBROADCASTSS 8(CX), Y3
	VBROADCASTSS 12(CX), Y5
	VMULPS       Y3, Y1, Y6
	VMULPS       Y5, Y1, Y1
	VFNMADD231PS Y2, Y5, Y6
	VFMADD231PS  Y2, Y3, Y1
	VMOVUPS      (AX)(BX*1), Y2
	VMOVUPS      32(AX)(BX*1), Y3
	VBROADCASTSS 16(CX), Y5
	VBROADCASTSS 20(CX), Y7
	VMULPS       Y5, Y2, Y8
	VMULPS       Y7, Y2, Y2
	VFNMADD231PS Y3, Y7, Y8
	VFMADD231PS  Y3, Y5, Y2
	VMOVUPS      (AX)(DX*4), Y3
	VMOVUPS      32(AX)(DX*4), Y5
	VBROADCASTSS 24(CX), Y7
	VBROADCASTSS 28(CX), Y9
	VMULPS       Y7, Y3, Y10
	VMULPS       Y9, Y3, Y3
	VFNMADD231PS Y5, Y9, Y10
	VFMADD231PS  Y5, Y7, Y3
	VMOVUPS      (AX), Y5
	VMOVUPS      32(AX), Y7
	VADDPS       Y10, Y4, Y9
	VSUBPS       Y10, Y4, Y4
	VADDPS       Y3, Y0, Y10
	VSUBPS       Y3, Y0, Y0
	VADDPS       Y8, Y6, Y3
	VSUBPS       Y8, Y6, Y6
	VADDPS       Y2, Y1, Y8
	VSUBPS       Y2, Y1, Y1
	VADDPS       Y9, Y5, Y2
	VADDPS       Y10, Y7, Y11
	VADDPS       Y3, Y2, Y2
	VADDPS       Y8, Y11, Y11
	VMOVUPS      Y2, (AX)
	VMOVUPS      Y11, 32(AX)
	VMOVUPS      Y5, Y2
	VMOVUPS      Y7, Y11
	VXORPS       Y12, Y12, Y12
	VXORPS       Y13, Y13, Y13
	VFMADD231PS  x3e9e377a<>+0(SB), Y9, Y2
	VFMADD231PS  x3e9e377a<>+0(SB), Y10, Y11
	VFMADD231PS  x3f737871<>+0(SB), Y4, Y12
	VFMADD231PS  x3f737871<>+0(SB), Y0, Y13
	VFMADD231PS  xbf4f1bbd<>+0(SB), Y3, Y2
	VFMADD231PS  xbf4f1bbd<>+0(SB), Y8, Y11
	VFMADD231PS  x3f167918<>+0(SB), Y6, Y12
	VFMADD231PS  x3f167918<>+0(SB), Y1, Y13
	VADDPS       Y13, Y2, Y14
	VSUBPS       Y13, Y2, Y2
	VSUBPS       Y12, Y11, Y13
	VADDPS       Y12, Y11, Y11
	VMOVUPS      Y14, (AX)(DX*1)
	VMOVUPS      Y13, 32(AX)(DX*1)
	VMOVUPS      Y2, (AX)(DX*4)
	VMOVUPS      Y11, 32(AX)(DX*4)
	VMOVUPS      Y5, Y2
	VMOVUPS      Y7, Y5
	VXORPS       Y7, Y7, Y7
	VXORPS       Y11, Y11, Y11
	VFMADD231PS  xbf4f1bbd<>+0(SB), Y9, Y2
	VFMADD231PS  xbf4f1bbd<>+0(SB), Y10, Y5
	VFMADD231PS  x3f167918<>+0(SB), Y4, Y7
	VFMADD231PS  x3f167918<>+0(SB), Y0, Y11
	VFMADD231PS  x3e9e377a<>+0(SB), Y3, Y2
	VFMADD231PS  x3e9e377a<>+0(SB), Y8, Y5
	VFMADD231PS  xbf737871<>+0(SB), Y6, Y7
	VFMADD231PS  xbf737871<>+0(SB), Y1, Y11
	VADDPS       Y11, Y2, Y0
	VSUBPS       Y11, Y2, Y1
	VSUBPS       Y7, Y5, Y2
	VADDPS       Y7, Y5, Y3
	VMOVUPS      Y0, (AX)(DX*2)
	VMOVUPS      Y2, 32(AX)(DX*2)
	VMOVUPS      Y1, (AX)(BX*1)
	VMOVUPS      Y3, 32(AX)(BX*1)
	ADDQ         $+64, AX
	SUBQ         $+64, DI
	JG           l2
	LEAQ         (AX)(DX*4), AX
	ADDQ         $+32, CX
	SUBQ         $+1, SI
	JG           l1
	VZEROUPPER
	RET

DATA x3e9e377a<>+0(SB)/8, $0x3e9e377a3e9e377a
DATA x3e9e377a<>+8(SB)/8, $0x3e9e377a3e9e377a
DATA x3e9e377a<>+16(SB)/8, $0x3e9e377a3e9e377a
DATA x3e9e377a<>+24(SB)/8, $0x3e9e377a3e9e377a
DATA x3e9e377a<>+32(SB)/8, $0x3e9e377a3e9e377a
DATA x3e9e377a<>+40(SB)/8, $0x3e9e377a3e9e377a
DATA x3e9e377a<>+48(SB)/8, $0x3e9e377a3e9e377a
DATA x3e9e377a<>+56(SB)/8, $0x3e9e377a3e9e377a
GLOBL x3e9e377a<>(SB), RODATA|NOPTR, $64

DATA x3f737871<>+0(SB)/8, $0x3f7378713f737871
DATA x3f737871<>+8(SB)/8, $0x3f7378713f737871
DATA x3f737871<>+16(SB)/8, $0x3f7378713f737871
DATA x3f737871<>+24(SB)/8, $0x3f7378713f737871
DATA x3f737871<>+32(SB)/8, $0x3f7378713f737871
DATA x3f737871<>+40(SB)/8, $0x3f7378713f737871
DATA x3f737871<>+48(SB)/8, $0x3f7378713f737871
DATA x3f737871<>+56(SB)/8, $0x3f7378713f737871
GLOBL x3f737871<>(SB), RODATA|NOPTR, $64

DATA xbf4f1bbd<>+0(SB)/8, $0xbf4f1bbdbf4f1bbd
DATA xbf4f1bbd<>+8(SB)/8, $0xbf4f1bbdbf4f1bbd
DATA xbf4f1bbd<>+16(SB)/8, $0xbf4f1bbdbf4f1bbd
DATA xbf4f1bbd<>+24(SB)/8, $0xbf4f1bbdbf4f1bbd
DATA xbf4f1bbd<>+32(SB)/8, $0xbf4f1bbdbf4f1bbd
DATA xbf4f1bbd<>+40(SB)/8, $0xbf4f1bbdbf4f1bbd
DATA xbf4f1bbd<>+48(SB)/8, $0xbf4f1bbdbf4f1bbd
DATA xbf4f1bbd<>+56(SB)/8, $0xbf4f1bbdbf4f1bbd
GLOBL xbf4f1bbd<>(SB), RODATA|NOPTR, $64

DATA x3f167918<>+0(SB)/8, $0x3f1679183f167918
DATA x3f167918<>+8(SB)/8, $0x3f1679183f167918
DATA x3f167918<>+16(SB)/8, $0x3f1679183f167918
DATA x3f167918<>+24(SB)/8, $0x3f1679183f167918
DATA x3f167918<>+32(SB)/8, $0x3f1679183f167918
DATA x3f167918<>+40(SB)/8, $0x3f1679183f167918
DATA x3f167918<>+48(SB)/8, $0x3f1679183f167918
DATA x3f167918<>+56(SB)/8, $0x3f1679183f167918
GLOBL x3f167918<>(SB), RODATA|NOPTR, $64

DATA xbf737871<>+0(SB)/8, $0xbf737871bf737871
DATA xbf737871<>+8(SB)/8, $0xbf737871bf737871
DATA xbf737871<>+16(SB)/8, $0xbf737871bf737871
DATA xbf737871<>+24(SB)/8, $0xbf737871bf737871
DATA xbf737871<>+32(SB)/8, $0xbf737871bf737871
DATA xbf737871<>+40(SB)/8, $0xbf737871bf737871
DATA xbf737871<>+48(SB)/8, $0xbf737871bf737871
DATA xbf737871<>+56(SB)/8, $0xbf737871bf737871
GLOBL xbf737871<>(SB), RODATA|NOPTR, $64

// func radix5AVX512(data *float32, twiddles *complex64, blocks int, leg int)
// Requires: AVX, AVX512DQ, AVX512F
TEXT ·radix5AVX512(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ twiddles+8(FP), CX
	MOVQ leg+24(FP), DX
	LEAQ (DX)(DX*2), BX
	MOVQ blocks+16(FP), SI

l1:
	MOVQ DX, DI

l2:
	VMOVUPS      (AX)(DX*1), Z0
	VMOVUPS      64(AX)(DX*1), Z1
	VBROADCASTSS (CX), Z2
	VBROADCASTSS 4(CX), Z3
	VMULPS       Z2, Z0, Z4
	VMULPS       Z3, Z0, Z0
	VFNMADD231PS Z1, Z3, Z4
	VFMADD231PS  Z1, Z2, Z0
	VMOVUPS      (AX)(DX*2), Z1
	VMOVUPS      64(AX)(DX*2), Z2
	VBROADCASTSS 8(CX), Z3
	VBROADCASTSS 12(CX), Z5
	VMULPS       Z3, Z1, Z6
	VMULPS       Z5, Z1, Z1
	VFNMADD231PS Z2, Z5, Z6
	VFMADD231PS  Z2, Z3, Z1
	VMOVUPS      (AX)(BX*1), Z2
	VMOVUPS      64(AX)(BX*1), Z3
	VBROADCASTSS 16(CX), Z5
	VBROADCASTSS 20(CX), Z7
	VMULPS       Z5, Z2, Z8
	VMULPS       Z7, Z2, Z2
	VFNMADD231PS Z3, Z7, Z8
	VFMADD231PS  Z3, Z5, Z2
	VMOVUPS      (AX)(DX*4), Z3
	VMOVUPS      64(AX)(DX*4), Z5
	VBROADCASTSS 24(CX), Z7
	VBROADCASTSS 28(CX), Z9
	VMULPS       Z7, Z3, Z10
	VMULPS       Z9, Z3, Z3
	VFNMADD231PS Z5, Z9, Z10
	VFMADD231PS  Z5, Z7, Z3
	VMOVUPS      (AX), Z5
	VMOVUPS      64(AX), Z7
	VADDPS       Z10, Z4, Z9
	VSUBPS       Z10, Z4, Z4
	VADDPS       Z3, Z0, Z10
	VSUBPS       Z3, Z0, Z0
	VADDPS       Z8, Z6, Z3
	VSUBPS       Z8, Z6, Z6
	VADDPS       Z2, Z1, Z8
	VSUBPS       Z2, Z1, Z1
	VADDPS       Z9, Z5, Z2
	VADDPS       Z10, Z7, Z11
	VADDPS       Z3, Z2, Z2
	VADDPS       Z8, Z11, Z11
	VMOVUPS      Z2, (AX)
	VMOVUPS      Z11, 64(AX)
	VMOVUPS      Z5, Z2
	VMOVUPS      Z7, Z11
	VXORPS       Z12, Z12, Z12
	VXORPS       Z13, Z13, Z13
	VFMADD231PS  x3e9e377a<>+0(SB), Z9, Z2
	VFMADD231PS  x3e9e377a<>+0(SB), Z10, Z11
	VFMADD231PS  x3f737871<>+0(SB), Z4, Z12
	VFMADD231PS  x3f737871<>+0(SB), Z0, Z13
	VFMADD231PS  xbf4f1bbd<>+0(SB), Z3, Z2
	VFMADD231PS  xbf4f1bbd<>+0(SB), Z8, Z11
	VFMADD231PS  x3f167918<>+0(SB), Z6, Z12
	VFMADD231PS  x3f167918<>+0(SB), Z1, Z13
	VADDPS       Z13, Z2, Z14
	VSUBPS       Z13, Z2, Z2
	VSUBPS       Z12, Z11, Z13
	VADDPS       Z12, Z11, Z11
	VMOVUPS      Z14, (AX)(DX*1)
	VMOVUPS      Z13, 64(AX)(DX*1)
	VMOVUPS      Z2, (AX)(DX*4)
	VMOVUPS      Z11, 64(AX)(DX*4)
	VMOVUPS      Z5, Z2
	VMOVUPS      Z7, Z5
	VXORPS       Z7, Z7, Z7
	VXORPS       Z11, Z11, Z11
	VFMADD231PS  xbf4f1bbd<>+0(SB), Z9, Z2
	VFMADD231PS  xbf4f1bbd<>+0(SB), Z10, Z5
	VFMADD231PS  x3f167918<>+0(SB), Z4, Z7
	VFMADD231PS  x3f167918<>+0(SB), Z0, Z11
	VFMADD231PS  x3e9e377a<>+0(SB), Z3, Z2
	VFMADD231PS  x3e9e377a<>+0(SB), Z8, Z5
	VFMADD231PS  xbf737871<>+0(SB), Z6, Z7
	VFMADD231PS  xbf737871<>+0(SB), Z1, Z11
	VADDPS       Z11, Z2, Z0
	VSUBPS       Z11, Z2, Z1
	VSUBPS       Z7, Z5, Z2
	VADDPS       Z7, Z5, Z3
	VMOVUPS      Z0, (AX)(DX*2)
	VMOVUPS      Z2, 64(AX)(DX*2)
	VMOVUPS      Z1, (AX)(BX*1)
	VMOVUPS      Z3, 64(AX)(BX*1)
	ADDQ         $+128, AX
	SUBQ         $+128, DI
	JG           l2
	LEAQ         (AX)(DX*4), AX
	ADDQ         $+32, CX
	SUBQ         $+1, SI
	JG           l1
	VZEROUPPER
	RET

// func toRowsAVX2(dst *float32, dstStride int, src *float32, srcStride int, rows int)
// Requires: AVX
TEXT ·toRowsAVX2(SB), $0-40
	MOVQ dst+0(FP), AX
	MOVQ srcStride+24(FP), CX
	MOVQ dstStride+8(FP), DX
	LEAQ (CX)(CX*2), BX
	LEAQ (DX)(DX*2), SI
	MOVQ src+16(FP), DI
	LEAQ (DI)(CX*4), R8
	MOVQ rows+32(FP), R9

l1:
	VBROADCASTF128 (DI), Y0
	VINSERTF128    $0x01, (R8), Y0, Y0
	VBROADCASTF128 (DI)(CX*1), Y1
	VINSERTF128    $0x01, (R8)(CX*1), Y1, Y1
	VBROADCASTF128 (DI)(CX*2), Y2
	VINSERTF128    $0x01, (R8)(CX*2), Y2, Y2
	VBROADCASTF128 (DI)(BX*1), Y3
	VINSERTF128    $0x01, (R8)(BX*1), Y3, Y3
	VUNPCKLPS      Y1, Y0, Y4
	VUNPCKLPS      Y3, Y2, Y5
	VUNPCKLPD      Y5, Y4, Y6
	VMOVUPS        Y6, (AX)
	VUNPCKHPD      Y5, Y4, Y4
	VMOVUPS        Y4, (AX)(DX*1)
	VUNPCKHPS      Y1, Y0, Y0
	VUNPCKHPS      Y3, Y2, Y1
	VUNPCKLPD      Y1, Y0, Y2
	VMOVUPS        Y2, (AX)(DX*2)
	VUNPCKHPD      Y1, Y0, Y0
	VMOVUPS        Y0, (AX)(SI*1)
	LEAQ           (AX)(DX*4), AX
	ADDQ           $+16, DI
	ADDQ           $+16, R8
	SUBQ           $+4, R9
	JG             l1
	VZEROUPPER
	RET

// func toRowsAVX512(dst *float32, dstStride int, src *float32, srcStride int, rows int)
// Requires: AVX, AVX512F
TEXT ·toRowsAVX512(SB), $0-40
	MOVQ dst+0(FP), AX
	MOVQ srcStride+24(FP), CX
	MOVQ dstStride+8(FP), DX
	LEAQ (CX)(CX*2), BX
	LEAQ (DX)(DX*2), SI
	MOVQ src+16(FP), DI
	LEAQ (DI)(CX*4), R8
	LEAQ (R8)(CX*4), R9
	LEAQ (R9)(CX*4), R10
	MOVQ rows+32(FP), R11

l1:
	VBROADCASTF32X4 (DI), Z0
	VINSERTF32X4    $0x01, (R8), Z0, Z0
	VINSERTF32X4    $0x02, (R9), Z0, Z0
	VINSERTF32X4    $0x03, (R10), Z0, Z0
	VBROADCASTF32X4 (DI)(CX*1), Z1
	VINSERTF32X4    $0x01, (R8)(CX*1), Z1, Z1
	VINSERTF32X4    $0x02, (R9)(CX*1), Z1, Z1
	VINSERTF32X4    $0x03, (R10)(CX*1), Z1, Z1
	VBROADCASTF32X4 (DI)(CX*2), Z2
	VINSERTF32X4    $0x01, (R8)(CX*2), Z2, Z2
	VINSERTF32X4    $0x02, (R9)(CX*2), Z2, Z2
	VINSERTF32X4    $0x03, (R10)(CX*2), Z2, Z2
	VBROADCASTF32X4 (DI)(BX*1), Z3
	VINSERTF32X4    $0x01, (R8)(BX*1), Z3, Z3
	VINSERTF32X4    $0x02, (R9)(BX*1), Z3, Z3
	VINSERTF32X4    $0x03, (R10)(BX*1), Z3, Z3
	VUNPCKLPS       Z1, Z0, Z4
	VUNPCKLPS       Z3, Z2, Z5
	VUNPCKLPD       Z5, Z4, Z6
	VMOVUPS         Z6, (AX)
	VUNPCKHPD       Z5, Z4, Z4
	VMOVUPS         Z4, (AX)(DX*1)
	VUNPCKHPS       Z1, Z0, Z0
	VUNPCKHPS       Z3, Z2, Z1
	VUNPCKLPD       Z1, Z0, Z2
	VMOVUPS         Z2, (AX)(DX*2)
	VUNPCKHPD       Z1, Z0, Z0
	VMOVUPS         Z0, (AX)(SI*1)
	LEAQ            (AX)(DX*4), AX
	ADDQ            $+16, DI
	ADDQ            $+16, R8
	ADDQ            $+16, R9
	ADDQ            $+16, R10
	SUBQ            $+4, R11
	JG              l1
	VZEROUPPER
	RET

// func taperAVX2(data *float32, window *float32, rows int, mean *float32, preemphasis *float32, energy *float32)
// Requires: AVX, FMA3
TEXT ·taperAVX2(SB), $0-48
	MOVQ         data+0(FP), AX
	MOVQ         window+8(FP), CX
	MOVQ         mean+24(FP), DX
	VMOVUPS      (DX), Y0
	MOVQ         preemphasis+32(FP), DX
	VBROADCASTSS (DX), Y1
	VMOVUPS      (AX), Y2
	VSUBPS       Y0, Y2, Y2
	VXORPS       Y3, Y3, Y3
	VXORPS       Y4, Y4, Y4
	VXORPS       Y5, Y5, Y5
	VXORPS       Y6, Y6, Y6
	MOVQ         rows+16(FP), DX

l1:
	VMOVUPS      (AX), Y7
	VSUBPS       Y0, Y7, Y7
	VFMADD231PS  Y7, Y7, Y3
	VFNMADD213PS Y7, Y1, Y2
	VBROADCASTSS (CX), Y8
	VMULPS       Y8, Y2, Y2
	VMOVUPS      Y2, (AX)
	VMOVUPS      Y7, Y2
	VMOVUPS      32(AX), Y7
	VSUBPS       Y0, Y7, Y7
	VFMADD231PS  Y7, Y7, Y4
	VFNMADD213PS Y7, Y1, Y2
	VBROADCASTSS 4(CX), Y8
	VMULPS       Y8, Y2, Y2
	VMOVUPS      Y2, 32(AX)
	VMOVUPS      Y7, Y2
	VMOVUPS      64(AX), Y7
	VSUBPS       Y0, Y7, Y7
	VFMADD231PS  Y7, Y7, Y5
	VFNMADD213PS Y7, Y1, Y2
	VBROADCASTSS 8(CX), Y8
	VMULPS       Y8, Y2, Y2
	VMOVUPS      Y2, 64(AX)
	VMOVUPS      Y7, Y2
	VMOVUPS      96(AX), Y7
	VSUBPS       Y0, Y7, Y7
	VFMADD231PS  Y7, Y7, Y6
	VFNMADD213PS Y7, Y1, Y2
	VBROADCASTSS 12(CX), Y8
	VMULPS       Y8, Y2, Y2
	VMOVUPS      Y2, 96(AX)
	VMOVUPS      Y7, Y2
	ADDQ         $+128, AX
	ADDQ         $+16, CX
	SUBQ         $+4, DX
	JG           l1
	VADDPS       Y4, Y3, Y0
	VADDPS       Y6, Y5, Y1
	VADDPS       Y1, Y0, Y0
	MOVQ         energy+40(FP), AX
	VMOVUPS      Y0, (AX)
	VZEROUPPER
	RET

// func taperAVX512(data *float32, window *float32, rows int, mean *float32, preemphasis *float32, energy *float32)
// Requires: AVX, AVX512DQ, AVX512F
TEXT ·taperAVX512(SB), $0-48
	MOVQ         data+0(FP), AX
	MOVQ         window+8(FP), CX
	MOVQ         mean+24(FP), DX
	VMOVUPS      (DX), Z0
	MOVQ         preemphasis+32(FP), DX
	VBROADCASTSS (DX), Z1
	VMOVUPS      (AX), Z2
	VSUBPS       Z0, Z2, Z2
	VXORPS       Z3, Z3, Z3
	VXORPS       Z4, Z4, Z4
	VXORPS       Z5, Z5, Z5
	VXORPS       Z6, Z6, Z6
	MOVQ         rows+16(FP), DX

l1:
	VMOVUPS      (AX), Z7
	VSUBPS       Z0, Z7, Z7
	VFMADD231PS  Z7, Z7, Z3
	VFNMADD213PS Z7, Z1, Z2
	VBROADCASTSS (CX), Z8
	VMULPS       Z8, Z2, Z2
	VMOVUPS      Z2, (AX)
	VMOVUPS      Z7, Z2
	VMOVUPS      64(AX), Z7
	VSUBPS       Z0, Z7, Z7
	VFMADD231PS  Z7, Z7, Z4
	VFNMADD213PS Z7, Z1, Z2
	VBROADCASTSS 4(CX), Z8
	VMULPS       Z8, Z2, Z2
	VMOVUPS      Z2, 64(AX)
	VMOVUPS      Z7, Z2
	VMOVUPS      128(AX), Z7
	VSUBPS       Z0, Z7, Z7
	VFMADD231PS  Z7, Z7, Z5
	VFNMADD213PS Z7, Z1, Z2
	VBROADCASTSS 8(CX), Z8
	VMULPS       Z8, Z2, Z2
	VMOVUPS      Z2, 128(AX)
	VMOVUPS      Z7, Z2
	VMOVUPS      192(AX), Z7
	VSUBPS       Z0, Z7, Z7
	VFMADD231PS  Z7, Z7, Z6
	VFNMADD213PS Z7, Z1, Z2
	VBROADCASTSS 12(CX), Z8
	VMULPS       Z8, Z2, Z2
	VMOVUPS      Z2, 192(AX)
	VMOVUPS      Z7, Z2
	ADDQ         $+256, AX
	ADDQ         $+16, CX
	SUBQ         $+4, DX
	JG           l1
	VADDPS       Z4, Z3, Z0
	VADDPS       Z6, Z5, Z1
	VADDPS       Z1, Z0, Z0
	MOVQ         energy+40(FP), AX
	VMOVUPS      Z0, (AX)
	VZEROUPPER
	RET

// func foldPowerAVX2(dst *float32, src *float32, pairs *int32, half int)
// Requires: AVX, FMA3
TEXT ·foldPowerAVX2(SB), $0-32
	MOVQ   dst+0(FP), AX
	MOVQ   src+8(FP), CX
	MOVQ   pairs+16(FP), DX
	MOVQ   half+24(FP), BX
	IMUL3Q $0x00000020, BX, SI
	ADDQ   AX, SI
	INCQ   BX

l1:
	MOVLQSX      (DX), DI
	SHLQ         $0x06, DI
	VMOVUPS      (CX)(DI*1), Y0
	VMOVUPS      32(CX)(DI*1), Y1
	MOVLQSX      4(DX), DI
	SHLQ         $0x06, DI
	VMOVUPS      (CX)(DI*1), Y2
	VMOVUPS      32(CX)(DI*1), Y3
	VADDPS       Y2, Y0, Y4
	VSUBPS       Y3, Y1, Y5
	VADDPS       Y3, Y1, Y1
	VSUBPS       Y0, Y2, Y0
	VBROADCASTSS 8(DX), Y2
	VBROADCASTSS 12(DX), Y3
	VMULPS       Y2, Y1, Y6
	VMULPS       Y3, Y1, Y1
	VFNMADD231PS Y0, Y3, Y6
	VFMADD231PS  Y0, Y2, Y1
	VADDPS       Y6, Y4, Y0
	VSUBPS       Y6, Y4, Y2
	VADDPS       Y1, Y5, Y3
	VSUBPS       Y1, Y5, Y1
	VMULPS       Y0, Y0, Y0
	VFMADD231PS  Y3, Y3, Y0
	VMOVUPS      Y0, (AX)
	VMULPS       Y2, Y2, Y0
	VFMADD231PS  Y1, Y1, Y0
	VMOVUPS      Y0, (SI)
	ADDQ         $+32, AX
	ADDQ         $-32, SI
	ADDQ         $+16, DX
	SUBQ         $+2, BX
	JG           l1
	VZEROUPPER
	RET

// func foldPowerAVX512(dst *float32, src *float32, pairs *int32, half int)
// Requires: AVX, AVX512F
TEXT ·foldPowerAVX512(SB), $0-32
	MOVQ   dst+0(FP), AX
	MOVQ   src+8(FP), CX
	MOVQ   pairs+16(FP), DX
	MOVQ   half+24(FP), BX
	IMUL3Q $0x00000040, BX, SI
	ADDQ   AX, SI
	INCQ   BX

l1:
	MOVLQSX      (DX), DI
	SHLQ         $0x07, DI
	VMOVUPS      (CX)(DI*1), Z0
	VMOVUPS      64(CX)(DI*1), Z1
	MOVLQSX      4(DX), DI
	SHLQ         $0x07, DI
	VMOVUPS      (CX)(DI*1), Z2
	VMOVUPS      64(CX)(DI*1), Z3
	VADDPS       Z2, Z0, Z4
	VSUBPS       Z3, Z1, Z5
	VADDPS       Z3, Z1, Z1
	VSUBPS       Z0, Z2, Z0
	VBROADCASTSS 8(DX), Z2
	VBROADCASTSS 12(DX), Z3
	VMULPS       Z2, Z1, Z6
	VMULPS       Z3, Z1, Z1
	VFNMADD231PS Z0, Z3, Z6
	VFMADD231PS  Z0, Z2, Z1
	VADDPS       Z6, Z4, Z0
	VSUBPS       Z6, Z4, Z2
	VADDPS       Z1, Z5, Z3
	VSUBPS       Z1, Z5, Z1
	VMULPS       Z0, Z0, Z0
	VFMADD231PS  Z3, Z3, Z0
	VMOVUPS      Z0, (AX)
	VMULPS       Z2, Z2, Z0
	VFMADD231PS  Z1, Z1, Z0
	VMOVUPS      Z0, (SI)
	ADDQ         $+64, AX
	ADDQ         $-64, SI
	ADDQ         $+16, DX
	SUBQ         $+2, BX
	JG           l1
	VZEROUPPER
	RET

// func foldMagnitudeAVX2(dst *float32, src *float32, pairs *int32, half int)
// Requires: AVX, FMA3
TEXT ·foldMagnitudeAVX2(SB), $0-32
	MOVQ   dst+0(FP), AX
	MOVQ   src+8(FP), CX
	MOVQ   pairs+16(FP), DX
	MOVQ   half+24(FP), BX
	IMUL3Q $0x00000020, BX, SI
	ADDQ   AX, SI
	INCQ   BX

l1:
	MOVLQSX      (DX), DI
	SHLQ         $0x06, DI
	VMOVUPS      (CX)(DI*1), Y0
	VMOVUPS      32(CX)(DI*1), Y1
	MOVLQSX      4(DX), DI
	SHLQ         $0x06, DI
	VMOVUPS      (CX)(DI*1), Y2
	VMOVUPS      32(CX)(DI*1), Y3
	VADDPS       Y2, Y0, Y4
	VSUBPS       Y3, Y1, Y5
	VADDPS       Y3, Y1, Y1
	VSUBPS       Y0, Y2, Y0
	VBROADCASTSS 8(DX), Y2
	VBROADCASTSS 12(DX), Y3
	VMULPS       Y2, Y1, Y6
	VMULPS       Y3, Y1, Y1
	VFNMADD231PS Y0, Y3, Y6
	VFMADD231PS  Y0, Y2, Y1
	VADDPS       Y6, Y4, Y0
	VSUBPS       Y6, Y4, Y2
	VADDPS       Y1, Y5, Y3
	VSUBPS       Y1, Y5, Y1
	VMULPS       Y0, Y0, Y0
	VFMADD231PS  Y3, Y3, Y0
	VSQRTPS      Y0, Y0
	VMOVUPS      Y0, (AX)
	VMULPS       Y2, Y2, Y0
	VFMADD231PS  Y1, Y1, Y0
	VSQRTPS      Y0, Y0
	VMOVUPS      Y0, (SI)
	ADDQ         $+32, AX
	ADDQ         $-32, SI
	ADDQ         $+16, DX
	SUBQ         $+2, BX
	JG           l1
	VZEROUPPER
	RET

// func foldMagnitudeAVX512(dst *float32, src *float32, pairs *int32, half int)
// Requires: AVX, AVX512F
TEXT ·foldMagnitudeAVX512(SB), $0-32
	MOVQ   dst+0(FP), AX
	MOVQ   src+8(FP), CX
	MOVQ   pairs+16(FP), DX
	MOVQ   half+24(FP), BX
	IMUL3Q $0x00000040, BX, SI
	ADDQ   AX, SI
	INCQ   BX

l1:
	MOVLQSX      (DX), DI
	SHLQ         $0x07, DI
	VMOVUPS      (CX)(DI*1), Z0
	VMOVUPS      64(CX)(DI*1), Z1
	MOVLQSX      4(DX), DI
	SHLQ         $0x07, DI
	VMOVUPS      (CX)(DI*1), Z2
	VMOVUPS      64(CX)(DI*1), Z3
	VADDPS       Z2, Z0, Z4
	VSUBPS       Z3, Z1, Z5
	VADDPS       Z3, Z1, Z1
	VSUBPS       Z0, Z2, Z0
	VBROADCASTSS 8(DX), Z2
	VBROADCASTSS 12(DX), Z3
	VMULPS       Z2, Z1, Z6
	VMULPS       Z3, Z1, Z1
	VFNMADD231PS Z0, Z3, Z6
	VFMADD231PS  Z0, Z2, Z1
	VADDPS       Z6, Z4, Z0
	VSUBPS       Z6, Z4, Z2
	VADDPS       Z1, Z5, Z3
	VSUBPS       Z1, Z5, Z1
	VMULPS       Z0, Z0, Z0
	VFMADD231PS  Z3, Z3, Z0
	VSQRTPS      Z0, Z0
	VMOVUPS      Z0, (AX)
	VMULPS       Z2, Z2, Z0
	VFMADD231PS  Z1, Z1, Z0
	VSQRTPS      Z0, Z0
	VMOVUPS      Z0, (SI)
	ADDQ         $+64, AX
	ADDQ         $-64, SI
	ADDQ         $+16, DX
	SUBQ         $+2, BX
	JG           l1
	VZEROUPPER
	RET

// func weighRowsAVX2(dst *float32, stride int, src *float32, weights *float32, spans *int32, count int)
// Requires: AVX, FMA3
TEXT ·weighRowsAVX2(SB), $0-48
	MOVQ dst+0(FP), AX
	MOVQ stride+8(FP), CX
	MOVQ src+16(FP), DX
	MOVQ weights+24(FP), BX
	MOVQ spans+32(FP), SI
	MOVQ count+40(FP), DI

l1:
	MOVLQSX (SI), R8
	SHLQ    $0x05, R8
	LEAQ    (DX)(R8*1), R8
	VXORPS  Y0, Y0, Y0
	VXORPS  Y1, Y1, Y1
	VXORPS  Y2, Y2, Y2
	VXORPS  Y3, Y3, Y3
	MOVQ    8(SI), R9

l2:
	VBROADCASTSS (BX), Y4
	VFMADD231PS  (R8), Y4, Y0
	VBROADCASTSS 4(BX), Y4
	VFMADD231PS  32(R8), Y4, Y1
	VBROADCASTSS 8(BX), Y4
	VFMADD231PS  64(R8), Y4, Y2
	VBROADCASTSS 12(BX), Y4
	VFMADD231PS  96(R8), Y4, Y3
	ADDQ         $+128, R8
	ADDQ         $+16, BX
	SUBQ         $+4, R9
	JG           l2
	VADDPS       Y1, Y0, Y0
	VADDPS       Y3, Y2, Y1
	VADDPS       Y1, Y0, Y0
	VMOVUPS      Y0, (AX)
	ADDQ         CX, AX
	ADDQ         $+16, SI
	SUBQ         $+1, DI
	JG           l1
	VZEROUPPER
	RET

// func weighRowsAVX512(dst *float32, stride int, src *float32, weights *float32, spans *int32, count int)
// Requires: AVX, AVX512DQ, AVX512F
TEXT ·weighRowsAVX512(SB), $0-48
	MOVQ dst+0(FP), AX
	MOVQ stride+8(FP), CX
	MOVQ src+16(FP), DX
	MOVQ weights+24(FP), BX
	MOVQ spans+32(FP), SI
	MOVQ count+40(FP), DI

l1:
	MOVLQSX (SI), R8
	SHLQ    $0x06, R8
	LEAQ    (DX)(R8*1), R8
	VXORPS  Z0, Z0, Z0
	VXORPS  Z1, Z1, Z1
	VXORPS  Z2, Z2, Z2
	VXORPS  Z3, Z3, Z3
	MOVQ    8(SI), R9

l2:
	VBROADCASTSS (BX), Z4
	VFMADD231PS  (R8), Z4, Z0
	VBROADCASTSS 4(BX), Z4
	VFMADD231PS  64(R8), Z4, Z1
	VBROADCASTSS 8(BX), Z4
	VFMADD231PS  128(R8), Z4, Z2
	VBROADCASTSS 12(BX), Z4
	VFMADD231PS  192(R8), Z4, Z3
	ADDQ         $+256, R8
	ADDQ         $+16, BX
	SUBQ         $+4, R9
	JG           l2
	VADDPS       Z1, Z0, Z0
	VADDPS       Z3, Z2, Z1
	VADDPS       Z1, Z0, Z0
	VMOVUPS      Z0, (AX)
	ADDQ         CX, AX
	ADDQ         $+16, SI
	SUBQ         $+1, DI
	JG           l1
	VZEROUPPER
	RET

// func unzipAVX2(dst *float32, src *float32, pairs *int32, count int)
// Requires: AVX
TEXT ·unzipAVX2(SB), $0-32
	MOVQ dst+0(FP), AX
	MOVQ src+8(FP), CX
	MOVQ pairs+16(FP), DX
	MOVQ count+24(FP), BX

l1:
	MOVLQSX (DX), SI
	SHLQ    $0x06, SI
	VMOVUPS (CX)(SI*1), Y0
	VMOVUPS 32(CX)(SI*1), Y1
	MOVLQSX 4(DX), SI
	SHLQ    $0x06, SI
	VMOVUPS (CX)(SI*1), Y2
	VMOVUPS 32(CX)(SI*1), Y3
	VADDPS  Y2, Y0, Y4
	VSUBPS  Y3, Y1, Y5
	VADDPS  Y3, Y1, Y1
	VSUBPS  Y0, Y2, Y0
	VMOVUPS Y4, (AX)
	VMOVUPS Y1, 32(AX)
	VMOVUPS Y5, 64(AX)
	VMOVUPS Y0, 96(AX)
	ADDQ    $+128, AX
	ADDQ    $+16, DX
	SUBQ    $+1, BX
	JG      l1
	VZEROUPPER
	RET

// func unzipAVX512(dst *float32, src *float32, pairs *int32, count int)
// Requires: AVX, AVX512F
TEXT ·unzipAVX512(SB), $0-32
	MOVQ dst+0(FP), AX
	MOVQ src+8(FP), CX
	MOVQ pairs+16(FP), DX
	MOVQ count+24(FP), BX

l1:
	MOVLQSX (DX), SI
	SHLQ    $0x07, SI
	VMOVUPS (CX)(SI*1), Z0
	VMOVUPS 64(CX)(SI*1), Z1
	MOVLQSX 4(DX), SI
	SHLQ    $0x07, SI
	VMOVUPS (CX)(SI*1), Z2
	VMOVUPS 64(CX)(SI*1), Z3
	VADDPS  Z2, Z0, Z4
	VSUBPS  Z3, Z1, Z5
	VADDPS  Z3, Z1, Z1
	VSUBPS  Z0, Z2, Z0
	VMOVUPS Z4, (AX)
	VMOVUPS Z1, 64(AX)
	VMOVUPS Z5, 128(AX)
	VMOVUPS Z0, 192(AX)
	ADDQ    $+256, AX
	ADDQ    $+16, DX
	SUBQ    $+1, BX
	JG      l1
	VZEROUPPER
	RET

// func turnAVX2(data *float32, turns *float32, phases *complex64, rows int)
// Requires: AVX, FMA3
TEXT ·turnAVX2(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ turns+8(FP), CX
	MOVQ phases+16(FP), DX
	MOVQ rows+24(FP), BX

l1:
	VMOVUPS      (CX), Y0
	VMOVUPS      32(CX), Y1
	VBROADCASTSS (DX), Y2
	VBROADCASTSS 4(DX), Y3
	VMULPS       Y2, Y0, Y4
	VMULPS       Y3, Y0, Y0
	VFNMADD231PS Y1, Y3, Y4
	VFMADD231PS  Y1, Y2, Y0
	VMOVUPS      (AX), Y1
	VMOVUPS      32(AX), Y2
	VMULPS       Y4, Y1, Y3
	VMULPS       Y0, Y1, Y1
	VFNMADD231PS Y2, Y0, Y3
	VFMADD231PS  Y2, Y4, Y1
	VMOVUPS      Y3, (AX)
	VMOVUPS      Y1, 32(AX)
	ADDQ         $+64, AX
	ADDQ         $+64, CX
	ADDQ         $+8, DX
	SUBQ         $+1, BX
	JG           l1
	VZEROUPPER
	RET

// func turnAVX512(data *float32, turns *float32, phases *complex64, rows int)
// Requires: AVX, AVX512F
TEXT ·turnAVX512(SB), $0-32
	MOVQ data+0(FP), AX
	MOVQ turns+8(FP), CX
	MOVQ phases+16(FP), DX
	MOVQ rows+24(FP), BX

l1:
	VMOVUPS      (CX), Z0
	VMOVUPS      64(CX), Z1
	VBROADCASTSS (DX), Z2
	VBROADCASTSS 4(DX), Z3
	VMULPS       Z2, Z0, Z4
	VMULPS       Z3, Z0, Z0
	VFNMADD231PS Z1, Z3, Z4
	VFMADD231PS  Z1, Z2, Z0
	VMOVUPS      (AX), Z1
	VMOVUPS      64(AX), Z2
	VMULPS       Z4, Z1, Z3
	VMULPS       Z0, Z1, Z1
	VFNMADD231PS Z2, Z0, Z3
	VFMADD231PS  Z2, Z4, Z1
	VMOVUPS      Z3, (AX)
	VMOVUPS      Z1, 64(AX)
	ADDQ         $+128, AX
	ADDQ         $+128, CX
	ADDQ         $+8, DX
	SUBQ         $+1, BX
	JG           l1
	VZEROUPPER
	RET

// func scatterPowerAVX2(dst *float32, stride int, src *float32, rows *int32, count int, order *int32)
// Requires: AVX, AVX2, FMA3
TEXT ·scatterPowerAVX2(SB), $0-48
	MOVQ    dst+0(FP), AX
	MOVQ    stride+8(FP), CX
	MOVQ    src+16(FP), DX
	MOVQ    rows+24(FP), BX
	MOVQ    order+40(FP), SI
	VMOVUPS (SI), Y0
	MOVQ    count+32(FP), SI

l1:
	MOVLQSX     (BX), DI
	SHLQ        $0x06, DI
	VMOVUPS     (DX)(DI*1), Y1
	VMOVUPS     32(DX)(DI*1), Y2
	VMULPS      Y1, Y1, Y1
	VFMADD231PS Y2, Y2, Y1
	VPERMPS     Y1, Y0, Y1
	VMOVUPS     Y1, (AX)
	ADDQ        CX, AX
	ADDQ        $+4, BX
	SUBQ        $+1, SI
	JG          l1
	VZEROUPPER
	RET

// func scatterPowerAVX512(dst *float32, stride int, src *float32, rows *int32, count int, order *int32)
// Requires: AVX, AVX512F
TEXT ·scatterPowerAVX512(SB), $0-48
	MOVQ    dst+0(FP), AX
	MOVQ    stride+8(FP), CX
	MOVQ    src+16(FP), DX
	MOVQ    rows+24(FP), BX
	MOVQ    order+40(FP), SI
	VMOVUPS (SI), Z0
	MOVQ    count+32(FP), SI

l1:
	MOVLQSX     (BX), DI
	SHLQ        $0x07, DI
	VMOVUPS     (DX)(DI*1), Z1
	VMOVUPS     64(DX)(DI*1), Z2
	VMULPS      Z1, Z1, Z1
	VFMADD231PS Z2, Z2, Z1
	VPERMPS     Z1, Z0, Z1
	VMOVUPS     Z1, (AX)
	ADDQ        CX, AX
	ADDQ        $+4, BX
	SUBQ        $+1, SI
	JG          l1
	VZEROUPPER
	RET
