#include "gpu/observe/check/host/vector_clock.h"

#include <string.h>

enum { DIGIT_BITS = 3, WAYS = 1 << DIGIT_BITS };

// NULL stands for one that is all zeros. Only a node with one owner is changed.
typedef struct ClockNode {
  size_t owners;
  union {
    uint64_t ticks[WAYS]; // at height 0
    struct ClockNode *children[WAYS];
  };
} ClockNode;

static ClockNode *share(ClockNode *node) {
  if (node) node->owners++;
  return node;
}

static void drop(ClockNode *node, unsigned height) {
  if (!node || --node->owners) return;
  for (unsigned i = 0; height && i < WAYS; i++) drop(node->children[i], height - 1);
  free(node);
}

// Makes `*place` a node that may be changed.
static ClockNode *own(ClockNode **place, unsigned height) {
  ClockNode *shared = *place;
  if (shared && shared->owners == 1) return shared;
  ClockNode *copy = alloc_zeroed(1, sizeof *copy);
  if (shared) *copy = *shared;
  copy->owners = 1;
  for (unsigned i = 0; height && i < WAYS; i++) share(copy->children[i]);
  drop(shared, height);
  return *place = copy;
}

static unsigned digit(StreamId stream, unsigned height) {
  return (uint64_t)stream >> height * DIGIT_BITS & (WAYS - 1);
}

static bool has_room(VectorClock clock, StreamId stream) {
  return !((uint64_t)stream >> (clock.height + 1) * DIGIT_BITS);
}

static void heighten(VectorClock *clock) {
  ClockNode *old = clock->root;
  clock->root = NULL;
  clock->height++;
  if (old) own(&clock->root, clock->height)->children[0] = old;
}

uint64_t vector_clock_get(VectorClock clock, StreamId stream) {
  const ClockNode *node = has_room(clock, stream) ? clock.root : NULL;
  for (unsigned height = clock.height; node && height; height--)
    node = node->children[digit(stream, height)];
  return node ? node->ticks[digit(stream, 0)] : 0;
}

void vector_clock_set(VectorClock *clock, Epoch to) {
  while (!has_room(*clock, to.stream)) heighten(clock);
  ClockNode **place = &clock->root;
  for (unsigned height = clock->height; height; height--)
    place = &own(place, height)->children[digit(to.stream, height)];
  own(place, 0)->ticks[digit(to.stream, 0)] = to.tick;
}

void vector_clock_raise(VectorClock *clock, Epoch to) {
  if (vector_clock_get(*clock, to.stream) < to.tick) vector_clock_set(clock, to);
}

// Returns a new reference, to `b` or else `a` if that will do, so that equal parts become shared.
static ClockNode *joined(ClockNode *a, ClockNode *b, unsigned height) {
  if (!a || !b || a == b) return share(b ? b : a);
  ClockNode both = {.owners = 1};
  for (unsigned i = 0; i < WAYS; i++)
    if (height)
      both.children[i] = joined(a->children[i], b->children[i], height - 1);
    else
      both.ticks[i] = a->ticks[i] > b->ticks[i] ? a->ticks[i] : b->ticks[i];
  ClockNode *same = !memcmp(both.ticks, b->ticks, sizeof both.ticks)   ? b
                    : !memcmp(both.ticks, a->ticks, sizeof both.ticks) ? a
                                                                       : NULL;
  if (!same) return memcpy(alloc_zeroed(1, sizeof both), &both, sizeof both);
  for (unsigned i = 0; height && i < WAYS; i++) drop(both.children[i], height - 1);
  return share(same);
}

// Returns the clock with a new reference, at no less than that height.
static VectorClock shared_at(VectorClock clock, unsigned height) {
  share(clock.root);
  while (clock.height < height) heighten(&clock);
  return clock;
}

void vector_clock_join(VectorClock *into, VectorClock other) {
  other = shared_at(other, into->height);
  while (into->height < other.height) heighten(into);
  ClockNode *old = into->root;
  into->root = joined(old, other.root, other.height);
  drop(old, other.height);
  vector_clock_free(&other);
}

static bool includes(const ClockNode *a, const ClockNode *b, unsigned height) {
  for (unsigned i = 0; b && a != b && i < WAYS; i++)
    if (height ? !includes(a ? a->children[i] : NULL, b->children[i], height - 1)
               : (a ? a->ticks[i] : 0) < b->ticks[i])
      return false;
  return true;
}

bool vector_clock_includes(VectorClock clock, VectorClock other) {
  clock = shared_at(clock, other.height);
  other = shared_at(other, clock.height);
  bool holds = includes(clock.root, other.root, clock.height);
  vector_clock_free(&clock);
  vector_clock_free(&other);
  return holds;
}

void vector_clock_free(VectorClock *clock) {
  drop(clock->root, clock->height);
  *clock = (VectorClock){0};
}
