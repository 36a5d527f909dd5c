// The handlers that exist once for each instruction set.
#pragma once
#include "exec/program.h"

#define DECLARE_VARIANT(variant)                                                                   \
  Handler *lanewise_handler_##variant(const Insn *in);                                             \
  Handler *access_handler_##variant(const Insn *in);                                               \
  Handler exec_matrix_##variant;

DECLARE_VARIANT(baseline)
DECLARE_VARIANT(avx2)
DECLARE_VARIANT(avx512)
