// What the command tells libwarplab, through the environment of the program that it starts.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

// What an audit replaces (gpu/observe/lab/audit.h). The labs' harness knows these numbers.
typedef enum {
  AUDIT_NONE,
  AUDIT_BLIND, // the lab's inputs, where the host reads them: the outputs should not change
  // The rest spoil what kernels worked out, where the host reads it: the outputs should change.
  AUDIT_CAUTIOUS, // with noise, and so too what may be the host's own but could be a coincidence
  AUDIT_NOISE,
  AUDIT_ZEROS,
  AUDIT_ONES,
} AuditKind;

typedef struct {
  bool check;
  bool profile;
  bool page;           // an HTML page will be made, so record the detail that only it shows
  bool host_clock;     // --clock host: leave the program's clocks real
  bool steady_clock;   // host code takes no time, so that the clocks read the same in every run
  bool progress;       // standard error is a terminal on which a long launch may show progress
  bool echo;           // print each finding as it occurs, as well as recording it
  const char *device;  // "h100", or NULL for the one that the program was built for
  const char *channel; // an absolute path to an existing folder, or NULL: see channel.h
  unsigned threads;    // 0 for one per core
  unsigned gpus;       // --gpus, or 0: see settings_card_count
  uint64_t seed;
  bool is_lab; // a lab is being judged: see gpu/observe/lab
  AuditKind audit;
  uint64_t work_limit; // warp instructions for each process, or 0: see gpu/context/launch.c
} Settings;

// What an executable that runs by itself gets: checks on, no choice of a device, and a fresh seed.
Settings settings_default(void);

// The "NAME=value" entries, ending in NULL, to add to a program's environment. They name every
// setting, so nothing is inherited from an outer run.
const char **settings_environment(Arena *arena, const Settings *settings);

// The settings in this process's environment, with defaults for those missing or malformed.
// The strings point into the environment.
Settings settings_read(void);

// How many cards this process has: as --gpus says, or else one for each of MPI's ranks on this
// computer, or else one.
unsigned settings_card_count(const Settings *settings);

// settings_read, done once. Safe from any thread.
const Settings *settings_current(void);
