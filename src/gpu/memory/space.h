// The inside of an address space, for the files of this folder.
#pragma once
#include <pthread.h>

#include "base/vec.h"
#include "gpu/memory/side_table.h"

// A stretch of addresses that is handed out in order, with a gap around each region.
typedef struct {
  uint64_t next, end, gap;
} AddressRun;

// Freed pieces of the heap, of one size.
typedef struct {
  VEC(Region *) pieces;
  size_t oldest;
} Quarantine;

enum { DEVICE_RUNS = 3, HEAP_CLASSES = 48 };

typedef struct {
  pthread_mutex_t lock;
  Quarantine quarantines[HEAP_CLASSES];
  uint64_t live_bytes;
  uint64_t last_old_id; // see heap_take_freed
  VEC(Region *) freed;
} KernelHeap;

struct AddressSpace {
  bool tracks_writes;
  pthread_rwlock_t lock;
  AddressRun device_runs[DEVICE_RUNS], heap_run, constant_run;
  VEC(Region *) table;    // by address, live and freed
  VEC(Region *) released; // oldest first
  _Atomic uint64_t last_id;
  uint32_t next_number;
  VEC(uint32_t) spare_numbers;
  VEC(SideTable *) side_tables;
  KernelHeap heap;
  _Atomic uint64_t unmeasured_bytes; // granted since the host's room was last measured
};

// For a piece of the heap, within its backing, while other workers may be searching the table.
void memory_resize(AddressSpace *memory, Region *piece, uint64_t size);
// The host memory behind the regions and their marks, or the part that Linux has yet to provide.
uint64_t memory_backing_bytes(AddressSpace *memory, bool untouched_only);
