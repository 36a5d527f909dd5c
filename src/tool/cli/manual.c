#include "tool/cli/manual.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

static const struct {
  const char *status, *meaning;
} statuses[] = {
    {"0", "Done or passed. `run`, `exec` and `shell` give the program's own status, or 128 plus "
          "its signal, unless one of those below applies."},
    {"1", "Failed, or not passed."},
    {"2", "Wrong usage, or a file that cannot be read."},
    {"120", "A bug was found."},
    {"121", "The program did not compile or link."},
    {"122", "It needs something that warplab does not support, or a missing tool or card."},
    {"124", "The time limit was reached."},
};

static const struct {
  const char *command, *meaning;
} examples[] = {
    {"`warplab run saxpy.cu --profile`",
     "Run a program, and show its bugs and the lines that cost most."},
    {"`warplab init labs && cd labs && warplab watch`", "Start the course."},
    {"`warplab exec -- make run`", "Build and run a handout that has its own Makefile."},
    {"`warplab grade submissions.zip --labs vector_add,saxpy --out grades`",
     "Grade a download from Canvas or Moodle."},
};

// As --help has it, but with `code` in bold.
static void print_text(const char *text) {
  bool is_code = false;
  for (const char *next = text; *next; next++) {
    if ((next == text || next[-1] == '\n') && strchr(".'", *next)) fputs("\\&", stdout);
    switch (*next) {
    case '`': fputs((is_code = !is_code) ? "\\fB" : "\\fR", stdout); break;
    case '-': fputs("\\-", stdout); break;
    case '\\': fputs("\\e", stdout); break;
    default: putchar(*next);
    }
  }
  putchar('\n');
}

static void print_item(const char *term, const char *meaning) {
  puts(".TP");
  print_text(term);
  print_text(meaning);
}

static void print_command(Arena *arena, const Command *command) {
  printf(".SS %s\n", command->name);
  print_text(arena_format(arena, "`warplab %s`%s %s", command->name,
                          command->options ? " [OPTIONS]" : "",
                          command->operands ? command->operands : ""));
  puts(".PP");
  print_text(arena_format(arena, "%s.", command->summary));
  if (command->details) print_text(command->details);
  for (const Option *const *next = command->options; next && *next; next++) {
    const Option *option = *next;
    print_item(arena_format(arena, "`%s` %s", option->name, option->value ? option->value : ""),
               option->help);
  }
  for (const Command *const *next = command->subcommands; next && *next; next++)
    print_command(arena, *next);
}

void manual_print(Arena *arena, const Command *const *commands) {
  puts(".TH WARPLAB 1 \"\" \"warplab " WARPLAB_VERSION "\"\n.nh\n.ad l\n.SH NAME");
  print_text("warplab - a GPU programming lab that needs no GPU");
  puts(".SH SYNOPSIS");
  print_text("`warplab` COMMAND [ARGUMENTS]\n");
  print_text("`warplab` `--help` | `--version`");
  puts(".SH DESCRIPTION");
  print_text(WARPLAB_SUMMARY "\nOptions may come before or after files, as `--name` VALUE or "
                             "`--name`=VALUE.");
  puts(".PP\n.PD 0");
  for (const Command *const *command = commands; *command; command++) {
    puts(".TP 12");
    print_text(arena_format(arena, "`%s`\n%s", (*command)->name, (*command)->summary));
  }
  puts(".PD\n.SH EXAMPLES");
  for (size_t i = 0; i < COUNT_OF(examples); i++)
    print_item(examples[i].command, examples[i].meaning);
  puts(".SH COMMANDS");
  for (const Command *const *command = commands; *command; command++)
    print_command(arena, *command);
  puts(".SH EXIT STATUS");
  for (size_t i = 0; i < COUNT_OF(statuses); i++)
    print_item(statuses[i].status, statuses[i].meaning);
  puts(".SH SEE ALSO");
  print_text("The manual and the examples are in `share/doc/warplab`, under the prefix where "
             "warplab is installed. There, `docs/cli.md` lists the environment variables.");
}
