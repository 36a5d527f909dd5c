// The toolchain's own files, as a sandbox must be told of them.
#pragma once
#include "tool/sandbox/sandbox.h"

// A compiler that is not found is left out; a build then says so.
SandboxTools tools_for_sandbox(Arena *arena, bool has_card);
