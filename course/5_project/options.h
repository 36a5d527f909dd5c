// The program's command line comes in, and its settings go out. A mistake ends it with status 2.
#pragma once
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAILED = 1, WRONG_USAGE = 2 };
// An int can index every cell, and a grid of blocks 8 rows high can cover every row.
enum { LONGEST_SIDE = 500000, MOST_CELLS = 1 << 30 };

struct Options {
  int width = 100, height = 100, steps = 50;
  int weights[3] = {5, 1, 1}; // by state
  long long seed = -1;        // none was given
  bool serial = false, gif = true;
  const char *verify = nullptr;
};

[[noreturn]] __attribute__((format(printf, 2, 3))) static void quit(int status, const char *format,
                                                                    ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  fputs("circle_of_life: ", stderr);
  vfprintf(stderr, format, arguments);
  fputs("\n", stderr);
  va_end(arguments);
  exit(status);
}

static const char USAGE[] =
    "usage: circle_of_life [OPTION...]\n"
    "Simulates foxes and rabbits on a torus. Writes simulation.gif, and the last\n"
    "grid as reference_W_H_SEED_E_P_R.txt.\n"
    "\n"
    "  --width N, --height N          the size of the world (100)\n"
    "  --weights EMPTY PREDATOR PREY  how common each is at the start (5 1 1)\n"
    "  --seed N                       of the start (random, and printed)\n"
    "  --steps N                      how many (50)\n"
    "  --serial                       run on the CPU\n"
    "  --no-gif                       write no animation\n"
    "  --verify FILE                  compare the last grid with FILE, not write it\n"
    "  --help                         show this\n";

// `words` ends on a null pointer, as main's does.
static const char *take_value(char **&words, const char *flag, const char *wanted) {
  if (!*words || strncmp(*words, "--", 2) == 0) quit(WRONG_USAGE, "%s needs %s", flag, wanted);
  return *words++;
}

static long long take_number(char **&words, const char *flag, long long least, long long most,
                             const char *wanted = "a number") {
  const char *text = take_value(words, flag, wanted);
  char *end;
  long long value = strtoll(text, &end, 10);
  if (end == text || *end || value < least || value > most)
    quit(WRONG_USAGE, "%s takes a whole number from %lld to %lld, not '%s'", flag, least, most,
         text);
  return value;
}

static void take_option(char **&words, Options &o) {
  const char *flag = *words++;
  auto is = [&](const char *name) { return strcmp(flag, name) == 0; };
  if (is("--width")) {
    o.width = (int)take_number(words, flag, 1, LONGEST_SIDE);
  } else if (is("--height")) {
    o.height = (int)take_number(words, flag, 1, LONGEST_SIDE);
  } else if (is("--weights")) {
    for (int &weight : o.weights)
      weight = (int)take_number(words, flag, 0, INT32_MAX, "three numbers: EMPTY PREDATOR PREY");
  } else if (is("--seed")) {
    o.seed = take_number(words, flag, 0, UINT32_MAX);
  } else if (is("--steps")) {
    o.steps = (int)take_number(words, flag, 0, 1000000000);
  } else if (is("--serial")) {
    o.serial = true;
  } else if (is("--no-gif")) {
    o.gif = false;
  } else if (is("--verify")) {
    o.verify = take_value(words, flag, "a file");
  } else if (is("--help") || is("-h")) {
    fputs(USAGE, stdout);
    exit(0);
  } else {
    quit(WRONG_USAGE, "there is no option '%s'; --help lists them", flag);
  }
}

static Options parse_options(char **words) {
  Options o;
  while (*words) take_option(words, o);
  if (!o.weights[0] && !o.weights[1] && !o.weights[2])
    quit(WRONG_USAGE, "--weights are all 0, which leaves nothing to fill the world with");
  if ((long long)o.width * o.height > MOST_CELLS)
    quit(WRONG_USAGE, "--width %d by --height %d is more than the %d cells that a world can have",
         o.width, o.height, MOST_CELLS);
  return o;
}
