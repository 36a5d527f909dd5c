// Lets other files call a device template that this one instantiates explicitly, as under nvcc's
// -rdc. Clang keeps it to the file, and the optimizer would drop it.
#include "base/pattern.h"
#include "tool/toolchain/ir/rules.h"

// It is told by its mangled name, which has template arguments and nothing that is the file's own:
// no static or local entity, unnamed type or anonymous namespace.
void ir_export_instantiation(const Ir *ir, LLVMValueRef function) {
  (void)ir;
  const char *name = ir_name(function);
  if (LLVMGetLinkage(function) == LLVMInternalLinkage && pattern_matches("_Z*I*", name) &&
      !pattern_matches("*L[0-9]* *Z[0-9NL]* *U[lt]*_* *_GLOBAL__N_*", name + strlen("_Z")))
    LLVMSetLinkage(function, LLVMWeakODRLinkage);
}
