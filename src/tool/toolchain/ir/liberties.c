// What the optimizer may assume, where LLVM's own choice would mislead on a GPU.
#include "tool/toolchain/ir/rules.h"

// A failed test of an array's bounds changes none of the program's memory. Otherwise the optimizer
// would load again after each test, and a kernel would count differently with checks on. Newer
// versions of LLVM spell the attribute differently, and still read this spelling.
char *ir_spare_bounds_tests(Ir *ir, char *line) {
  if (!text_starts_with(line, "declare ")) return line;
  const char *rest = ir_after(ir_after(line, " void @__ubsan_handle_out_of_bounds("), ")");
  if (!rest) return line;
  return arena_format(ir->arena, "%.*s inaccessiblememonly%s", (int)(rest - line), line, rest);
}

// A load that is lifted out of its `if` races in threads that never read the variable. LLVM
// speculates none in a function meant for its race detector, and that mark alone adds no code.
char *ir_deny_speculation(Ir *ir, char *line) {
  if (!text_starts_with(line, "attributes #")) return line;
  return text_replace(ir->arena, line, " = {", " = { sanitize_thread");
}

// LLVM takes a path for dead if it passes an unset variable to a function. A shuffle from the one
// lane that did set it is ordinary CUDA.
char *ir_allow_unset_arguments(Ir *ir, char *line) {
  bool is_code = *line == ' ' || *line == 'd'; // an instruction, a `define` or a `declare`
  return is_code && strstr(line, " noundef") ? text_replace(ir->arena, line, " noundef", "") : line;
}

// nvcc assumes nothing from types about aliasing, and programs rely on that.
char *ir_drop_type_tags(Ir *ir, char *line) {
  (void)ir;
  if (*line == ' ') ir_drop_attachments(line, " !tbaa");
  return line;
}
