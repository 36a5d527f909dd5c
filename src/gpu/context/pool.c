#include "gpu/context/pool.h"

#include "base/alloc.h"

enum { RESERVATION_BYTES = 32 << 20 };

static void raise_to(uint64_t *value, uint64_t least) {
  if (*value < least) *value = least;
}

void pool_take(PoolAccount *pool, uint64_t bytes) {
  pool->used += bytes;
  raise_to(&pool->most_used, pool->used);
  raise_to(&pool->reserved, align_up(pool->used, RESERVATION_BYTES));
  raise_to(&pool->most_reserved, pool->reserved);
}

void pool_trim(PoolAccount *pool, uint64_t kept_bytes) {
  raise_to(&kept_bytes, pool->used);
  if (kept_bytes < pool->reserved) pool->reserved = align_up(kept_bytes, RESERVATION_BYTES);
}

void pool_return(PoolAccount *pool, uint64_t bytes) {
  pool->used -= bytes < pool->used ? bytes : pool->used; // it may have been destroyed and made anew
  pool_trim(pool, pool->release_threshold);
}
