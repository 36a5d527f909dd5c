// What the toolchain adds to a program's host code (tool/toolchain/ir/host), and libwarplab answers
// (gpu/api/cudart/host_hooks.c). Each hook's symbol is HOOK_PREFIX and then its name:
//
//   WatchedPages                         points to a byte for each slot; see watched_slot
//   Read(address, bytes)                 before a load whose page's byte is not 0
//   Write(address, bytes)                the same for a store
//   Move(to, from, bytes)                before memcpy, memset and their like; either may be null
//   Pass(pointer)                        before code that has no hooks is given a pointer
//   Main(functions, count)               as `main` begins: what its file calls and does not define
//   Local(number, address, bytes, name)  a variable begins to live; `number` is a zeroed uint32_t
//   Describe(facts, begin, end)          before a copy or fill: CallFacts, and a vector's elements
//   StandIn(is_told, name, writes)       before an access to a __device__ variable's stand-in
#pragma once
#include <stdint.h>

#define HOOK_PREFIX "__cudaWarplab"

enum { WATCHED_PAGE_BITS = 12, WATCHED_SLOTS = 1 << (32 - WATCHED_PAGE_BITS) };
enum { WIDEST_HOOKED_ACCESS = 64 };

// Pages that lie a multiple of 4 GB apart share one.
static inline uint32_t watched_slot(uint64_t address) {
  return (uint32_t)address >> WATCHED_PAGE_BITS;
}

// What only the source shows of a call's arguments.
typedef enum {
  SIZE_MAY_BE_COUNT = 1,  // nothing in it speaks of bytes
  SIZE_IS_OF_HANDLE = 2,  // it is `sizeof` the pointer or vector that is passed
  SIZE_IS_OF_WORDS = 4,   // it has the `sizeof` of an int or a float
  VALUE_IS_DECIMAL = 8,   // a constant that is not written as a pattern of bits
  VALUE_IS_FLOAT = 16,    // before it became an int
  VALUE_IS_NOT_ZERO = 32, // likewise
} CallFacts;
