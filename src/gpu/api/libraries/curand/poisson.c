// The mean of a Poisson distribution comes in, and out goes its table for the alias method, with
// the columns that a card's has.
#include <math.h>

#include "base/alloc.h"
#include "gpu/api/libraries/curand/batch.h"

typedef struct __warplab_alias_column Column;

// From this mean on, the normal distribution stands in.
enum { NORMAL_MEAN = 2000 };

static double chance_of(unsigned value, double lambda) {
  int sign;
  return exp(value * log(lambda) - lambda - lgamma_r(value + 1.0, &sign));
}

// At first each threshold is its value's chance, in units of a column. Those below 1 are filled up
// from the highest value that has too much. That one may then have too little, so it takes several
// sweeps.
static void fill_columns(Column *columns, uint32_t count) {
  Column *giver = columns + count - 1;
  for (bool has_given = true; has_given;) {
    has_given = false;
    for (Column *taker = columns; taker < columns + count; taker++) {
      while (giver > columns && giver->threshold < 1) giver--;
      if (giver->threshold < 1 || taker->threshold >= 1 || taker->alias != taker->value) continue;
      taker->alias = giver->value;
      giver->threshold -= 1 - taker->threshold;
      has_given = true;
    }
  }
  for (uint32_t i = 0; i < count; i++) columns[i].threshold = (i + columns[i].threshold) / count;
}

// Every value has a column whose chance is not too small for a double.
PoissonTable *poisson_table(double lambda, size_t *bytes) {
  uint32_t first = 0, count = 0;
  if (lambda < NORMAL_MEAN) {
    while (chance_of(first, lambda) == 0) first++;
    while (chance_of(first + count, lambda) > 0) count++;
  }
  *bytes = sizeof(PoissonTable) + count * sizeof(Column);
  PoissonTable *table = alloc_zeroed(1, *bytes);
  *table = (PoissonTable){lambda, count};
  Column *columns = (Column *)(table + 1);
  for (uint32_t i = 0; i < count; i++)
    columns[i] = (Column){chance_of(first + i, lambda) * count, first + i, first + i};
  if (count) fill_columns(columns, count);
  return table;
}
