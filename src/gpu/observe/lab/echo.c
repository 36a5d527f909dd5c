#include "gpu/observe/lab/echo.h"

#include <math.h>

enum { LEAST_ARRAY_BYTES = 32, MOST_VALUE_BYTES = 64, LEAST_UNLIKELY_INTEGER = 1 << 24 };
// Beyond these nothing more counts as an echo, so that an audit's time and memory are bounded.
static const uint64_t MOST_KEPT_BYTES = 256 << 20, MOST_SEARCHED_BYTES = 1 << 30;

static uint32_t word_at(const uint8_t *bytes, size_t count, size_t at) {
  uint32_t word = 0;
  memcpy(&word, bytes + at, count - at < sizeof word ? count - at : sizeof word);
  return word;
}

static void add_word(Map *set, uint32_t word) { *map_slot(set, &word, sizeof word) = set; }
static bool has_word(const Map *set, uint32_t word) { return map_get(set, &word, sizeof word); }

static void add_words(Map *set, const uint8_t *bytes, size_t count) {
  for (size_t at = 0; at < count; at += sizeof(uint32_t)) add_word(set, word_at(bytes, count, at));
}

void echoes_add(Echoes *echoes, const uint8_t *bytes, size_t count, uint64_t address) {
  if (!count || count > MOST_KEPT_BYTES - echoes->kept_bytes) return;
  echoes->kept_bytes += count;
  if (count <= MOST_VALUE_BYTES) add_words(&echoes->uploaded_words, bytes, count);
  if (!echoes->sources.count || VEC_LAST(&echoes->sources).end_address != address)
    VEC_PUSH(&echoes->sources, (EchoSource){0});
  EchoSource *source = &VEC_LAST(&echoes->sources);
  VEC_RESERVE(&source->bytes, source->bytes.count + count);
  memcpy(source->bytes.items + source->bytes.count, bytes, count);
  source->bytes.count += count;
  source->end_address = address + count;
}

void echoes_add_parameters(Echoes *echoes, const uint8_t *bytes, size_t count) {
  add_words(&echoes->parameter_words, bytes, count);
}

void echoes_add_size(Echoes *echoes, uint64_t size) { add_word(&echoes->sizes, (uint32_t)size); }

bool echoes_hold_array(Echoes *echoes, const uint8_t *bytes, size_t count) {
  // An array may fill only part of what is fetched.
  size_t whole_count = count;
  while (count && !bytes[count - 1]) count--;
  while (count && !*bytes) bytes++, count--;
  size_t period = sizeof(double);
  if (whole_count < LEAST_ARRAY_BYTES || count <= 2 * period ||
      !memcmp(bytes, bytes + period, count - period))
    return false;
  for (size_t i = echoes->sources.count; i-- && echoes->searched_bytes < MOST_SEARCHED_BYTES;) {
    const EchoSource *source = &echoes->sources.items[i];
    echoes->searched_bytes += source->bytes.count < count ? LEAST_ARRAY_BYTES : source->bytes.count;
    if (memmem(source->bytes.items, source->bytes.count, bytes, count)) return true;
  }
  return false;
}

// What a result starts from, and keeps if nothing is found; or a count of everything.
static bool is_commonplace(const Echoes *echoes, uint32_t word) {
  float real;
  memcpy(&real, &word, sizeof real);
  return word <= 1 || word == (word & 0xff) * 0x01010101U || word == INT32_MAX || real == 0 ||
         fabsf(real) == 1 || fabsf(real) >= 1e30F || has_word(&echoes->sizes, word);
}

bool echoes_hold_values(const Echoes *echoes, const uint8_t *bytes, size_t count,
                        bool with_parameters, bool with_lone_integer) {
  uint32_t first = 0;
  bool are_several = false;
  if (count > MOST_VALUE_BYTES) return false;
  for (size_t at = 0; at < count; at += sizeof first) {
    uint32_t word = word_at(bytes, count, at);
    if (word && !has_word(&echoes->uploaded_words, word) &&
        !(with_parameters && has_word(&echoes->parameter_words, word)))
      return false;
    if (is_commonplace(echoes, word)) continue;
    are_several |= first && word != first;
    first = word;
  }
  return first &&
         (are_several || with_lone_integer || llabs((int32_t)first) >= LEAST_UNLIKELY_INTEGER);
}
