// Code generated from generate/mix.go. DO NOT EDIT.

// func mixAVX2(dst *float32, src *float32, stride int, weights *float32, columns int)
// Requires: AVX, FMA3
TEXT ·mixAVX2(SB), $0-40
	MOVQ   src+8(FP), AX
	MOVQ   stride+16(FP), CX
	MOVQ   weights+24(FP), DX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	MOVQ   columns+32(FP), BX

l1:
	VBROADCASTSS (DX), Y4
	VFMADD231PS  (AX), Y4, Y0
	VFMADD231PS  32(AX), Y4, Y1
	VFMADD231PS  64(AX), Y4, Y2
	VFMADD231PS  96(AX), Y4, Y3
	ADDQ         CX, AX
	ADDQ         $+4, DX
	SUBQ         $+1, BX
	JG           l1
	MOVQ         dst+0(FP), AX
	VMOVUPS      Y0, (AX)
	VMOVUPS      Y1, 32(AX)
	VMOVUPS      Y2, 64(AX)
	VMOVUPS      Y3, 96(AX)
	VZEROUPPER
	RET

// func mixAVX512(dst *float32, src *float32, stride int, weights *float32, columns int)
// Requires: AVX, AVX512DQ, AVX512F
TEXT ·mixAVX512(SB), $0-40
	MOVQ   src+8(FP), AX
	MOVQ   stride+16(FP), CX
	MOVQ   weights+24(FP), DX
	VXORPS Z0, Z0, Z0
	VXORPS Z1, Z1, Z1
	VXORPS Z2, Z2, Z2
	VXORPS Z3, Z3, Z3
	MOVQ   columns+32(FP), BX

l1:
	VBROADCASTSS (DX), Z4
	VFMADD231PS  (AX), Z4, Z0
	VFMADD231PS  64(AX), Z4, Z1
	VFMADD231PS  128(AX), Z4, Z2
	VFMADD231PS  192(AX), Z4, Z3
	ADDQ         CX, AX
	ADDQ         $+4, DX
	SUBQ         $+1, BX
	JG           l1
	MOVQ         dst+0(FP), AX
	VMOVUPS      Z0, (AX)
	VMOVUPS      Z1, 64(AX)
	VMOVUPS      Z2, 128(AX)
	VMOVUPS      Z3, 192(AX)
	VZEROUPPER
	RET
