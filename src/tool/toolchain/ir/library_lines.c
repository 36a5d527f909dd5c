// Drops the source lines of the C++ library's functions. Once inlined, their code then has the line
// of the call: a bad index in `std::max(a[i], b)` is reported where the user wrote it, and not
// inside <algorithm>.
#include "base/pattern.h"
#include "tool/toolchain/ir/rules.h"

// Of CUB, only the parts that a user's kernel calls. Its own kernels keep their lines, since no
// line of the user's leads to them.
static bool is_library_file(const char *file) {
  return pattern_matches("*/include/c++/* */cuda_wrappers/* */cccl/cuda/*", file) ||
         (strstr(file, "/cccl/cub/") &&
          pattern_matches("*/block_* */warp_* */thread_* */util_* *_iterator.cuh*", file));
}

char *ir_drop_library_lines(Ir *ir, char *line) {
  if (text_starts_with(line, "define ")) {
    const char *function = ir_node(ir, ir_after(line, " !dbg "));
    const char *file = ir_node(ir, ir_after(function, " file: "));
    ir->in_library = file && is_library_file(file);
  } else if (*line == '}') {
    ir->in_library = false;
  }
  if (ir->in_library) ir_drop_attachments(line, " !dbg");
  return line;
}
