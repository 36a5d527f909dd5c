// A command's arguments come in, and a validated CommandLine or its --help goes out.
#include "tool/cli/command.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"

int cli_fail(int status, const char *format, ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "warplab: %s\n", arena_vformat(&arena, format, arguments));
  va_end(arguments);
  arena_free(&arena);
  return status;
}

static bool is_choice(const char *choices, const char *word) {
  for (size_t length;; choices += length + 1) {
    length = strcspn(choices, "|");
    if (length == strlen(word) && !strncmp(choices, word, length)) return true;
    if (!choices[length]) return false;
  }
}

static bool validate(const Option *option, const char *value, Diag *diag) {
  char *end = NULL;
  errno = 0;
  if (!value || !*value)
    return diag_error(diag, "%s needs a value: %s %s", option->name, option->name, option->value);
  if (option->kind == OPTION_CHOICE && !is_choice(option->value, value))
    return diag_error(diag, "%s takes %s, not '%s'", option->name, option->value, value);
  if (option->kind == OPTION_NUMBER) {
    uint64_t number = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || errno || number < option->least ||
        number > option->most)
      return diag_error(diag, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                        option->name, option->least, option->most, value);
  }
  if (option->kind == OPTION_SECONDS) {
    double seconds = strtod(value, &end);
    if (*end || !isfinite(seconds) || seconds <= 0)
      return diag_error(diag, "%s takes a positive number of seconds, not '%s'", option->name,
                        value);
  }
  return true;
}

// The option with the longest name that `argument` spells, and the value joined to it, if any.
static GivenOption match(const Command *command, const char *argument) {
  GivenOption best = {0};
  for (const Option *const *next = command->options; next && *next; next++) {
    const Option *option = *next;
    size_t length = strlen(option->name);
    if (strncmp(argument, option->name, length) != 0) continue;
    if (best.option && strlen(best.option->name) > length) continue;
    const char *rest = argument + length;
    if (!*rest || *rest == '=')
      best = (GivenOption){option, *rest ? rest + 1 : NULL};
    else if (length == 2 && option->kind != OPTION_FLAG)
      best = (GivenOption){option, rest};
  }
  return best;
}

static bool refuse_option(Arena *arena, const Command *command, const char *argument, Diag *diag) {
  Strings names = {0};
  for (const Option *const *option = command->options; option && *option; option++)
    if (strlen((*option)->name) > 2) strings_add(arena, &names, (*option)->name);
  const char *name = arena_string(arena, argument, strcspn(argument, "="));
  const char *meant = suggest_name(name, names.items);
  if (meant) return diag_error(diag, "unknown option '%s'; did you mean %s?", name, meant);
  return diag_error(diag, "unknown option '%s'%s", name,
                    command->passes_arguments ? "; if it is for the program, put it after --" : "");
}

// Leaves `*next` at the last argument that the option used.
static bool parse_option(Arena *arena, const char *const **next, CommandLine *line, Diag *diag) {
  GivenOption given = match(line->command, **next);
  if (!given.option) return refuse_option(arena, line->command, **next, diag);
  if (given.option->kind == OPTION_FLAG) {
    if (given.value) return diag_error(diag, "%s takes no value", given.option->name);
    given.value = "";
  } else {
    const char *following = (*next)[1];
    if (!given.value && following && strncmp(following, "--", 2) != 0) given.value = *++*next;
    if (!validate(given.option, given.value, diag)) return false;
  }
  line->given[line->given_count++] = given;
  return true;
}

bool command_parse(Arena *arena, const Command *command, const char *const *arguments,
                   CommandLine *line, Diag *diag) {
  size_t count = 0;
  while (arguments[count]) count++;
  *line = (CommandLine){.command = command, .given = ARENA_NEW(arena, GivenOption, count + 1)};
  for (const char *const *next = arguments; *next; next++) {
    if (!strcmp(*next, "--")) {
      strings_add_all(arena, command->passes_arguments ? &line->passed : &line->operands, next + 1);
      break;
    }
    line->wants_help = !strcmp(*next, "--help") || !strcmp(*next, "-h");
    if (line->wants_help) return true;
    if ((*next)[0] != '-' || !(*next)[1])
      strings_add(arena, &line->operands, *next);
    else if (!parse_option(arena, &next, line, diag))
      return false;
  }
  if (line->operands.count < command->least_operands)
    return diag_error(diag, "too few arguments: warplab %s %s", command->name, command->operands);
  if (line->operands.count > command->most_operands)
    return diag_error(diag, "unexpected argument '%s'",
                      line->operands.items[command->most_operands]);
  return true;
}

void command_print_help(const Command *command) {
  enum { NAME_COLUMNS = 24 };
  printf("Usage: warplab %s%s%s%s\n\n%s.\n", command->name, command->options ? " [OPTIONS]" : "",
         command->operands ? " " : "", command->operands ? command->operands : "",
         command->summary);
  if (command->details) printf("%s\n", command->details);
  if (command->subcommands) printf("\nCommands:\n");
  for (const Command *const *next = command->subcommands; next && *next; next++)
    printf("  %-16s %s\n", (*next)->name, (*next)->summary);
  if (command->options) printf("\nOptions:\n");
  for (const Option *const *next = command->options; next && *next; next++) {
    const Option *option = *next;
    int width = printf("  %s %s", option->name, option->value ? option->value : "");
    if (width >= NAME_COLUMNS) {
      putchar('\n');
      width = 0;
    }
    printf("%*s %s\n", NAME_COLUMNS - width, "", option->help);
  }
}

const char *option_value(const CommandLine *line, const Option *option) {
  for (size_t i = line->given_count; i-- > 0;)
    if (line->given[i].option == option) return line->given[i].value;
  return NULL;
}

bool option_is(const CommandLine *line, const Option *option, const char *choice) {
  const char *value = option_value(line, option);
  return value && !strcmp(value, choice);
}

uint64_t option_number(const CommandLine *line, const Option *option, uint64_t otherwise) {
  const char *value = option_value(line, option);
  return value ? strtoull(value, NULL, 10) : otherwise;
}

double option_seconds(const CommandLine *line, const Option *option, double otherwise) {
  const char *value = option_value(line, option);
  return value ? strtod(value, NULL) : otherwise;
}
