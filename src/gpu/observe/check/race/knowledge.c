#include "gpu/observe/check/race/knowledge.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/map.h"
#include "base/vec.h"

enum { MAX_NODES = 1 << 23 };

// A node is younger than those that it points to.
struct Knowledge {
  Knowledge *parts[2];
  uint32_t age;     // its number, in order of creation
  uint32_t visited; // by the search with this number
  struct Released *released;
};

typedef struct Released {
  Release release;
  const Knowledge *found_from; // the knowledge in which it was last found
} Released;

typedef VEC(Knowledge *) Nodes;

// What one block has released. The times bound what any of it covers, which spares a search: at a
// cuda::barrier a thousand threads release one by one, and are asked about what they did next.
typedef struct {
  Nodes nodes; // in order of time
  Time block_before, warp_before[MAX_BLOCK_WARPS];
} Releases;

struct History {
  pthread_mutex_t lock;
  Arena arena;
  _Atomic uint32_t node_count;
  Map signals;  // to Knowledge
  Map releases; // from a block to its Releases
  VEC(Releases *) release_lists;
  // The search goes from young to old, and is kept for the next question about the same knowledge.
  const Knowledge *root;
  uint32_t search;
  Nodes frontier; // a heap, youngest first
};

History *history_create(void) {
  History *history = alloc_zeroed(1, sizeof *history);
  pthread_mutex_init(&history->lock, NULL);
  return history;
}

void history_destroy(History *history) {
  VEC_FOR_EACH (list, &history->release_lists) VEC_FREE(&(*list)->nodes);
  VEC_FREE(&history->release_lists);
  VEC_FREE(&history->frontier);
  map_free(&history->signals);
  map_free(&history->releases);
  arena_free(&history->arena);
  free(history);
}

bool history_is_full(const History *history) { return history->node_count >= MAX_NODES; }

static Knowledge *add_node(History *history, const Knowledge *a, const Knowledge *b) {
  Knowledge *node = ARENA_NEW(&history->arena, Knowledge, 1);
  *node = (Knowledge){.parts = {(Knowledge *)a, (Knowledge *)b}, .age = history->node_count++};
  return node;
}

static void list_release(Releases *list, Knowledge *node) {
  const Release *release = &node->released->release;
  size_t place = VEC_PUSH(&list->nodes, node);
  Knowledge **items = list->nodes.items;
  for (; place && items[place - 1]->released->release.time > release->time; place--)
    items[place] = items[place - 1];
  items[place] = node;
  if (release->block_before > list->block_before) list->block_before = release->block_before;
  if (release->time > list->warp_before[release->warp])
    list->warp_before[release->warp] = release->time;
}

const Knowledge *history_release(History *history, const Release *release, const Knowledge *known) {
  if (history_is_full(history)) return known;
  pthread_mutex_lock(&history->lock);
  Knowledge *node = add_node(history, known, NULL);
  node->released = arena_copy(&history->arena, &(Released){*release, NULL}, sizeof(Released));
  if (release->lane_before)
    node->released->release.lane_before =
        arena_copy(&history->arena, release->lane_before, WARP_SIZE * sizeof(Time));
  Releases **list =
      (Releases **)map_slot(&history->releases, &release->block, sizeof release->block);
  if (!*list) VEC_PUSH(&history->release_lists, *list = ARENA_NEW(&history->arena, Releases, 1));
  list_release(*list, node);
  pthread_mutex_unlock(&history->lock);
  return node;
}

const Knowledge *history_restrict(History *history, const Knowledge *release, LaneMask lanes) {
  if (!release || !release->released || !(release->released->release.lanes & ~lanes))
    return release;
  Release part = release->released->release;
  part.lanes &= lanes;
  return history_release(history, &part, release->parts[0]);
}

static bool plainly_includes(const Knowledge *a, const Knowledge *b) {
  return !b || a == b || (a && (a->parts[0] == b || a->parts[1] == b));
}

static const Knowledge *join(History *history, const Knowledge *a, const Knowledge *b) {
  if (plainly_includes(a, b) || history_is_full(history)) return a;
  return plainly_includes(b, a) ? b : add_node(history, a, b);
}

const Knowledge *history_join(History *history, const Knowledge *a, const Knowledge *b) {
  if (plainly_includes(a, b)) return a;
  if (plainly_includes(b, a)) return b;
  pthread_mutex_lock(&history->lock);
  const Knowledge *both = join(history, a, b);
  pthread_mutex_unlock(&history->lock);
  return both;
}

void history_send(History *history, Signal signal, const Knowledge *released) {
  pthread_mutex_lock(&history->lock);
  void **carried = map_slot(&history->signals, &signal, sizeof signal);
  *carried = (void *)join(history, *carried, released);
  pthread_mutex_unlock(&history->lock);
}

const Knowledge *history_receive(History *history, Signal signal) {
  pthread_mutex_lock(&history->lock);
  const Knowledge *carried = map_get(&history->signals, &signal, sizeof signal);
  pthread_mutex_unlock(&history->lock);
  return carried;
}

static void reach(History *history, Knowledge *node) {
  if (!node || node->visited == history->search) return;
  node->visited = history->search;
  size_t i = VEC_PUSH(&history->frontier, node);
  Knowledge **heap = history->frontier.items;
  for (; i > 0 && heap[(i - 1) / 2]->age < node->age; i = (i - 1) / 2) heap[i] = heap[(i - 1) / 2];
  heap[i] = node;
}

static Knowledge *take_youngest(Nodes *frontier) {
  Knowledge **heap = frontier->items, *youngest = heap[0], *last = heap[--frontier->count];
  size_t i = 0;
  for (size_t child; (child = 2 * i + 1) < frontier->count; i = child) {
    if (child + 1 < frontier->count && heap[child + 1]->age > heap[child]->age) child++;
    if (heap[child]->age < last->age) break;
    heap[i] = heap[child];
  }
  heap[i] = last;
  return youngest;
}

static size_t first_after(const Nodes *releases, Time time) {
  size_t low = 0, high = releases->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (releases->items[middle]->released->release.time <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool covers(const Knowledge *node, Moment moment) {
  return node->released && release_covers(&node->released->release, moment);
}

static Released *search(History *history, const Nodes *releases, Moment moment) {
  size_t first = first_after(releases, moment.time);
  while (first < releases->count && !covers(releases->items[first], moment)) first++;
  if (first == releases->count) return NULL;
  for (size_t i = releases->count; i-- > first;)
    if (releases->items[i]->visited == history->search && covers(releases->items[i], moment))
      return releases->items[i]->released;
  // Under a lock that thousands take in turn, the last holder's knowledge is a short cut.
  const Knowledge *oldest = releases->items[first], *short_cut = oldest->released->found_from;
  while (!short_cut || short_cut->visited != history->search) {
    if (!history->frontier.count || history->frontier.items[0]->age < oldest->age) return NULL;
    const Knowledge *node = take_youngest(&history->frontier);
    reach(history, node->parts[0]);
    reach(history, node->parts[1]);
    if (covers(node, moment)) return node->released;
  }
  return oldest->released;
}

// The releases of the moment's block, or NULL if none can cover any lane of its warp then.
static const Nodes *candidates(History *history, Moment moment) {
  const Releases *list = map_get(&history->releases, &moment.block, sizeof moment.block);
  if (!list) return NULL;
  bool may_cover = moment.time < list->block_before || moment.time < list->warp_before[moment.warp];
  return may_cover ? &list->nodes : NULL;
}

bool history_may_cover(History *history, Moment moment) {
  pthread_mutex_lock(&history->lock);
  bool may_cover = candidates(history, moment) != NULL;
  pthread_mutex_unlock(&history->lock);
  return may_cover;
}

const Release *history_find(History *history, const Knowledge *known, Moment moment) {
  if (!known) return NULL;
  pthread_mutex_lock(&history->lock);
  const Nodes *releases = candidates(history, moment);
  if (releases && history->root != known) {
    history->root = known;
    history->search++;
    history->frontier.count = 0;
    reach(history, (Knowledge *)known);
  }
  Released *found = releases ? search(history, releases, moment) : NULL;
  if (found) found->found_from = known;
  pthread_mutex_unlock(&history->lock);
  return found ? &found->release : NULL;
}
