#include "gpu/observe/lab/echo.h"

#include <math.h>

enum { LEAST_ARRAY_BYTES = 32, LEAST_UNLIKELY_INTEGER = 1 << 24 };
// Beyond these nothing more counts as an echo, so that an audit's time and memory are bounded.
static const uint64_t MOST_KEPT_BYTES = 256 << 20, MOST_SEARCHED_BYTES = 1 << 30;

static uint32_t word_at(Piece piece, size_t at) {
  uint32_t word = 0;
  memcpy(&word, piece.bytes + at, piece.count - at < sizeof word ? piece.count - at : sizeof word);
  return word;
}

static RegionSet regions_of(const Map *words, uint32_t word) {
  return (uintptr_t)map_get(words, &word, sizeof word);
}

static void add_word(Map *words, uint32_t word, RegionSet regions) {
  regions |= regions_of(words, word);
  *map_slot(words, &word, sizeof word) = (void *)(uintptr_t)regions;
}

static void add_words(Map *words, Piece piece) {
  for (size_t at = 0; at < piece.count; at += sizeof(uint32_t))
    add_word(words, word_at(piece, at), piece.regions);
}

void echoes_add(Echoes *echoes, Piece piece, uint64_t address) {
  if (!piece.count || piece.count > MOST_KEPT_BYTES - echoes->kept_bytes) return;
  echoes->kept_bytes += piece.count;
  if (piece.count <= MOST_VALUE_BYTES) add_words(&echoes->uploaded_words, piece);
  if (!echoes->sources.count || VEC_LAST(&echoes->sources).end_address != address)
    VEC_PUSH(&echoes->sources, (EchoSource){.region = piece.regions});
  EchoSource *source = &VEC_LAST(&echoes->sources);
  VEC_RESERVE(&source->bytes, source->bytes.count + piece.count);
  memcpy(source->bytes.items + source->bytes.count, piece.bytes, piece.count);
  source->bytes.count += piece.count;
  source->end_address = address + piece.count;
}

void echoes_add_parameters(Echoes *echoes, Piece piece) {
  add_words(&echoes->parameter_words, piece);
}

void echoes_add_size(Echoes *echoes, uint64_t size) {
  add_word(&echoes->sizes, (uint32_t)size, ALL_REGIONS);
}

bool echoes_hold_array(Echoes *echoes, Piece piece) {
  const uint8_t *bytes = piece.bytes;
  size_t count = piece.count, period = sizeof(double);
  // An array may fill only part of what is fetched.
  while (count && !bytes[count - 1]) count--;
  while (count && !*bytes) bytes++, count--;
  if (piece.count < LEAST_ARRAY_BYTES || count <= 2 * period ||
      !memcmp(bytes, bytes + period, count - period))
    return false;
  for (size_t i = echoes->sources.count; i-- && echoes->searched_bytes < MOST_SEARCHED_BYTES;) {
    const EchoSource *source = &echoes->sources.items[i];
    bool may_hold = source->region & piece.regions && source->bytes.count >= count;
    echoes->searched_bytes += may_hold ? source->bytes.count : sizeof *source;
    if (may_hold && memmem(source->bytes.items, source->bytes.count, bytes, count)) return true;
  }
  return false;
}

// What a result starts from, and keeps if nothing is found; or a count of everything.
static bool is_commonplace(const Echoes *echoes, uint32_t word) {
  float real;
  memcpy(&real, &word, sizeof real);
  return word <= 1 || word == (word & 0xff) * 0x01010101U || word == INT32_MAX || real == 0 ||
         fabsf(real) == 1 || fabsf(real) >= 1e30F || regions_of(&echoes->sizes, word);
}

bool echoes_hold_values(const Echoes *echoes, Piece piece, bool with_parameters,
                        bool with_lone_integer) {
  uint32_t first = 0;
  bool are_several = false;
  if (piece.count > MOST_VALUE_BYTES) return false;
  for (size_t at = 0; at < piece.count; at += sizeof first) {
    uint32_t word = word_at(piece, at);
    RegionSet regions = regions_of(&echoes->uploaded_words, word);
    if (with_parameters) regions |= regions_of(&echoes->parameter_words, word);
    if (word && !(regions & piece.regions)) return false;
    if (is_commonplace(echoes, word)) continue;
    are_several |= first && word != first;
    first = word;
  }
  return first &&
         (are_several || with_lone_integer || llabs((int32_t)first) >= LEAST_UNLIKELY_INTEGER);
}
