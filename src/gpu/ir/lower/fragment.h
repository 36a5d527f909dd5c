// What matrix.c and fragment.c share: the shapes of products, and a lane's fragments.
#pragma once
#include "gpu/ir/lower/lower.h"

// a is m x k, b is k x n, and c and d are m x n.
typedef struct {
  unsigned m, n, k;
} MatrixShape;

enum { MAX_FRAGMENT = 8 };
typedef struct {
  Value registers[MAX_FRAGMENT];
} Fragment;

// Takes .sync, .aligned and the one of the space-separated `shapes` that is there, and waits for
// the warp. All zeros, after a refusal, if one is missing.
MatrixShape begin_matrix_instruction(Lowering *l, const char *shapes);
#define WMMA_SHAPES "m16n16k16 m32n8k16 m8n32k16 m16n16k8 m8n8k4"
// Whether wmma has factors of that type in that shape.
bool is_wmma_factor(MatrixShape shape, PtxType type);

// The registers that hold `elements` of `type`, spread over a warp.
static inline unsigned fragment_size(unsigned elements, PtxType type) {
  return elements * (type == PTX_F64 ? 32 : ptx_type_bits(type)) / 32 / PTX_WARP_SIZE;
}

// The operand must have `count` registers, or for a factor of wmma in half, those over and over.
Fragment read_fragment(Lowering *l, size_t operand, unsigned count, PtxType type);
void write_fragment(Lowering *l, const Fragment *fragment, unsigned count, PtxType type);

// With g = lane / 4 and t = lane % 4: g * per_group + t * per_thread.
Value lane_place(Lowering *l, Value per_group, Value per_thread);
// The word that `from_lane` holds. It counts as no instruction.
Value exchange(Lowering *l, Value word, Value from_lane);

// fragment.c
void lower_wmma_access(Lowering *l, bool is_store);
void lower_matrix_access(Lowering *l);
void lower_matrix_move(Lowering *l);
