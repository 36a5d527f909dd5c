// Launches come in, and what each may do to each array goes out, to the warnings about wrong
// numbers without a bad access. It is read from the kernel's graph, so it holds in both tiers and
// for a replay. A suspicion stays in its array's *dossier*, where later work may clear it, until
// the array is freed or the program ends.
#pragma once
#include "channel/host_hooks.h"
#include "gpu/engine/kernel.h"
#include "gpu/observe/check/host/checks.h"

// What one launch may do to one array.
typedef struct {
  const KernelInfo *kernel; // NULL for none
  const void *caller;
  Dim3 grid, block;
  uint64_t start; // its argument pointed to that byte
  uint64_t roots; // of the kernel, which lead there
  bool may_write;
  const Site *store;      // the first store or atomic that surely goes there, or NULL
  uint32_t stored_bytes;  // of each element that it stores, or 0 if they differ
  uint64_t element_sizes; // bit n: some access suggests elements of n bytes
} ArrayUse;

static inline uint64_t use_threads(const ArrayUse *use) {
  return dim3_volume(use->grid) * dim3_volume(use->block);
}

// short_grid.c: more blocks along that axis would have had work.
typedef struct {
  ArrayUse use;
  const Site *site;
  unsigned axis;
  uint64_t lacking_blocks;
  ByteRange missed; // in a grid of one dimension; else just its start
  bool is_far;      // rounding does not explain it
  bool awaits_fetch;
} ShortGrid;

// short_copy.c: of the transfers into an array, or of those out of it.
typedef struct {
  Call call;               // of the last
  uint64_t bytes, element; // it is suspect if the array's elements have that size, unless it is 0
  bool is_cleared;
} ShortTransfer;

// memset_value.c
typedef struct {
  Call call;
  int value;
  CallFacts facts;
  bool is_odd;          // no byte has that value, or the host takes it for an element's
  const Site *computes; // a load of it, whose result is taken for a number
  uint32_t element_bytes;
} ValueFill;

// unread_result.c
typedef struct {
  const void *uploaded_by; // last
  Call overwritten_by;     // while it held a result that nothing had read
  uint64_t launch_count;   // then
  bool was_read;
} LostResult;

typedef struct Dossier {
  Region *region;
  ArrayUse use, previous; // the last two launches that were given it
  ArrayUse writer;        // the last that may have written to it
  uint64_t element_sizes; // of all
  ShortGrid grid;
  ShortTransfer in, out;
  ValueFill fill;
  LostResult result;
} Dossier;

// NULL for no region, and for a piece of a kernel's heap.
Dossier *dossier_of(HostChecks *checks, Region *region);
// The program ends. After an error this says nothing, since the rest may follow from that.
void dossiers_close(HostChecks *checks);

// Each reports what is still suspected.
void short_grid_close(const Dossier *dossier);
void short_copy_close(const Dossier *dossier);
void memset_value_close(HostChecks *checks, const Dossier *dossier);
void unread_result_close(HostChecks *checks, const Dossier *dossier);

// After all of those.
void unread_result_check_end(HostChecks *checks, bool has_failed);

// The launch, and how many threads it had.
void add_launch_location(Arena *arena, Finding *finding, const ArrayUse *use);
void add_kernel_location(Finding *finding, const Site *site, const char *label);
