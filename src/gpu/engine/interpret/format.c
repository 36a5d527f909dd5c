// Each conversion is rebuilt from its parsed parts before the host's printf sees it, so a kernel's
// format string never reaches the C library.
#include "gpu/engine/interpret/format.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WIDTH = 4096, MAX_STRING_BYTES = 1 << 20 };

typedef struct {
  const char *at;
  const FormatArguments *arguments;
  int taken;
  bool failed;
} Reader;

typedef struct {
  char flags[8];
  int width, precision; // a negative precision is none
  unsigned integer_bits;
  char letter;
} Conversion;

static uint64_t take_argument(Reader *r, uint32_t bytes) {
  uint64_t bits = 0;
  r->failed = r->failed || !r->arguments->next(r->arguments->context, bytes, &bits);
  r->taken++;
  return bits;
}

// number = "*" | digit*
static int parse_number(Reader *r) {
  int value = 0;
  if (*r->at == '*') {
    r->at++;
    value = (int32_t)take_argument(r, 4);
  } else {
    for (; *r->at >= '0' && *r->at <= '9'; r->at++)
      if (value <= MAX_WIDTH) value = value * 10 + (*r->at - '0');
  }
  return value > MAX_WIDTH ? MAX_WIDTH : value < -MAX_WIDTH ? -MAX_WIDTH : value;
}

// conversion = "%" flag* number ("." number)? length* letter
static Conversion parse_conversion(Reader *r) {
  Conversion c = {.precision = -1, .integer_bits = 32};
  for (r->at++; *r->at && strchr("-+ #0", *r->at); r->at++)
    if (!strchr(c.flags, *r->at)) c.flags[strlen(c.flags)] = *r->at;
  c.width = parse_number(r);
  if (*r->at == '.') {
    r->at++;
    c.precision = parse_number(r);
  }
  for (; *r->at && strchr("hlLzjt", *r->at); r->at++)
    c.integer_bits = *r->at != 'h' ? 64 : c.integer_bits == 16 ? 8 : 16;
  c.letter = *r->at;
  if (c.letter) r->at++;
  return c;
}

static void print_integer(Text *out, Reader *r, const Conversion *c, const char *spec) {
  unsigned unused = 64 - c->integer_bits;
  uint64_t bits = take_argument(r, c->integer_bits == 64 ? 8 : 4) << unused;
  if (c->letter == 'd' || c->letter == 'i')
    text_format(out, spec, c->width, c->precision, (long long)bits >> unused);
  else
    text_format(out, spec, c->width, c->precision, (unsigned long long)bits >> unused);
}

static void print_string(Text *out, Reader *r, const Conversion *c, int width) {
  uint64_t address = take_argument(r, 8);
  size_t limit = c->precision < 0 ? MAX_STRING_BYTES : (size_t)c->precision;
  Text string = {0};
  if (address && !r->failed)
    r->failed = !r->arguments->string(r->arguments->context, address, limit, &string);
  text_format(out, "%*s", width, address ? text_string(&string) : "(null)");
  text_free(&string);
}

// False if the letter is no conversion.
static bool print_conversion(Text *out, Reader *r, const Conversion *c) {
  bool is_integer = c->letter && strchr("diouxX", c->letter);
  int width = strchr(c->flags, '-') && c->width > 0 ? -c->width : c->width;
  char spec[24];
  snprintf(spec, sizeof spec, "%%%s*.*%s%c", c->flags, is_integer ? "ll" : "", c->letter);
  if (is_integer) {
    print_integer(out, r, c, spec);
  } else if (c->letter && strchr("fFeEgGaA", c->letter)) {
    uint64_t bits = take_argument(r, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    text_format(out, spec, c->width, c->precision, value);
  } else if (c->letter == 's') {
    print_string(out, r, c, width);
  } else if (c->letter == 'c') {
    text_format(out, "%*c", width, (unsigned char)take_argument(r, 4));
  } else if (c->letter == 'p') {
    text_format(out, "%*p", width, (void *)(uintptr_t)take_argument(r, 8));
  } else if (c->letter == '%') {
    text_append(out, "%", 1);
  } else {
    return false;
  }
  return true;
}

static void tell_if_unknown_to_cards(const Reader *r, const char *start) {
  char text[16];
  snprintf(text, sizeof text, "%.*s", (int)(r->at - start), start);
  if (r->arguments->unknown_to_cards &&
      (strpbrk(text, "zjt") || strstr(text, "hh") || strstr(text, ".*")))
    r->arguments->unknown_to_cards(r->arguments->context, text);
}

int format_print(Text *out, const char *format, const FormatArguments *arguments) {
  Reader r = {.at = format, .arguments = arguments};
  while (*r.at && !r.failed) {
    const char *start = r.at;
    if (*r.at == '%') {
      Conversion conversion = parse_conversion(&r);
      if (print_conversion(out, &r, &conversion)) {
        tell_if_unknown_to_cards(&r, start);
        continue;
      }
    } else {
      r.at += strcspn(r.at, "%");
    }
    text_append(out, start, (size_t)(r.at - start));
  }
  return r.failed ? -1 : r.taken;
}
