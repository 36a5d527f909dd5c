// A piece is never destroyed, since another worker may be in the middle of an access to it. After
// a quarantine, during which stale pointers are caught, it serves another request of its class.
#include "gpu/memory/heap.h"

#include <pthread.h>

#include "base/vec.h"
#include "gpu/memory/marks.h"

enum { SMALLEST_CLASS = 4, CLASSES = 48, QUARANTINE_PIECES = 1024, QUARANTINE_BYTES = 4 << 20 };

typedef struct {
  VEC(Region *) pieces;
  size_t oldest;
} Quarantine;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Quarantine quarantines[CLASSES];
static uint64_t live_bytes;

static unsigned class_of(uint64_t size) {
  unsigned size_class = SMALLEST_CLASS;
  while (UINT64_C(1) << size_class < size) size_class++;
  return size_class;
}

static Region *reuse(unsigned size_class) {
  Quarantine *waiting = &quarantines[size_class];
  size_t count = waiting->pieces.count - waiting->oldest;
  if (count < QUARANTINE_PIECES && (uint64_t)count << size_class < QUARANTINE_BYTES) return NULL;
  Region *piece = waiting->pieces.items[waiting->oldest++];
  if (waiting->oldest >= count) {
    memmove(waiting->pieces.items, waiting->pieces.items + waiting->oldest,
            (count - 1) * sizeof(Region *));
    waiting->pieces.count = count - 1;
    waiting->oldest = 0;
  }
  return piece;
}

static Region *take_piece(uint64_t size, SourceLoc where) {
  unsigned size_class = class_of(size);
  Region *piece = reuse(size_class);
  if (!piece) piece = memory_allocate(REGION_HEAP, UINT64_C(1) << size_class, "malloc");
  if (!piece) return NULL;
  if (piece->marks) memset(piece->marks, MARK_UNTOUCHED, size);
  piece->written_prefix = piece->marks ? 0 : UINT64_C(1) << size_class;
  memory_resize(piece, size);
  piece->id = memory_new_id();
  piece->allocated_at = where;
  piece->freed = false;
  return piece;
}

Region *heap_allocate(uint64_t size, uint64_t limit_bytes, SourceLoc where) {
  if (size > limit_bytes || size >> (CLASSES - 1)) return NULL;
  pthread_mutex_lock(&lock);
  Region *piece = live_bytes <= limit_bytes - size ? take_piece(size, where) : NULL;
  if (piece) live_bytes += size;
  pthread_mutex_unlock(&lock);
  return piece;
}

bool heap_free(Region *piece, SourceLoc where) {
  pthread_mutex_lock(&lock);
  bool was_live = !piece->freed;
  if (was_live) {
    piece->freed_at = where;
    piece->freed = true;
    live_bytes -= piece->size;
    VEC_PUSH(&quarantines[class_of(piece->size)].pieces, piece);
  }
  pthread_mutex_unlock(&lock);
  return was_live;
}
