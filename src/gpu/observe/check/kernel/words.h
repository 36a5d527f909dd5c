// How the kernel checkers speak of threads, places and memory.
#pragma once
#include "gpu/observe/check/kernel/inspection.h"

#define SAY(inspection, ...) arena_format(&((Inspection *)(inspection))->arena, __VA_ARGS__)

bool is_same_line(SourceLoc a, SourceLoc b);
// By file, line and column.
int compare_places(SourceLoc a, SourceLoc b);

// "7" in one dimension, else "(7,1)" or "(7,1,0)".
const char *say_index(Inspection *inspection, Dim3 index, Dim3 size);
// "thread 7 of block 3". A grid of one block leaves the block out.
const char *say_thread_at(Inspection *inspection, Dim3 thread, Dim3 block_size, Dim3 block,
                          Dim3 grid_size);
// The same for the actor's first lane.
const char *say_thread(Inspection *inspection, const Actor *actor);
// "0-3, 8, 12-15", for the set bits among `count` masks.
const char *say_ranges(Inspection *inspection, const LaneMask *masks, size_t count);
// "0x0000ffff".
const char *say_mask(Inspection *inspection, LaneMask mask);
// "reads", "writes" or "updates".
const char *say_verb(const Site *site);
// "`tile`", by its own name or the one in the source; else as "an allocation of 4096 bytes".
const char *say_region(Inspection *inspection, const Region *region, SourceLoc accessed_at);
// The size of what the source indexes there: of the struct, if it takes a member. 0 if unknown.
uint32_t indexed_bytes(Inspection *inspection, SourceLoc where, uint32_t accessed_bytes,
                       uint32_t index_scale);
// "element 7", or with `element_bytes` 0, "byte offset 30".
const char *say_element(Inspection *inspection, const Region *region, int64_t offset,
                        uint32_t element_bytes);

Finding start_finding(const Inspection *inspection, FindingKind kind, uint64_t count);
void add_location(Finding *finding, SourceLoc where, const char *label);
bool has_line(const Finding *finding, SourceLoc where);
void add_note(Finding *finding, const char *note);
// The lines that allocated and freed the region, and which argument leads to it.
void add_region(Inspection *inspection, Finding *finding, const Region *region);
void add_launch(Inspection *inspection, Finding *finding, const char *label);
// The number, from 1, of the launch's argument that holds the nearest pointer from `low` to
// `high`, or 0.
size_t argument_between(const Launch *launch, uint64_t low, uint64_t high);

// Gives each of `count` items the lowest index that a chain of related items connects it to.
size_t *group_related(Inspection *inspection, size_t count,
                      bool (*related)(const Inspection *inspection, size_t a, size_t b));
