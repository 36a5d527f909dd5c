// The build cache: a folder of products, each named by its content, and of entries that lead from a
// key to a product. Every file appears by a rename and is verified when it is used, so the cache
// needs no lock, and whatever is damaged is just built again.
#pragma once
#include "base/diag.h"
#include "base/places.h"
#include "tool/toolchain/depends.h"

// Names a second cache, for precompiled headers alone. A sandbox may be shown all of that one.
#define SHARED_PRELUDES "WARPLAB_PRELUDES"

// These and CACHE_BUILDS are the parts of the usual folder, which share one limit on size. What a
// part holds goes by its time of modification, the oldest first.
#define CACHE_PRELUDES "preludes"
#define CACHE_LABS "labs"

typedef struct {
  const char *folder;
  bool is_temporary; // the usual folder was of no use, and the caller removes this one
} Cache;

typedef struct {
  const char *path;     // of the product
  const char *messages; // what its compiler said
  Depends depends;
} CacheEntry;

bool cache_open(Arena *arena, Cache *cache, Diag *diag);
// A folder to build in, from which products can be moved into the cache. The caller removes it.
char *cache_make_scratch(Arena *arena, const Cache *cache, Diag *diag);

// Succeeds if the key's product is whole and nothing that it depends on has changed.
bool cache_find(Arena *arena, const Cache *cache, Digest key, CacheEntry *entry);
// How many products of this name were used so lately that the cache would not give them up.
size_t cache_count_in_use(Arena *arena, const Cache *cache, const char *name);
// Moves the product into the cache, and updates `entry->path`. `began` is when its compiler
// started.
bool cache_keep(Arena *arena, const Cache *cache, Digest key, CacheEntry *entry,
                struct timespec began, Diag *diag);
