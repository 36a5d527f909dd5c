// An access by the host to memory that is the GPU's, seen through a fault, a hook or a call that
// moves data. These functions say whether it is a mistake.
#pragma once
#include "gpu/observe/check/host/checks.h"

typedef struct {
  uint64_t address, bytes;
  bool is_write;
  const void *interrupted_at, *host_return; // for user_location
} HostAccess;

// The checks that handlers of signals and hooks serve: the first to see a call. NULL until then.
HostChecks *host_checks_of_process(void);

// stream-race between the host and work that it has not waited for.
void host_race_check(HostChecks *checks, const HostAccess *access);
// The same for an access within the region, with pending_lock held. Returns addresses of `around`,
// near its own, at which another like it would be no race.
ByteRange host_race_leeway(HostChecks *checks, const HostAccess *access, const Region *region,
                           ByteRange around);
// Notes a write to a region that has unset bytes, and warns of a read of them.
void unset_memory_access(HostChecks *checks, Region *region, const HostAccess *access);
// The host reads bytes of pinned or managed memory that nothing wrote, unless they are padding.
void unwritten_output_check_read(HostChecks *checks, Region *region, ByteRange bytes,
                                 const HostAccess *access);
// device-pointer, and use-after-free of pinned or managed memory. Returns whether it was either.
bool device_pointer_check(HostChecks *checks, const HostAccess *access);
// api-error, if this is a fault of the copy in progress. Returns whether it was.
bool host_buffer_check_fault(HostChecks *checks, const HostAccess *access);

// What the program's hook has said of the call that this thread is in; zeroed if nothing.
typedef struct {
  CallFacts facts;
  ByteRange vector; // the addresses of its elements
} CallNotes;
CallNotes notes_on_call(void);
// The bytes from there to the end of a variable, block or vector of the host's; 0 if unknown.
uint64_t host_buffer_room(uint64_t address);

// Checks the buffer of a call that reads or writes a file, as an access by the host. Returns the
// same bytes at an address that is not protected.
void *host_io_buffer(const void *buffer, size_t bytes, bool is_write);
// A system call on a protected page fails with no signal. This puts checked versions of the
// functions that read and write files in the program's way.
void host_io_install(void);
