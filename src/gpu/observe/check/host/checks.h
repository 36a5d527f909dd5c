// The host-side checks, and what they share.
#pragma once
#include "channel/channel.h"
#include "gpu/observe/check/host_check.h"
#include "gpu/observe/check/wording.h"
#include "gpu/observe/work.h"

#define CHECK(name) extern const WorkObserver name##_check;
#include "gpu/observe/check/host/checks.def"
#undef CHECK

// Before a crash: reports the failed calls that are still held back.
void api_errors_flush(void);

// Where this thread is in the user's own code. In a signal handler, `interrupted_at` is the
// address that it will return to, and `host_return` what stands for it; both are NULL elsewhere.
Location user_location(const void *interrupted_at, const void *host_return);

// Each region that a pointer among the launch's arguments leads to, if the kernel may write to it.
// `offset` is where in the region it points.
typedef void OutputVisitor(Region *region, uint64_t offset, const void *context);
void for_each_output(const Launch *launch, OutputVisitor *visit, const void *context);
