#include "device/parts.h"

const char *const bound_names[] = {
#define PART(name, key, title, phrase) key,
#include "device/parts.def"
#undef PART
};

const char *const bound_titles[] = {
#define PART(name, key, title, phrase) title,
#include "device/parts.def"
#undef PART
};

const char *const bound_phrases[] = {
#define PART(name, key, title, phrase) phrase,
#include "device/parts.def"
#undef PART
};

void parts_add(Parts *sum, const Parts *more) {
  for (Bound bound = 0; bound < BOUND_COUNT; bound++) sum->of[bound] += more->of[bound];
}

double parts_sum(const Parts *parts) {
  double sum = 0;
  for (Bound bound = 0; bound < BOUND_COUNT; bound++) sum += parts->of[bound];
  return sum;
}

Bound parts_largest(const Parts *parts) {
  Bound largest = 0;
  for (Bound bound = 0; bound < BOUND_COUNT; bound++)
    if (parts->of[bound] > parts->of[largest]) largest = bound;
  return largest;
}
