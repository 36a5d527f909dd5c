// How the operands of a tensor core's product lie in the lanes of a warp.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// a is ROWS x DEPTH, b is DEPTH x COLUMNS, and c and d are ROWS x COLUMNS. The depth counts words,
// each of which holds one, two or four elements.
enum { MATRIX_ROWS = 16, MATRIX_COLUMNS = 8, MATRIX_DEPTH = 8 };

// The inputs of OP_MATRIX, each a pair of words. With g = lane / 4 and i = lane % 4, they are
// (a[g][i], a[g + 8][i]), the same at i + 4, (b[i][g], b[i + 4][g]), and two pairs of c.
enum { MATRIX_A = 0, MATRIX_B = 2, MATRIX_C = 3, MATRIX_INPUTS = 5 };

// c is made of floats, or of integers if a and b are.
typedef struct {
  uint8_t a_type, b_type; // PtxType
  uint8_t depth;          // the words that count: 4 or 8
  bool sums_halves;       // c was widened from halves, and each element of d is a half
  bool saturates;         // of integers
} MatrixDetail;

// Where the lane's element `k`, of 4, lies in c and in d.
static inline unsigned matrix_row(unsigned lane, unsigned k) { return lane / 4 + k / 2 * 8; }
static inline unsigned matrix_column(unsigned lane, unsigned k) { return lane % 4 * 2 + k % 2; }
