// A module comes in as clang made it, unoptimized, and is changed in place. Device code goes out
// closer to what nvcc would make of it. This runs inside clang, as a plugin.
#pragma once
#include <llvm-c/Types.h>
#include <stdbool.h>

// Device code must carry the type tags of -new-struct-path-tbaa. `options` has the WORD of each
// `-mllvm -warplab=WORD`, and then NULL. With false, the errors are on standard error.
bool ir_rewrite(LLVMModuleRef module, const char *const *options);
