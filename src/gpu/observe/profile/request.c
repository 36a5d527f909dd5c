// The rules for banks are those that tests/oracle/counters/lane_patterns.csv shows.
#include "gpu/observe/profile/request.h"

#include <string.h>

// Most requests are regular, and for a warp of two segments they have closed formulas.
static bool has_two(const Access *access, Pattern pattern) {
  return WARP_SEGMENTS == 2 && access->pattern == pattern;
}

static uint64_t lane_address(const Access *access, unsigned lane) {
  return access->region->address + access_offset(access, lane);
}

// Most values that a warp adds to a list are new, and this says so without a search.
typedef struct {
  uint64_t bits[4];
} Filter;

// Where `value` is among `values`. If it is absent it is put at the end, and `count` is returned.
static inline unsigned place_value(uint64_t *values, unsigned count, Filter *filter,
                                   uint64_t value) {
  unsigned hash = (unsigned)(value * 0x9e3779b97f4a7c15U >> 56);
  uint64_t bit = (uint64_t)1 << hash % 64;
  if (filter->bits[hash / 64] & bit)
    for (unsigned i = count; i-- > 0;)
      if (values[i] == value) return i;
  filter->bits[hash / 64] |= bit;
  values[count] = value;
  return count;
}

static void scattered_lines(const Access *access, Lines *lines) {
  Filter filter = {0};
  unsigned count = 0;
  unsigned at = 0;
  memset(lines->sectors, 0, sizeof lines->sectors);
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint64_t address = lane_address(access, lane);
    if (!count || lines->line[at] != address / LINE_BYTES) {
      at = place_value(lines->line, count, &filter, address / LINE_BYTES);
      count += at == count;
    }
    lines->sectors[at] |= (uint8_t)(1U << address % LINE_BYTES / SECTOR_BYTES);
  }
  lines->count = count;
}

// Adds the bytes from `first` to `last`, both included.
static inline void add_range(Lines *lines, uint64_t first, uint64_t last) {
  unsigned from = (unsigned)(first % LINE_BYTES / SECTOR_BYTES);
  unsigned to = (unsigned)(last / SECTOR_BYTES - first / SECTOR_BYTES) + from;
  uint64_t line = first / LINE_BYTES;
  for (unsigned sectors = (2U << to) - (1U << from); sectors; sectors >>= 4, line++) {
    unsigned at = 0;
    while (at < lines->count && lines->line[at] != line) at++;
    if (at == lines->count) {
      lines->line[lines->count++] = line;
      lines->sectors[at] = 0;
    }
    lines->sectors[at] |= sectors & 0xf;
  }
}

static bool has_gaps(LaneMask lanes) {
  LaneMask shifted = lanes >> first_lane(lanes);
  return (shifted & (shifted + 1)) != 0;
}

void request_lines(const Access *access, Lines *lines) {
  LaneMask lanes = access->actor.lanes;
  if (access->pattern == PATTERN_SCATTERED || has_gaps(lanes)) {
    scattered_lines(access, lines);
    return;
  }
  uint64_t step = access->pattern == PATTERN_CONTIGUOUS ? access->bytes : 0;
  lines->count = 0;
  if (access_is_seamless(access, step)) {
    uint64_t start = access->region->address + access->segment_start[0];
    add_range(lines, start + step * first_lane(lanes), start + step * last_lane(lanes));
    return;
  }
  FOR_EACH_SEGMENT (segment) {
    LaneMask own = segment_lanes(lanes, segment);
    uint64_t start = access->region->address + access->segment_start[segment];
    if (own) add_range(lines, start + step * first_lane(own), start + step * last_lane(own));
  }
}

unsigned lines_count_pieces(const Lines *lines, unsigned bytes) {
  if (bytes == LINE_BYTES) return lines->count;
  unsigned pieces = 0;
  for (unsigned i = 0; i < lines->count; i++) {
    unsigned mask = lines->sectors[i];
    pieces += count_sectors(bytes == SECTOR_BYTES ? mask : (mask | mask >> 1) & 5);
  }
  return pieces;
}

bool lines_look_random(const Lines *lines) {
  unsigned descents = 0;
  for (unsigned i = 1; i < lines->count; i++) descents += lines->line[i] < lines->line[i - 1];
  return descents > lines->count / 4 && descents < lines->count * 3 / 4;
}

void request_addresses(const Access *access, Addresses *addresses) {
  Filter filter = {0};
  unsigned count = 0;
  memset(addresses->lanes, 0, sizeof addresses->lanes);
  FOR_EACH_LANE (lane, access->actor.lanes) {
    unsigned at = place_value(addresses->address, count, &filter, lane_address(access, lane));
    count += at == count;
    addresses->lanes[at]++;
  }
  addresses->count = count;
}

unsigned request_count_addresses(const Access *access) {
  LaneMask lanes = access->actor.lanes;
  uint64_t gap = access->segment_start[1] - access->segment_start[0];
  if (has_two(access, PATTERN_UNIFORM))
    return gap && segment_lanes(lanes, 0) && segment_lanes(lanes, 1) ? 2U : 1U;
  if (has_two(access, PATTERN_CONTIGUOUS) && lanes == ALL_LANES) {
    uint64_t distance = (int64_t)gap < 0 ? -gap : gap;
    if (distance >= (uint64_t)access->bytes * SEGMENT_LANES) return WARP_SIZE;
    return SEGMENT_LANES + (unsigned)distance / access->bytes;
  }
  Addresses addresses;
  request_addresses(access, &addresses);
  return addresses.count;
}

unsigned request_count_stack_places(const Access *access, uint64_t stack_bytes) {
  uint64_t places[WARP_SIZE];
  Filter filter = {0};
  unsigned count = 0;
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint64_t place = access_offset(access, lane) - lane * stack_bytes;
    if (!count || places[count - 1] != place)
      count += place_value(places, count, &filter, place) == count;
  }
  return count;
}

// Whether each active lane has the address of the lane `distance` away, or that lane is idle.
static bool pairs_up(const Access *access, unsigned distance) {
  LaneMask lanes = access->actor.lanes;
  FOR_EACH_LANE (lane, lanes) {
    if (has_lane(lanes, lane ^ distance) &&
        access_offset(access, lane) != access_offset(access, lane ^ distance))
      return false;
  }
  return true;
}

// The most distinct words that `lanes` want from one bank. Words are 2^`shift` bytes, and take up
// as many neighbouring banks as they need.
static unsigned deepest_bank(const Access *access, LaneMask lanes, unsigned shift, unsigned banks) {
  unsigned bank_mask = (banks * BANK_BYTES >> shift) - 1;
  uint64_t words[WARP_SIZE];
  uint8_t depth[MOST_BANKS] = {0};
  Filter filter = {0};
  unsigned count = 0;
  unsigned deepest = 0;
  FOR_EACH_LANE (lane, lanes) {
    uint64_t word = lane_address(access, lane) >> shift;
    if (place_value(words, count, &filter, word) < count) continue;
    count++;
    if (++depth[word & bank_mask] > deepest) deepest++;
  }
  return deepest;
}

BankPasses request_atomic_passes(const SmLimits *sm, const Access *access) {
  unsigned banks = sm_geometry(sm).banks;
  BankPasses result = {0};
  for (unsigned first = 0; first < WARP_SIZE; first += BANKS) {
    uint8_t users[MOST_BANKS] = {0};
    uint8_t most = 0;
    FOR_EACH_LANE (lane, access->actor.lanes & first_lanes(BANKS) << first)
      users[lane_address(access, lane) / BANK_BYTES & (banks - 1)]++;
    for (unsigned bank = 0; bank < MOST_BANKS; bank++)
      most = users[bank] > most ? users[bank] : most;
    result.taken += most;
    result.ideal += most > 0;
  }
  return result;
}

static bool has_one_start(const Access *access) {
  LaneMask lanes = access->actor.lanes;
  return access->segment_start[0] == access->segment_start[1] || !segment_lanes(lanes, 0) ||
         !segment_lanes(lanes, 1);
}

// Of a request in which each segment has one address, and both go at once.
static unsigned uniform_passes(const Access *access, unsigned word_bytes) {
  if (has_one_start(access)) return 1;
  uint64_t first = lane_address(access, 0) / word_bytes;
  uint64_t second = lane_address(access, SEGMENT_LANES) / word_bytes;
  return first != second && (first - second) * word_bytes % LINE_BYTES == 0 ? 2 : 1;
}

// Whether all lanes lie within 128 bytes, and so in different banks unless they share a word.
static bool is_compact(const Access *access) {
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint64_t offset = access_offset(access, lane);
    lowest = offset < lowest ? offset : lowest;
    highest = offset > highest ? offset : highest;
  }
  return highest - lowest <= LINE_BYTES - BANK_BYTES;
}

static unsigned narrow_passes(const Access *access) {
  if (has_two(access, PATTERN_UNIFORM)) return uniform_passes(access, BANK_BYTES);
  uint64_t gap = access->segment_start[1] - access->segment_start[0];
  if (has_two(access, PATTERN_CONTIGUOUS) &&
      (has_one_start(access) || gap % LINE_BYTES == LINE_BYTES / 2))
    return 1;
  // Two rows of a tile, as in a block 16 wide: they share banks, and words only if they overlap.
  if (has_two(access, PATTERN_CONTIGUOUS) && access->bytes == BANK_BYTES &&
      access->actor.lanes == ALL_LANES)
    return ((int64_t)gap < 0 ? -gap : gap) <= LINE_BYTES / 2 ? 1 : 2;
  if (is_compact(access)) return 1;
  return deepest_bank(access, access->actor.lanes, __builtin_ctz(BANK_BYTES), BANKS);
}

// A pass carries 128 bytes, so wide accesses go by half or quarter warps. A load serves twice as
// many lanes at once if they come in pairs with one address.
static BankPasses wide_passes(const Access *access, unsigned bytes, bool is_load) {
  bool is_uniform = has_two(access, PATTERN_UNIFORM);
  unsigned group = LINE_BYTES / bytes;
  if (is_load && (is_uniform || pairs_up(access, 1) || pairs_up(access, 2))) group *= 2;
  if (is_uniform && group == WARP_SIZE) return (BankPasses){uniform_passes(access, bytes), 1};
  BankPasses result = {0};
  for (unsigned first = 0; first < WARP_SIZE; first += group) {
    LaneMask lanes = access->actor.lanes & first_lanes(group) << first;
    if (!lanes) continue;
    result.ideal++;
    result.taken +=
        is_uniform ? 1 : deepest_bank(access, lanes, (unsigned)__builtin_ctz(bytes), BANKS);
  }
  return result;
}

// Whether each segment is a row of words, and no two rows of a half meet in a bank.
static bool has_whole_rows(const Access *access, unsigned bytes) {
  if (access->pattern == PATTERN_SCATTERED || bytes != access->bytes) return false;
  uint64_t step = access->pattern == PATTERN_CONTIGUOUS ? bytes * SEGMENT_LANES : 0;
  for (unsigned s = 0; s < WARP_SEGMENTS; s += 2)
    if (access->segment_start[s + 1] != access->segment_start[s] + step) return false;
  return true;
}

// AMD's LDS takes as many lanes at once as fill its banks, and at most 32.
static BankPasses lds_passes(const Access *access, unsigned bytes, unsigned banks) {
  bool is_regular = has_whole_rows(access, bytes);
  if (bytes < BANK_BYTES) bytes = BANK_BYTES;
  unsigned group = banks * BANK_BYTES / bytes < BANKS ? banks * BANK_BYTES / bytes : BANKS;
  BankPasses result = {0};
  for (unsigned first = 0; first < WARP_SIZE; first += group) {
    LaneMask lanes = access->actor.lanes & first_lanes(group) << first;
    if (!lanes) continue;
    result.ideal++;
    result.taken +=
        is_regular ? 1 : deepest_bank(access, lanes, (unsigned)__builtin_ctz(bytes), banks);
  }
  return result;
}

BankPasses request_passes(const SmLimits *sm, const Access *access, unsigned bytes, bool is_load) {
  if (sm->is_amd) return lds_passes(access, bytes, sm_geometry(sm).banks);
  if (bytes > BANK_BYTES) return wide_passes(access, bytes, is_load);
  return (BankPasses){narrow_passes(access), 1};
}

bool request_is_aligned(const Access *access, unsigned alignment, unsigned remainder) {
  LaneMask lanes = access->actor.lanes;
  if (has_two(access, PATTERN_UNIFORM))
    lanes = lane_bit(first_lane(lanes)) | lane_bit(last_lane(lanes));
  FOR_EACH_LANE (lane, lanes) {
    if ((lane_address(access, lane) & (alignment - 1)) != remainder) return false;
  }
  return true;
}
