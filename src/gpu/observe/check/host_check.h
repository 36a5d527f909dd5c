// The checks on the host's side of a program: the events of work.h come in, and findings go to the
// channel. Each check is a file in host/.
#pragma once
#include "gpu/observe/work.h"

// Makes the checks of one address space, and adds them to `observers`, which then own them.
void host_checks_attach(WorkObservers *observers, AddressSpace *memory);
