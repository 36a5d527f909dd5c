// An access by the host to memory that is the GPU's, seen through a fault or in a call that moves
// data. These functions say whether it is a mistake.
#pragma once
#include "gpu/observe/check/host/checks.h"

typedef struct {
  uint64_t address, bytes;
  bool is_write;
  const void *interrupted_at, *host_return; // for user_location
} HostAccess;

// stream-race between the host and work that it has not waited for.
void host_race_check(HostChecks *checks, const HostAccess *access);
// device-pointer, and use-after-free of pinned or managed memory. Returns whether it was either.
bool device_pointer_check(HostChecks *checks, const HostAccess *access);
// api-error, if this is a fault of the copy in progress. Returns whether it was.
bool host_buffer_check_fault(HostChecks *checks, const HostAccess *access);

// Checks the buffer of a call that reads or writes a file, as an access by the host. Returns the
// same bytes at an address that is not protected.
void *host_io_buffer(const void *buffer, size_t bytes, bool is_write);
// A system call on a protected page fails with no signal. This puts checked versions of the
// functions that read and write files in the program's way.
void host_io_install(void);
