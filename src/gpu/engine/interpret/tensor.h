// The rules of the instructions in which a whole warp handles a matrix.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Announces that lanes are missing at `in`, and ends the launch.
const Insn *tensor_fail_partial_warp(Warp *w, const Insn *in);

// Whether a tile at that address, with that stride, breaks a rule. If so, it sets the rule and
// value.
bool tensor_misplaces_tile(const TileDetail *tile, uint64_t address, uint64_t stride,
                           MatrixMisuse *misuse);
// The lanes that give ldmatrix a misaligned address.
LaneMask tensor_misaligned_rows(const TileDetail *tile, const uint32_t *addresses);

// The lanes of a warp's inputs and outputs of OP_MATRIX, which may overlap.
typedef struct {
  const uint64_t *in[MATRIX_INPUTS];
  uint32_t *out[MAX_OUTPUTS];
} MatrixOperands;

typedef void MatrixProduct(const MatrixDetail *how, const MatrixOperands *operands);
// The quickest on this computer.
MatrixProduct *tensor_product(void);
