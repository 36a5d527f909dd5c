// The input is a PTX module, which is parsed, and its kernels decoded. The target links it by
// itself: an image keeps its modules until the process ends, and allocates whatever they declare.
#include <stdlib.h>

#include "base/alloc.h"
#include "fuzz.h"
#include "gpu/engine/decode/decode.h"
#include "gpu/memory/address.h"

struct Module {
  const PtxModule *ptx;
};

LinkedFunction link_function(Module *module, const PtxFunction *function) {
  return (LinkedFunction){module, function->has_body ? function : NULL};
}

uint64_t link_function_address(Module *module, const PtxFunction *function) {
  assert(module->ptx->functions[function->index] == function);
  return FUNCTION_WINDOW + function->index;
}

Region *link_variable(Module *module, const PtxVariable *variable, Diag *diag) {
  static Region region = {.address = DEVICE_BEGIN};
  (void)module;
  if (variable->linkage != LINK_EXTERN) return &region;
  diag_error(diag, "no file defines it");
  return NULL;
}

LinkedFunction *link_indirect_targets(Module *module, size_t *count) {
  LinkedFunction *targets = alloc_zeroed(module->ptx->function_count, sizeof *targets);
  *count = 0;
  for (size_t i = 0; i < module->ptx->function_count; i++) {
    const PtxFunction *function = module->ptx->functions[i];
    if (function->has_body && !function->is_kernel)
      targets[(*count)++] = (LinkedFunction){module, function};
  }
  return targets;
}

// What the image trusts when it gives a variable its first value.
static void check_variable(const PtxVariable *variable) {
  assert(variable->alignment && !(variable->alignment & (variable->alignment - 1)));
  assert(variable->initial_bytes <= variable->bytes);
  for (size_t i = 0; i < variable->relocation_count; i++) {
    const PtxRelocation *relocation = &variable->relocations[i];
    assert(!relocation->variable != !relocation->function);
    assert(relocation->bytes <= 8 && relocation->shift < 64);
    assert(relocation->offset + relocation->bytes <= variable->bytes);
  }
}

void fuzz(Arena *arena, Input input) {
  Diag diag = {0};
  // Without the zero at its end, and gone before the module is used.
  char *text = memcpy(alloc_zeroed(input.length, 1), input.bytes, input.length);
  Module module = {ptx_parse(arena, text, input.length, &diag)};
  free(text);
  assert(module.ptx || *diag.message);
  if (!module.ptx) return;
  for (size_t i = 0; i < module.ptx->variable_count; i++) check_variable(module.ptx->variables[i]);
  for (size_t i = 0; i < module.ptx->function_count; i++) {
    const PtxFunction *function = module.ptx->functions[i];
    diag = (Diag){0};
    if (function->is_kernel && function->has_body)
      assert(decode_kernel(arena, (LinkedFunction){&module, function}, &diag) || *diag.message);
  }
}
