// What the parser of flags.c shares with the table of flags.
#pragma once
#include "base/vec.h"
#include "tool/standin/flags.h"

typedef enum {
  BARE,     // takes no value
  OPTIONAL, // only after "="
  VALUE,    // after "=", or as the next argument
  JOINED,   // the same, or straight after its first name
} Form;

typedef struct FlagParser FlagParser;

typedef struct {
  const char *names;
  Form form;
  // What it does: any of these, or nothing.
  bool (*handler)(FlagParser *p, const char *value);
  Phase phase;
  size_t boolean, string; // offsets in CompilerCall
  const char *macro;
} Flag;

struct FlagParser {
  Arena *arena;
  Driver driver;
  OptionsReader *read;
  CompilerCall *call;
  Diag *diag;
  const char *const *next; // the argument after the one in hand
  const char *argument;    // in hand, as it was spelled
  const char *name;        // the first name of its flag
  VEC(Item) items;
  Strings unknown;
  size_t files_read;
  bool forwards_unknown, has_language;
  ItemKind language;
};

extern const Flag flag_table[];
extern const size_t flag_count;

static inline void parser_add_item(FlagParser *p, ItemKind kind, const char *text) {
  VEC_PUSH(&p->items, (Item){kind, text});
}

// Sorts one of gcc's flags by what it is for.
void parser_add_host_flag(FlagParser *p, const char *flag);
bool parser_read_options_file(FlagParser *p, const char *path);
