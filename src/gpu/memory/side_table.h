// What an observer keeps for each region, outside the region: a pointer by Region.number. Entries
// are read and added by any thread without a lock. They are removed only between launches.
#pragma once
#include "gpu/memory/memory.h"

enum { SIDE_TABLE_FIRST_BITS = 4, SIDE_TABLE_CHUNKS = 32 - SIDE_TABLE_FIRST_BITS };

typedef void *_Atomic SideEntry;

// It is empty when all but `free_entry` is zero.
typedef struct {
  void (*free_entry)(void *entry);
  SideEntry *_Atomic chunks[SIDE_TABLE_CHUNKS]; // each twice as long as the one before; none moves
} SideTable;

static inline size_t side_table_chunk_length(unsigned chunk) {
  return (size_t)1 << (chunk + SIDE_TABLE_FIRST_BITS);
}
static inline unsigned side_table_chunk(const Region *region) {
  return 31U - (unsigned)__builtin_clz((region->number >> SIDE_TABLE_FIRST_BITS) + 1);
}
static inline size_t side_table_place(const Region *region, unsigned chunk) {
  return region->number + side_table_chunk_length(0) - side_table_chunk_length(chunk);
}

// NULL if the region has no entry.
static inline void *side_table_get(const SideTable *table, const Region *region) {
  unsigned chunk = side_table_chunk(region);
  const SideEntry *entries = table->chunks[chunk];
  return entries ? entries[side_table_place(region, chunk)] : NULL;
}

// Returns the region's entry: `entry`, or that of a thread that came first, and then frees this
// one.
void *side_table_offer(SideTable *table, const Region *region, void *entry);
void side_table_remove(SideTable *table, const Region *region);
// Frees all that it holds. False if it had no entry.
bool side_table_clear(SideTable *table);

// Makes it a table of that space's regions: an entry goes when its region is released. All may go
// when the host's memory is short, so keep nothing in one that cannot be done without.
void side_table_attach(SideTable *table, AddressSpace *memory);
// Clears it too.
void side_table_detach(SideTable *table, AddressSpace *memory);
// Clears every attached table, and gives the memory back to Linux. False if all were empty.
bool side_tables_drop(AddressSpace *memory);
