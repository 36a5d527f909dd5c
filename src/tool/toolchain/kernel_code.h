// LLVM's IR for a kernel comes in from a running program (gpu/engine/compile/loader.h), and a
// shared library goes out, by way of the build cache.
#pragma once
#include "base/arena.h"

// The arguments are "find" or "compile", the processor's name, and a descriptor that holds the IR.
// Prints "kept PATH", "temporary PATH" if the caller must remove the file's folder, or a reason.
// That of "find" is "wanted", or "wanted again" if it was asked before. Returns the exit status.
int kernel_code_run(Arena *arena, const char *const *arguments);
