// What the decoder asks of the image: names resolved across modules.
#pragma once
#include "gpu/engine/image.h"
#include "gpu/ptx/module.h"

typedef struct {
  Module *module;
  const PtxFunction *function;
} LinkedFunction;

// The definition that a function of `module` stands for; `function` is NULL if there is none.
LinkedFunction link_function(Module *module, const PtxFunction *function);
// The value of a pointer to the function: the same in every module.
uint64_t link_function_address(Module *module, const PtxFunction *function);
// The storage of a global or constant variable of `module`, or NULL.
Region *link_variable(Module *module, const PtxVariable *variable, Diag *diag);
// The functions whose address is taken anywhere in the image. The caller frees the array.
LinkedFunction *link_indirect_targets(Module *module, size_t *count);
