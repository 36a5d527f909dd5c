// The geometry of one warp's access: its addresses come in; the cache lines, sectors and bank
// passes that a card would need for it go out.
#pragma once
#include "device/geometry.h"
#include "gpu/engine/events.h"

enum { SECTOR_BYTES = 32, LINE_BYTES = 128, BANKS = 32, MOST_BANKS = 64, BANK_BYTES = 4 };

// The 128-byte lines of a request, in the order that its lanes first touch them.
typedef struct {
  unsigned count;
  uint64_t line[WARP_SIZE];   // address / LINE_BYTES
  uint8_t sectors[WARP_SIZE]; // a bit for each of the line's four
} Lines;

void request_lines(const Access *access, Lines *lines);

static inline unsigned count_sectors(unsigned mask) { return 0x4332322132212110U >> 4 * mask & 7; }

// How many pieces of `bytes`, from a sector to a line, hold those sectors.
unsigned lines_count_pieces(const Lines *lines, unsigned bytes);

// Whether the lines are in no order, as those of a table lookup are.
bool lines_look_random(const Lines *lines);

// The distinct addresses of a request.
typedef struct {
  unsigned count;
  uint64_t address[WARP_SIZE];
  uint8_t lanes[WARP_SIZE]; // how many use each
} Addresses;

void request_addresses(const Access *access, Addresses *addresses);
// The number of those addresses, which is quicker to find.
unsigned request_count_addresses(const Access *access);

// The same for local memory, where each thread's stack is `stack_bytes` past the one before.
unsigned request_count_stack_places(const Access *access, uint64_t stack_bytes);

// Passes through the banks of shared memory: those taken, and those left without conflicts.
typedef struct {
  unsigned taken, ideal;
} BankPasses;

// `bytes` is the width per lane: that of the access, or of the wider load that it is merged into.
BankPasses request_passes(const SmLimits *sm, const Access *access, unsigned bytes, bool is_load);

// For an atomic, whose lanes take turns in a bank whatever their addresses.
BankPasses request_atomic_passes(const SmLimits *sm, const Access *access);

// Whether every lane's address is `remainder` past a multiple of `alignment`, a power of two.
bool request_is_aligned(const Access *access, unsigned alignment, unsigned remainder);
