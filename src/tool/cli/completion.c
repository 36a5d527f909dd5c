#include "tool/cli/completion.h"

#include <stdio.h>
#include <string.h>

#include "tool/cli/course.h"

typedef struct {
  Arena *arena;
  const char *word; // the one being typed
  CommandLine line; // of the words before it, as far as they make sense
} Completion;

static void offer(const Completion *completion, const char *choice) {
  if (text_starts_with(choice, completion->word)) printf("word %s\n", choice);
}

static const char *last_word(const Command *command) {
  const char *space = strrchr(command->name, ' ');
  return space ? space + 1 : command->name;
}

// Not by course_open, because a key press must not add labs to a workspace.
static const Pack *find_pack(const Completion *completion, const char *folder) {
  Arena *arena = completion->arena;
  Diag ignored;
  if (!folder) folder = option_value(&completion->line, &option_pack);
  const char *root = folder ? NULL : workspace_find(arena);
  const Workspace *workspace = root ? workspace_open(arena, root, &ignored) : NULL;
  if (workspace) return workspace->pack;
  return pack_load(arena, folder, &ignored);
}

// In a list, the labs before the last comma stay. `folder` is the pack's, if an operand names it.
static void offer_labs(const Completion *completion, const char *folder) {
  const Pack *pack = find_pack(completion, folder);
  const char *word = completion->word, *comma = strrchr(word, ',');
  int kept = comma ? (int)(comma + 1 - word) : 0;
  for (size_t i = 0; pack && i < pack->lab_count; i++)
    offer(completion, arena_format(completion->arena, "%.*s%s", kept, word, pack->labs[i].name));
}

static const char *pack_operand(const CommandLine *line) {
  const char *operands = line->command->operands;
  return operands && strstr(operands, "PACK") && line->operands.count ? line->operands.items[0]
                                                                      : NULL;
}

static void offer_values(const Completion *completion, const Option *option) {
  if (option->kind == OPTION_CHOICE)
    for (char *rest = arena_format(completion->arena, "%s", option->value); rest;)
      offer(completion, strsep(&rest, "|"));
  for (size_t i = 0; !strcmp(option->name, option_device.name) && i < device_count; i++)
    offer(completion, device_table[i].name);
  if (!strcmp(option->value, "FILE")) puts("files");
  if (!strcmp(option->value, "DIR")) puts("folders");
  if (!strcmp(option->value, "A,B")) offer_labs(completion, pack_operand(&completion->line));
}

// The usage line says what they are.
static void offer_operands(const Completion *completion) {
  const CommandLine *line = &completion->line;
  const char *usage = line->command->operands, *pack = pack_operand(line);
  if (!usage || line->operands.count >= line->command->most_operands) return;
  if (!strncmp(usage, "FILE", 4) || !strncmp(usage, "SUBMISSIONS", 11)) puts("files");
  if (!strncmp(usage, "DIR", 3) || (strstr(usage, "PACK") && !pack)) puts("folders");
  if (strstr(usage, "COMMAND")) puts(line->operands.count ? "files" : "commands");
  if (strstr(usage, "LAB") && (pack || !strstr(usage, "PACK"))) offer_labs(completion, pack);
}

static void offer_arguments(Completion *completion, const Command *command,
                            const char *const *before) {
  Diag ignored;
  command_parse(completion->arena, command, before, &completion->line, &ignored);
  const char *previous = "";
  for (const char *const *next = before; *next; previous = *next++) {
    if (strcmp(*next, "--") != 0) continue;
    puts(!next[1] && command->operands && strstr(command->operands, "COMMAND") ? "commands"
                                                                               : "files");
    return;
  }
  for (const Option *const *option = command->options; option && *option; option++) {
    if ((*option)->kind == OPTION_FLAG || strcmp((*option)->name, previous) != 0) continue;
    offer_values(completion, *option);
    return;
  }
  if (*completion->word != '-') {
    offer_operands(completion);
    return;
  }
  for (const Option *const *option = command->options; option && *option; option++)
    offer(completion, (*option)->name);
  offer(completion, "--help");
}

static void offer_commands(Completion *completion, const Command *const *commands,
                           const char *const *before) {
  for (const Command *const *next = commands; *next; next++) {
    if (!*before)
      offer(completion, last_word(*next));
    else if (strcmp(*before, last_word(*next)) != 0)
      continue;
    else if ((*next)->subcommands)
      offer_commands(completion, (*next)->subcommands, before + 1);
    else
      offer_arguments(completion, *next, before + 1);
  }
  if (!*before && *completion->word == '-') offer(completion, "--help");
}

void completion_print(Arena *arena, const Command *const *commands, const char *const *words) {
  Strings before = {0};
  for (; *words && words[1]; words++) strings_add(arena, &before, *words);
  Completion completion = {.arena = arena, .word = *words ? *words : ""};
  offer_commands(&completion, commands, before.count ? before.items : STRINGS(NULL));
  if (!before.count && *completion.word == '-') offer(&completion, "--version");
}
