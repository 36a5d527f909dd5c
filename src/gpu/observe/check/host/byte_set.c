#include "gpu/observe/check/host/byte_set.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/alloc.h"

// calloc would clear large bits at once, though a small launch touches few of them.
enum { WORD_BITS = 64, MAPPED_FROM_BYTES = 64 << 10 };

static uint64_t first_word(ByteRange range) { return range.begin / WORD_BITS; }
static uint64_t end_word(ByteRange range) { return (range.end + WORD_BITS - 1) / WORD_BITS; }
static size_t word_count(ByteRange range) { return end_word(range) - first_word(range); }

// The bits of a word that lie in a range which overlaps it.
static uint64_t mask_of(ByteRange range, uint64_t word) {
  uint64_t start = word * WORD_BITS, mask = UINT64_MAX;
  if (range.begin > start) mask <<= range.begin - start;
  if (range.end < start + WORD_BITS) mask &= UINT64_MAX >> (start + WORD_BITS - range.end);
  return mask;
}

static uint64_t word_of(const ByteSet *set, uint64_t word) {
  return set->bits ? set->bits[word - first_word(set->hull)] : mask_of(set->hull, word);
}

ByteSet byte_set_create(ByteRange room) {
  size_t bytes = word_count(room) * sizeof(uint64_t);
  if (bytes < MAPPED_FROM_BYTES) return (ByteSet){room, alloc_zeroed(bytes, 1)};
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *bits = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (bits != MAP_FAILED) return (ByteSet){room, bits};
  fputs("warplab: out of memory for the check of streams; --no-check needs less\n", stderr);
  abort();
}

// A long range is mostly new, and reading a fresh page of bits first would fault twice.
void byte_set_add(ByteSet *set, ByteRange range) {
  bool is_long = word_count(range) > 2;
  for (uint64_t word = first_word(range); word < end_word(range); word++) {
    uint64_t *bits = &set->bits[word - first_word(set->hull)], mask = mask_of(range, word);
    if (!is_long && (__atomic_load_n(bits, __ATOMIC_RELAXED) & mask) == mask) continue;
    if (mask == UINT64_MAX)
      __atomic_store_n(bits, mask, __ATOMIC_RELAXED);
    else
      __atomic_fetch_or(bits, mask, __ATOMIC_RELAXED);
  }
}

void byte_set_add_set(ByteSet *set, const ByteSet *more) {
  for (uint64_t word = first_word(more->hull); word < end_word(more->hull); word++)
    if (word_of(more, word)) set->bits[word - first_word(set->hull)] |= word_of(more, word);
}

// Untouched pages of the bits cost nothing, so only words that hold something are copied.
static ByteSet copy_bits(const ByteSet *set, ByteRange hull) {
  ByteSet copy = byte_set_create(hull);
  for (uint64_t word = first_word(hull); word < end_word(hull); word++)
    if (word_of(set, word)) copy.bits[word - first_word(hull)] = word_of(set, word);
  return copy;
}

ByteSet byte_set_take(ByteSet *set, ByteRange hull) {
  ByteSet taken = {hull, NULL};
  if (!byte_set_covers(set, &taken)) taken = copy_bits(set, hull);
  for (uint64_t word = first_word(hull); word < end_word(hull); word++)
    if (word_of(set, word)) set->bits[word - first_word(set->hull)] = 0;
  return taken;
}

ByteSet byte_set_copy(const ByteSet *set) { return set->bits ? copy_bits(set, set->hull) : *set; }

void byte_set_free(ByteSet *set) {
  size_t bytes = byte_set_heap_bytes(set);
  if (bytes < MAPPED_FROM_BYTES)
    free(set->bits);
  else
    munmap(set->bits, bytes);
  *set = (ByteSet){0};
}

// The first byte of `range` that is in both sets, or with `flip` set the first that is not.
static uint64_t find(const ByteSet *a, const ByteSet *b, ByteRange range, uint64_t flip) {
  for (uint64_t word = first_word(range); word < end_word(range); word++) {
    uint64_t found = ((word_of(a, word) & word_of(b, word)) ^ flip) & mask_of(range, word);
    if (found) return word * WORD_BITS + (uint64_t)__builtin_ctzll(found);
  }
  return range.end;
}

ByteRange byte_set_first_common(const ByteSet *a, const ByteSet *b) {
  ByteRange common = range_intersection(a->hull, b->hull);
  if (range_is_empty(common) || (!a->bits && !b->bits)) return common;
  common.begin = find(a, b, common, 0);
  if (!range_is_empty(common)) common.end = find(a, b, common, UINT64_MAX);
  return common;
}

bool byte_set_covers(const ByteSet *set, const ByteSet *part) {
  if (part->hull.begin < set->hull.begin || part->hull.end > set->hull.end) return false;
  for (uint64_t word = first_word(part->hull); set->bits && word < end_word(part->hull); word++)
    if (word_of(part, word) & ~word_of(set, word)) return false;
  return true;
}

size_t byte_set_heap_bytes(const ByteSet *set) {
  return set->bits ? word_count(set->hull) * sizeof(uint64_t) : 0;
}
