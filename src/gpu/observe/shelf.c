#include "gpu/observe/shelf.h"

void *shelf_put(Shelf *shelf, const Work *work, void *state) {
  VEC_PUSH(&shelf->waiting, (Shelved){work, state});
  return shelf->spares.count ? shelf->spares.items[--shelf->spares.count] : NULL;
}

void *shelf_take(Shelf *shelf, const Work *work, void *current) {
  VEC_FOR_EACH (each, &shelf->waiting) {
    if (each->work != work) continue;
    void *own = each->state;
    *each = shelf->waiting.items[--shelf->waiting.count];
    if (current) VEC_PUSH(&shelf->spares, current);
    return own;
  }
  return current;
}
