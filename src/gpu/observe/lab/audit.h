// An audit finds where a program's outputs come from, by running it again with some of what the
// host reads from the device replaced. channel/settings.h lists the kinds. Unlike any other
// observer, this one changes results.
//
// The host reads from the device in two ways: a copy to memory that it can reach, and a kernel's
// stores to such memory. The same two ways lead back, and a kernel's parameters are a third.
#pragma once
#include "channel/settings.h"
#include "gpu/observe/work.h"

typedef struct Audit Audit;

Audit *audit_create(AddressSpace *memory, AuditKind kind);
WorkObserver audit_observer(Audit *audit);

// A lab's harness pauses the audit for its own transfers.
void audit_pause(Audit *audit, bool is_paused);
// Names an input of the lab. Moving one is a kernel's work, so a copy of it is no echo; AUDIT_BLIND
// hides it from the host.
void audit_add_input(Audit *audit, const void *bytes, size_t count);
// The host may read an unspoiled copy of an input if it has more bytes than these, and so cannot be
// an output.
void audit_spare_inputs(Audit *audit, size_t output_bytes);
// Whether what kernels print is to be dropped, as a result of theirs.
bool audit_drops_text(Audit *audit);

// Whether data has passed between the host and the device since the last pause, or could have.
// This holds with AUDIT_NONE too, and tells whether an audit has anything to find.
bool audit_saw_host_take_part(Audit *audit);
