// Lets other files call a device template that this one instantiates explicitly, as under nvcc's
// -rdc. Clang keeps it to the file, and the optimizer would drop it.
#include "base/pattern.h"
#include "tool/toolchain/ir/rules.h"

// It is told by its mangled name, which has template arguments and nothing that is the file's own:
// no static or local entity, unnamed type or anonymous namespace.
char *ir_export_instantiation(Ir *ir, char *line) {
  static const char INTERNAL[] = "define internal ";
  const char *name = text_starts_with(line, INTERNAL) ? ir_after(line, " @_Z") : NULL;
  if (!name) return line;
  name = arena_string(ir->arena, name, strcspn(name, "("));
  if (!strchr(name, 'I') || pattern_matches("*L[0-9]* *Z[0-9NL]* *U[lt]*_* *_GLOBAL__N_*", name))
    return line;
  return arena_format(ir->arena, "define weak_odr %s", line + strlen(INTERNAL));
}
