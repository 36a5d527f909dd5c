// A context's device code: files of PTX come in, and kernels and variables go out by their symbols.
// The files are linked with each other, and parsed when something in one is first needed.
#pragma once
#include "gpu/context/context.h"
#include "gpu/context/failure.h"

typedef struct CodeFile {
  Context *context;
  const char *ptx; // NULL once it is withdrawn
  Module *module;  // NULL until it is parsed
  VEC(struct KernelFunction *) functions;
} CodeFile;

// A __global__ function, with what the program has set for it.
typedef struct KernelFunction {
  CodeFile *file;
  const char *symbol;
  const Kernel *kernel; // it and the rest only after function_load
  uint32_t max_dynamic_shared_bytes;
  int carveout; // the percentage of L1 that it prefers as shared memory, or -1
} KernelFunction;

// The text must last until code_withdraw.
CodeFile *code_add(Context *context, const char *ptx);
// A file for an image of the caller's, which is linked with none of the context's. It is parsed at
// once, and lasts as long as that image. NULL on bad PTX.
CodeFile *code_add_apart(Context *context, Image *image, const char *ptx, Diag *diag);
// What was parsed already goes on working.
void code_withdraw(CodeFile *file);
// Returns kernels' attributes and variables to their first values.
void code_reset(Context *context);

// The memory of a __device__ or __constant__ variable. NULL on failure.
Region *code_variable(CodeFile *file, const char *symbol, Failure *failure);
// Makes a __managed__ variable live in `region`, which gets its first value if `initializes`.
bool code_bind_variable(CodeFile *file, const char *symbol, Region *region, bool initializes,
                        Failure *failure);

// Only names it, which costs nearly nothing. `symbol` is not copied.
KernelFunction *code_function(CodeFile *file, const char *symbol);
// The one that device code names by this address, or NULL.
KernelFunction *code_function_at(Context *context, uint64_t address);
// Decodes it, unless that was done.
bool function_load(KernelFunction *function, Failure *failure);
// An estimate for one thread, which the next two go by.
uint32_t function_registers(const KernelFunction *function);
uint32_t function_max_threads(const KernelFunction *function);
// How many blocks of that size one multiprocessor holds.
uint32_t function_blocks_per_sm(const KernelFunction *function, uint32_t threads,
                                size_t dynamic_bytes);
// No card holds more than this, whatever its assembler makes of the kernel.
uint32_t function_most_blocks_per_sm(const KernelFunction *function, uint32_t threads,
                                     size_t dynamic_bytes);
