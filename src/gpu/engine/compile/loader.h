// LLVM's IR comes in, and machine code in this process goes out. The warplab command does the
// compiling and keeps the cache (tool/toolchain/kernel_code.h).
#pragma once
#include "base/diag.h"
#include "base/text.h"

// A handle for dlsym, or NULL. Unless it `may_compile`, only the cache is asked.
// It `is_wanted_again` if an earlier run has looked for it in vain too.
void *loader_get(const Text *ir, bool may_compile, bool *is_wanted_again, Diag *diag);
