// Linking: modules come in, and a name that one of them uses leads to its definition in any.
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "gpu/ptx/module.h"

typedef struct Linker Linker;

typedef struct {
  Linker *linker;
  const PtxModule *ptx;
  uint64_t first_function_address;
  Map functions, variables; // its own, by name
} LinkedModule;

// A zeroed one is empty.
struct Linker {
  VEC(LinkedModule *) modules;
  Map functions, variables; // visible definitions by name: LinkedFunction and LinkedVariable
  uint64_t function_count;
  Arena arena;
};

typedef struct {
  const LinkedModule *module;
  const PtxFunction *function;
} LinkedFunction;

typedef struct {
  const LinkedModule *module;
  const PtxVariable *variable;
} LinkedVariable;

typedef VEC(LinkedFunction) LinkedFunctions;

const LinkedModule *link_add_module(Linker *linker, const PtxModule *ptx);
void link_free(Linker *linker);

// The definitions that a function and a variable of `module` stand for; zeros if there is none.
LinkedFunction link_function(const LinkedModule *module, const PtxFunction *function);
LinkedVariable link_variable(const LinkedModule *module, const PtxVariable *variable);
#define UNDEFINED_VARIABLE "the device variable `%s` is declared, but no file defines it"
// The value of a pointer to the function: the same in every module.
uint64_t link_function_address(const LinkedModule *module, const PtxFunction *function);
// The module's own function that has the address, or NULL.
const PtxFunction *link_function_at(const LinkedModule *module, uint64_t address);
// The functions whose address any module takes. The caller frees them.
LinkedFunctions link_indirect_targets(const Linker *linker);
