#include "channel/codec.h"

#include <math.h>

#include "base/text.h"

static json_t *member(const Codec *codec, const char *key) {
  return json_object_get(codec->object, key);
}

static void put(const Codec *codec, const char *key, json_t *value) {
  json_object_set_new(codec->object, key, value);
}

static void code_inside(Codec *codec, json_t *object, Coder *code, void *value) {
  json_t *outer = codec->object;
  codec->object = object;
  if (json_is_object(object))
    code(codec, value);
  else
    codec->is_damaged = true;
  codec->object = outer;
}

json_t *codec_write(Coder *code, const void *value) {
  Codec codec = {.object = json_object()};
  code(&codec, (void *)value);
  return codec.object;
}

bool codec_read(Coder *code, const json_t *object, Arena *arena, void *value) {
  Codec codec = {.arena = arena, .in_journal = true};
  code_inside(&codec, (json_t *)object, code, value);
  return !codec.is_damaged;
}

bool codec_has(Codec *codec, const char *key, bool *is_there) {
  if (codec->arena) *is_there = member(codec, key) != NULL;
  return *is_there;
}

void codec_flag(Codec *codec, const char *key, bool *value) {
  if (codec->arena)
    *value = json_is_true(member(codec, key));
  else
    put(codec, key, json_boolean(*value));
}

void codec_u32(Codec *codec, const char *key, uint32_t *value) {
  if (codec->arena)
    *value = (uint32_t)json_integer_value(member(codec, key));
  else
    put(codec, key, json_integer(*value));
}

void codec_u64(Codec *codec, const char *key, uint64_t *value) {
  if (codec->arena)
    *value = (uint64_t)json_integer_value(member(codec, key));
  else
    put(codec, key, json_integer((json_int_t)*value));
}

void codec_real(Codec *codec, const char *key, double *value) {
  if (codec->arena)
    *value = json_number_value(member(codec, key));
  else
    put(codec, key, json_real(isfinite(*value) ? *value : 0));
}

void codec_triple(Codec *codec, const char *key, uint32_t value[3]) {
  if (!codec->arena) {
    put(codec, key, json_triple(value[0], value[1], value[2]));
    return;
  }
  codec->is_damaged |= json_array_size(member(codec, key)) != 3;
  for (size_t i = 0; i < 3; i++)
    value[i] = (uint32_t)json_integer_value(json_array_get(member(codec, key), i));
}

void codec_text_or_null(Codec *codec, const char *key, const char **value) {
  if (!codec->arena) {
    put(codec, key, json_text(*value));
    return;
  }
  const char *text = json_string_value(member(codec, key));
  *value = text ? arena_string(codec->arena, text, strlen(text)) : NULL;
}

void codec_prose(Codec *codec, const char *key, const char **value) {
  codec_text_or_null(codec, key, codec->arena || *value ? value : &(const char *){""});
}

void codec_text(Codec *codec, const char *key, const char **value) {
  codec_prose(codec, key, value);
  codec->is_damaged |= codec->arena && !*value;
}

void codec_name(Codec *codec, const char *key, unsigned *value, const char *const *names,
                size_t count) {
  if (!codec->arena) {
    put(codec, key, json_string(names[*value]));
    return;
  }
  unsigned found = 0;
  while (found < count && !json_string_is(codec->object, key, names[found])) found++;
  codec->is_damaged |= found == count;
  *value = found < count ? found : 0;
}

void codec_object(Codec *codec, const char *key, Coder *code, void *value) {
  if (!codec->arena) put(codec, key, json_object());
  code_inside(codec, member(codec, key), code, value);
}

// Room is taken item by item, so that a long array of junk costs nothing.
static void *read_items(Codec *codec, const json_t *array, Coder *code, size_t *count,
                        size_t item_bytes) {
  VEC(char) bytes = {0};
  for (*count = 0; *count < json_array_size(array) && !codec->is_damaged; ++*count) {
    char *item = VEC_RESERVE(&bytes, (*count + 1) * item_bytes);
    item = memset(item + *count * item_bytes, 0, item_bytes);
    code_inside(codec, json_array_get(array, *count), code, item);
  }
  void *items = *count ? arena_copy(codec->arena, bytes.items, *count * item_bytes) : NULL;
  VEC_FREE(&bytes);
  return items;
}

void *codec_items(Codec *codec, const char *key, Coder *code, void *items, size_t *count,
                  size_t item_bytes) {
  if (codec->arena) return read_items(codec, member(codec, key), code, count, item_bytes);
  json_t *array = json_array();
  put(codec, key, array);
  for (size_t i = 0; i < *count; i++) {
    json_array_append_new(array, json_object());
    code_inside(codec, json_array_get(array, i), code, (char *)items + i * item_bytes);
  }
  return items;
}
