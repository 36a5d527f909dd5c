// What a command is made of. To add one, define `const Command command_NAME` in NAME.c and give it
// a row in commands.def; parsing, validation, --help, the man page and completion follow from its
// options.
#pragma once
#include <stdint.h>

#include "base/process.h"
#include "base/status.h"

#define WARPLAB_SUMMARY                                                                            \
  "warplab runs CUDA and HIP programs on a virtual GPU, and explains their bugs and speed."

typedef enum {
  OPTION_FLAG,    // takes no value
  OPTION_TEXT,    // any value but an empty one
  OPTION_CHOICE,  // one of the words in `value`, as "virtual|real"
  OPTION_NUMBER,  // a whole number from `least` to `most`
  OPTION_SECONDS, // a positive number, perhaps with a fraction
} OptionKind;

// The value follows as the next argument or after "=". After a one-letter name it may be joined.
typedef struct {
  const char *name; // "--json", "-I"
  OptionKind kind;
  const char *value; // its name in --help, as "FILE"
  const char *help;
  uint64_t least, most;
} Option;

#define OPTIONS(...) ((const Option *const[]){__VA_ARGS__, NULL})

typedef struct CommandLine CommandLine;

#define ANY_NUMBER SIZE_MAX

typedef struct Command {
  const char *name;     // of a subcommand, both words: "pack new"
  const char *operands; // for the usage line, as "FILE... [-- ARGS]"; may be NULL
  const char *summary;  // one line, without a full stop
  const char *details;  // further lines for its own --help; may be NULL
  size_t least_operands, most_operands;
  bool passes_arguments;        // what follows "--" is `passed` and not operands
  const Option *const *options; // OPTIONS(...), or NULL
  // Returns the exit status.
  int (*run)(Arena *arena, const CommandLine *line);
  const struct Command *const *subcommands; // in place of `run`; NULL-terminated
} Command;

typedef struct {
  const Option *option;
  const char *value;
} GivenOption;

struct CommandLine {
  const Command *command;
  Strings operands, passed;
  GivenOption *given; // in order, and already validated
  size_t given_count;
  bool wants_help;
};

#define COMMAND(name) extern const Command command_##name;
#include "tool/cli/commands.def"
#undef COMMAND

// `arguments` follow the command's name, and end in NULL.
bool command_parse(Arena *arena, const Command *command, const char *const *arguments,
                   CommandLine *line, Diag *diag);
void command_print_help(const Command *command);

// The last value given ("" for a flag), or NULL.
const char *option_value(const CommandLine *line, const Option *option);
static inline bool option_given(const CommandLine *line, const Option *option) {
  return option_value(line, option) != NULL;
}
bool option_is(const CommandLine *line, const Option *option, const char *choice);
uint64_t option_number(const CommandLine *line, const Option *option, uint64_t otherwise);
double option_seconds(const CommandLine *line, const Option *option, double otherwise);

// Prints "warplab: " and the message on standard error, and returns `status`.
int cli_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
