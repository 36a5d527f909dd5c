// Settings to environment variables and back.
#include "channel/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "device/cards.h"

// SETTING(field, variable)
#define NUMBERS(SETTING)                                                                           \
  SETTING(check, "WARPLAB_CHECK")                                                                  \
  SETTING(profile, "WARPLAB_PROFILE")                                                              \
  SETTING(page, "WARPLAB_PAGE")                                                                    \
  SETTING(host_clock, "WARPLAB_HOST_CLOCK")                                                        \
  SETTING(steady_clock, "WARPLAB_STEADY_CLOCK")                                                    \
  SETTING(progress, "WARPLAB_PROGRESS")                                                            \
  SETTING(echo, "WARPLAB_ECHO")                                                                    \
  SETTING(threads, "WARPLAB_THREADS")                                                              \
  SETTING(gpus, "WARPLAB_GPUS")                                                                    \
  SETTING(work_limit, "WARPLAB_WORK_LIMIT")                                                        \
  SETTING(is_lab, "WARPLAB_LAB")                                                                   \
  SETTING(audit, "WARPLAB_AUDIT")                                                                  \
  SETTING(seed, "WARPLAB_SEED")
#define TEXTS(SETTING)                                                                             \
  SETTING(device, "WARPLAB_DEVICE")                                                                \
  SETTING(channel, "WARPLAB_CHANNEL")

// 31 bits, so that it is short to type and exact in every reader of JSON.
static uint64_t fresh_seed(void) {
  uint32_t bits = 0;
  if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) != sizeof bits)
    bits = (uint32_t)time(NULL) * 2654435761U ^ (uint32_t)getpid();
  return bits & INT32_MAX;
}

Settings settings_default(void) {
  return (Settings){.check = true, .progress = isatty(STDERR_FILENO), .seed = fresh_seed()};
}

const char **settings_environment(Arena *arena, const Settings *settings) {
#define NUMBER(field, name) arena_format(arena, name "=%" PRIu64, (uint64_t)settings->field),
#define STRING(field, name) arena_format(arena, name "=%s", settings->field ? settings->field : ""),
  const char *entries[] = {NUMBERS(NUMBER) TEXTS(STRING) NULL};
#undef NUMBER
#undef STRING
  return arena_copy(arena, entries, sizeof entries);
}

static const char *read_string(const char *name, const char *otherwise) {
  const char *text = getenv(name);
  return text && *text ? text : otherwise;
}

static uint64_t read_number(const char *name, uint64_t otherwise) {
  const char *text = read_string(name, "");
  char *end = NULL;
  errno = 0;
  uint64_t value = strtoull(text, &end, 10);
  return isdigit((unsigned char)*text) && !*end && !errno ? value : otherwise;
}

Settings settings_read(void) {
  Settings settings = settings_default();
#define NUMBER(field, name)                                                                        \
  settings.field = (__typeof__(settings.field))read_number(name, settings.field);
#define STRING(field, name) settings.field = read_string(name, settings.field);
  NUMBERS(NUMBER)
  TEXTS(STRING)
#undef NUMBER
#undef STRING
  return settings;
}

unsigned settings_card_count(const Settings *settings) {
  uint64_t count = settings->gpus;
  if (!count) count = read_number("OMPI_COMM_WORLD_LOCAL_SIZE", read_number("MPI_LOCALNRANKS", 1));
  return count > MOST_CARDS ? MOST_CARDS : count ? (unsigned)count : 1;
}

static Settings current;

// The strings are copied because the program may change its environment later.
static void read_current(void) {
  current = settings_read();
  if (current.device) current.device = alloc_string(current.device);
  if (current.channel) current.channel = alloc_string(current.channel);
}

const Settings *settings_current(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_current);
  return &current;
}
