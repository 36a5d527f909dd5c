// Drops the source lines of the C++ library's functions. Once inlined, their code then has the line
// of the call: a bad index in `std::max(a[i], b)` is reported where the user wrote it, and not
// inside <algorithm>.
#include <llvm-c/DebugInfo.h>

#include "base/pattern.h"
#include "tool/toolchain/ir/rules.h"

// Of CUB, only the parts that a user's kernel calls. Its own kernels keep their lines, since no
// line of the user's leads to them.
static bool is_library_file(const char *path) {
  const char *in_cub = strstr(path, "/cccl/cub/");
  return pattern_matches(IR_CXX_LIBRARY " */cccl/cuda/*", path) ||
         (in_cub &&
          pattern_matches("*/block_* */warp_* */thread_* */util_* *_iterator.cuh", in_cub));
}

static void drop_line(const Ir *ir, LLVMValueRef instruction) {
  (void)ir;
  LLVMInstructionSetDebugLoc(instruction, NULL);
}

void ir_drop_library_lines(const Ir *ir, LLVMValueRef function) {
  const char *file = ir_place(ir, function).file;
  if (!file || !is_library_file(file)) return;
  LLVMGlobalEraseMetadata(function, ir_metadata_kind(ir, "dbg"));
  ir_apply_to_instructions(ir, function, drop_line);
}
