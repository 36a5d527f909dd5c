// A source as a string, with its headers and options, comes in, and PTX and a log go out. The
// command's stand-in for nvcc compiles it, and caches the result.
#pragma once
#include <nvrtc.h>

#include "base/strings.h"

typedef struct _nvrtcProgram {
  Arena arena;
  const char *source, *name;
  Strings headers, header_names;
  Strings expressions, symbols; // the names that were asked for, and once compiled their symbols
  const char *ptx, *log;        // "" until then
  bool is_compiled;
  bool is_for_card; // the options name a real architecture, so it has a cubin
} RtcProgram;

nvrtcResult program_compile(RtcProgram *program, const Strings *options);
