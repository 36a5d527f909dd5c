// The warplab command: finds the subcommand, parses its arguments and runs it.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/suggest.h"
#include "tool/cli/command.h"
#include "tool/cli/completion.h"
#include "tool/cli/manual.h"
#include "tool/standin/standin.h"
#include "tool/standin/toolkit.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/kernel_code.h"

static const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "tool/cli/commands.def"
#undef COMMAND
    NULL};

static void print_help(FILE *stream) {
  fputs(WARPLAB_SUMMARY "\n\nUsage: warplab COMMAND [ARGUMENTS]\n\nCommands:\n", stream);
  for (const Command *const *command = commands; *command; command++)
    fprintf(stream, "  %-11s %s\n", (*command)->name, (*command)->summary);
  fputs("\n`warplab COMMAND --help` describes one command, and `warplab --version` this copy.\n",
        stream);
}

static const Command *find_command(Arena *arena, const char *name) {
  Strings names = {0};
  for (const Command *const *command = commands; *command; command++) {
    if (!strcmp((*command)->name, name)) return *command;
    strings_add(arena, &names, (*command)->name);
  }
  STRINGS_ADD(arena, &names, "--help", "--version");
  const char *meant = suggest_name(name, names.items);
  if (name[0] != '-' && *path_extension(name)) meant = arena_format(arena, "run %s", name);
  const char *noun = name[0] == '-' ? "option" : "command";
  if (meant)
    cli_fail(STATUS_USAGE, "unknown %s '%s'; did you mean `warplab %s`?", noun, name, meant);
  else
    cli_fail(STATUS_USAGE, "unknown %s '%s'; `warplab --help` lists the commands", noun, name);
  return NULL;
}

static const Command *find_subcommand(Arena *arena, const Command *command, const char *word) {
  Strings words = {0};
  for (const Command *const *next = command->subcommands; *next; next++) {
    strings_add(arena, &words, strchr((*next)->name, ' ') + 1);
    if (!strcmp(words.items[words.count - 1], word)) return *next;
  }
  const char *meant = suggest_name(word, words.items), *name = command->name;
  if (meant)
    cli_fail(STATUS_USAGE, "unknown command '%s %s'; did you mean `warplab %s %s`?", name, word,
             name, meant);
  else
    cli_fail(STATUS_USAGE, "unknown command '%s %s'; `warplab %s --help` lists them", name, word,
             name);
  return NULL;
}

static int run_command(Arena *arena, const char *name, const char *const *arguments) {
  const Command *command = find_command(arena, name);
  if (command && command->subcommands && *arguments && **arguments != '-')
    command = find_subcommand(arena, command, *arguments++);
  if (!command) return STATUS_USAGE;
  CommandLine line;
  Diag diag;
  if (!command_parse(arena, command, arguments, &line, &diag))
    return cli_fail(STATUS_USAGE, "%s\nSee `warplab %s --help`.", diag.message, command->name);
  if (!line.wants_help && command->subcommands)
    return cli_fail(STATUS_USAGE, "`warplab %s --help` lists the commands to follow `%s`", name,
                    name);
  if (!line.wants_help) return command->run(arena, &line);
  command_print_help(command);
  return STATUS_OK;
}

static int dispatch(Arena *arena, const char *const *arguments) {
  const char *first = arguments[0];
  if (!first) {
    print_help(stderr);
    return STATUS_USAGE;
  }
  // A running program calls this.
  if (!strcmp(first, "--kernel-code")) return kernel_code_run(arena, arguments + 1);
  folder_sweep_temporary(NULL);
  // The scripts of the toolkit call this.
  if (!strcmp(first, "--stand-in") && arguments[1])
    return standin_run(arena, arguments[1], arguments + 2);
  // The loader has read its path already, and would take the virtual GPU's driver for a card's.
  const char *libraries = getenv("LD_LIBRARY_PATH");
  bool is_inside = libraries && strstr(libraries, "/" TOOLKIT);
  toolkit_leave();
  if (is_inside) execv(install_path(arena, "bin/warplab"), (char *const *)arguments - 1);
  if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help")) {
    if (arguments[1]) return run_command(arena, arguments[1], STRINGS("--help"));
    print_help(stdout);
  } else if (!strcmp(first, "--version") || !strcmp(first, "version")) {
    puts("warplab " WARPLAB_VERSION);
  } else if (!strcmp(first, "--manual")) {
    manual_print(arena, commands);
  } else if (!strcmp(first, "--complete")) {
    completion_print(arena, commands, arguments + 1);
  } else {
    return run_command(arena, first, arguments + 1);
  }
  return STATUS_OK;
}

static void do_nothing(int number) { (void)number; }

int main(int count, char **arguments) {
  // A write past `ulimit -f` then fails like any other. Children would inherit SIG_IGN.
  signal(SIGXFSZ, do_nothing);
  Arena arena = {0};
  clang_activate_environment(&arena);
  int status = dispatch(&arena, (const char *const *)arguments + (count > 0));
  arena_free(&arena);
  if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK)
    return cli_fail(STATUS_FAILED, "cannot write to standard output: %s", strerror(errno));
  return status;
}
