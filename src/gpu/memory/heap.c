// A piece is never destroyed, since another worker may be in the middle of an access to it. After
// a quarantine, during which stale pointers are caught, it serves another request of its class.
#include "gpu/memory/heap.h"

#include "gpu/memory/marks.h"
#include "gpu/memory/space.h"

enum { SMALLEST_CLASS = 4, QUARANTINE_PIECES = 1024, QUARANTINE_BYTES = 4 << 20 };

static unsigned class_of(uint64_t size) {
  unsigned size_class = SMALLEST_CLASS;
  while (UINT64_C(1) << size_class < size) size_class++;
  return size_class;
}

uint64_t heap_piece_room(uint64_t size) { return UINT64_C(1) << class_of(size); }

static Region *reuse(KernelHeap *heap, unsigned size_class) {
  Quarantine *waiting = &heap->quarantines[size_class];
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

static Region *take_piece(AddressSpace *memory, uint64_t size, SourceLoc where) {
  unsigned size_class = class_of(size);
  Region *piece = reuse(&memory->heap, size_class);
  if (!piece) piece = memory_allocate(memory, REGION_HEAP, UINT64_C(1) << size_class, "malloc");
  if (!piece) return NULL;
  if (piece->marks) memset(piece->marks, MARK_UNTOUCHED, size);
  piece->written_prefix = piece->marks ? 0 : UINT64_C(1) << size_class;
  memory_resize(memory, piece, size);
  piece->id = ++memory->last_id;
  piece->allocated_at = where;
  piece->freed = false;
  return piece;
}

Region *heap_allocate(AddressSpace *memory, uint64_t size, uint64_t limit_bytes, SourceLoc where) {
  if (size > limit_bytes || size >> (HEAP_CLASSES - 1)) return NULL;
  KernelHeap *heap = &memory->heap;
  pthread_mutex_lock(&heap->lock);
  Region *piece = heap->live_bytes <= limit_bytes - size ? take_piece(memory, size, where) : NULL;
  if (piece) heap->live_bytes += size;
  pthread_mutex_unlock(&heap->lock);
  return piece;
}

bool heap_free(AddressSpace *memory, Region *piece, SourceLoc where) {
  KernelHeap *heap = &memory->heap;
  pthread_mutex_lock(&heap->lock);
  bool was_live = !piece->freed;
  if (was_live) {
    piece->freed_at = where;
    piece->freed = true;
    heap->live_bytes -= piece->size;
    VEC_PUSH(&heap->quarantines[class_of(piece->size)].pieces, piece);
    if (piece->id <= heap->last_old_id) VEC_PUSH(&heap->freed, piece);
  }
  pthread_mutex_unlock(&heap->lock);
  return was_live;
}

void heap_take_freed(AddressSpace *memory, void (*visit)(void *context, Region *piece),
                     void *context) {
  KernelHeap *heap = &memory->heap;
  VEC_FOR_EACH (piece, &heap->freed)
    if (visit && (*piece)->id <= heap->last_old_id) visit(context, *piece);
  heap->freed.count = 0;
  heap->last_old_id = memory->last_id;
}
