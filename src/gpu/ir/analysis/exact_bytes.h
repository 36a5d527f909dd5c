// An access and a launch's forms come in. If they prove which bytes the launch reaches with it, no
// more and no fewer, those go out, and nobody needs to watch the access to learn them.
#pragma once
#include "gpu/ir/analysis/affine.h"

typedef void AddressVisitor(void *context, uint64_t address, uint64_t bytes);

// False, with nothing visited, if there is no proof or the bytes lie in many short pieces.
bool visit_exact_bytes(Forms *forms, uint32_t run, const Step *access, AddressVisitor *visit,
                       void *context);
