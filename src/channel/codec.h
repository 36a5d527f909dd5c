// Structs to JSON and back. A type has one function, its coder, that names each member once and
// serves both ways:
//
//     static void code_point(Codec *codec, void *value) {
//       Point *point = value;
//       codec_real(codec, "x", &point->x);
//     }
//
// In reading, a number, flag or list that is absent is zero. Anything else that is absent, or that
// is of no known name, makes the whole value damaged.
#pragma once
#include "base/list.h"
#include "channel/json.h"

typedef struct {
  json_t *object;
  Arena *arena;    // for what is read; NULL in writing
  bool in_journal; // which has some members that a report does not
  bool is_damaged;
} Codec;

// In writing, it changes nothing of `value`.
typedef void Coder(Codec *codec, void *value);

// A new object, as a report has it.
json_t *codec_write(Coder *code, const void *value);
// Reads a journal's object into a zeroed `value`. False if it is damaged.
bool codec_read(Coder *code, const json_t *object, Arena *arena, void *value);

// For members that are not always there. In writing it returns `*is_there`; in reading it sets that
// to whether the object has `key`, and returns it.
bool codec_has(Codec *codec, const char *key, bool *is_there);

void codec_flag(Codec *codec, const char *key, bool *value);
void codec_u32(Codec *codec, const char *key, uint32_t *value);
void codec_u64(Codec *codec, const char *key, uint64_t *value);
void codec_real(Codec *codec, const char *key, double *value);
void codec_triple(Codec *codec, const char *key, uint32_t value[3]);
// NULL is written as "".
void codec_text(Codec *codec, const char *key, const char **value);
// The same, but it may be absent.
void codec_prose(Codec *codec, const char *key, const char **value);
// NULL is JSON's null, or absent.
void codec_text_or_null(Codec *codec, const char *key, const char **value);
// An enum, by its place among `count` names.
void codec_name(Codec *codec, const char *key, unsigned *value, const char *const *names,
                size_t count);
#define CODEC_NAME(codec, key, value, names) codec_name(codec, key, value, names, COUNT_OF(names))

void codec_object(Codec *codec, const char *key, Coder *code, void *value);
// An array of objects. Returns the items.
void *codec_items(Codec *codec, const char *key, Coder *code, void *items, size_t *count,
                  size_t item_bytes);
#define CODEC_LIST(codec, key, code, list)                                                         \
  do {                                                                                             \
    void *coded =                                                                                  \
        codec_items(codec, key, code, (list)->items, &(list)->count, sizeof *(list)->items);       \
    if ((codec)->arena) (list)->items = coded;                                                     \
  } while (0)
