// What every user of jansson here needs: strings from any bytes, and members that may be absent.
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Unlike json_string, it never fails: a byte that is not UTF-8 is read as Latin-1. NULL gives
// JSON's null. Use it for whatever a user named or wrote.
json_t *json_text(const char *bytes);
json_t *json_text_bytes(const char *bytes, size_t length);
// The same, but after about `most` bytes it ends in an ellipsis.
json_t *json_text_cut(const char *bytes, size_t length, size_t most);

// The sizes of a grid or block, or a place in one.
static inline json_t *json_triple(uint32_t x, uint32_t y, uint32_t z) {
  return json_pack("[III]", (json_int_t)x, (json_int_t)y, (json_int_t)z);
}

// NULL if the member is absent or no string.
static inline const char *json_string_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}
static inline bool json_string_is(const json_t *object, const char *key, const char *text) {
  const char *own = json_string_at(object, key);
  return own && !strcmp(own, text);
}
// 0 if the member is absent or no integer.
static inline json_int_t json_integer_at(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}
// 0 if the member is absent or no number.
static inline double json_number_at(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}
