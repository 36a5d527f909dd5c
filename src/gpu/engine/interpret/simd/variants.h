// The handlers that exist once for each instruction set.
#pragma once
#include "gpu/engine/interpret/tensor.h"

#define DECLARE_VARIANT(variant)                                                                   \
  void choose_lanewise_##variant(Insn *in);                                                        \
  GangHandler *gang_access_handler_##variant(const Insn *in);                                      \
  GangHandler *control_handler_##variant(Op op);                                                   \
  Handler *access_handler_##variant(const Insn *in);                                               \
  MatrixProduct multiply_matrices_##variant;                                                       \
  Handler exec_matrix_##variant;

DECLARE_VARIANT(baseline)
DECLARE_VARIANT(avx2)
DECLARE_VARIANT(avx512)
