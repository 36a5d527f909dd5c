// The input is a kernel's printf format. After a form feed come the bytes of its arguments.
#include "gpu/engine/interpret/format.h"

#include "fuzz.h"

// The widest conversion is a double with 309 digits before its point and 4096 after.
enum { MOST_BYTES_PER_CONVERSION = 4500 };

typedef struct {
  Input rest;
  int taken;
  bool failed;
} Arguments;

static bool next_argument(void *context, uint32_t bytes, uint64_t *bits) {
  Arguments *arguments = context;
  assert((bytes == 4 || bytes == 8) && !arguments->failed);
  arguments->failed = arguments->rest.length < bytes;
  if (arguments->failed) return false;
  *bits = 0;
  memcpy(bits, arguments->rest.bytes, bytes);
  arguments->rest.bytes += bytes;
  arguments->rest.length -= bytes;
  arguments->taken++;
  return true;
}

// Only even addresses can be read.
static bool read_string(void *context, uint64_t address, size_t limit, Text *out) {
  static const char STRING[] = "%s%n, as an argument";
  Arguments *arguments = context;
  assert(address && !arguments->failed);
  arguments->failed = address % 2;
  if (!arguments->failed) text_append(out, STRING, strnlen(STRING, limit));
  return !arguments->failed;
}

static void hear_of_conversion(void *context, const char *conversion) {
  (void)context;
  assert(*conversion == '%');
}

void fuzz(Arena *arena, Input input) {
  const char *format = fuzz_take_part(arena, &input).bytes;
  Arguments arguments = {.rest = input};
  Text out = {0};
  int taken = format_print(
      &out, format, &(FormatArguments){&arguments, next_argument, read_string, hear_of_conversion});
  assert(taken == (arguments.failed ? -1 : arguments.taken));
  assert(out.length <= strlen(format) + (size_t)(arguments.taken + 1) * MOST_BYTES_PER_CONVERSION);
  assert(strchr(format, '%') || !strcmp(text_string(&out), format));
  text_free(&out);
}
