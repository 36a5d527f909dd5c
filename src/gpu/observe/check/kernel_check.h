// The checks on what a kernel does: its events come in, and findings go to the channel when the
// launch ends.
#pragma once
#include "gpu/engine/launch.h"

// For the launches in one address space, one at a time. Their KernelInfos must outlast it.
typedef struct KernelChecks KernelChecks;

KernelChecks *kernel_checks_create(AddressSpace *memory);
void kernel_checks_destroy(KernelChecks *checks);

// Adds the checks to a launch that is about to run. `launched_by` is the return address of the
// launch in the user's host code.
void kernel_checks_attach(KernelChecks *checks, Launch *launch, const void *launched_by);
