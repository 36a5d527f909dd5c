// Where a kernel issued a piece of work, and what that kernel did to memory around then.
#pragma once
#include "gpu/observe/work.h"

// A plain access by one thread of a kernel that launches others.
typedef struct {
  uint64_t address;
  uint32_t site, phase, turn; // barriers that its block had passed; accesses that it had made
  uint16_t thread;
  uint8_t bytes;
} ParentAccess;

typedef struct BlockLog {
  VEC(ParentAccess) accesses; // those that may come after a launch
  uint32_t phase, turn;
  bool has_launched, is_sorted;
  struct ParentLog *owner;
  uint64_t index;
} BlockLog;

typedef struct ParentLog {
  Observer observer;
  BlockLog **blocks; // by index
  uint64_t block_count;
  _Atomic uint64_t kept; // accesses, of blocks that have ended
} ParentLog;

typedef struct Lineage {
  const KernelInfo *parent;
  SourceLoc where;
  StreamId parent_stream;
  uint32_t place; // how many pieces of work its thread had issued before
  bool is_tail;
  // NULL without checks, and for a tail launch, which follows all that its parent does.
  BlockLog *log;
  uint32_t thread, phase, turn;
} Lineage;

// Has the log follow the launch, which is about to run.
void parent_log_attach(ParentLog *log, Launch *launch);
void parent_log_free(ParentLog *log);
// Fills in the last four members, for what the actor's one lane issues now.
void parent_log_mark(ParentLog *log, const Actor *actor, Lineage *lineage);
// The first access that may lie at or after the address.
const ParentAccess *block_log_seek(BlockLog *log, uint64_t address);
