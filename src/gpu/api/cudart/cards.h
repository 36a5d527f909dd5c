// The cards that the program can see, and their contexts.
#pragma once
#include "gpu/api/cudart/error.h"

// Once: gives each card its primary context.
void cards_install(void);
ContextState *cards_create_context(unsigned card);

// It may be 0. CUDA_VISIBLE_DEVICES is read at the first use, since programs set it themselves.
unsigned cards_visible(void);
CardIdentity cards_identity(unsigned card);
// That there is one at all.
cudaError_t check_any_device(void);
cudaError_t check_device(int device);
// That the thread has one, if this is a call of the driver's. The runtime finds its own.
cudaError_t check_current_context(void);
// That the stream or event, which `noun` names, belongs to `expected`, as does what `other` names.
cudaError_t check_same_context(const Context *found, const char *noun, const Context *expected,
                               const char *other);
