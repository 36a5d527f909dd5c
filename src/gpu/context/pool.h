// The accounts of a pool of stream-ordered memory. A pool only counts: no address is used again, so
// that a stale pointer can be told from a fresh one.
#pragma once
#include "device/cards.h"

// In bytes. A zeroed one is empty.
typedef struct {
  CardSet peers; // the other cards that may reach its memory
  uint64_t used, most_used, reserved, most_reserved;
  uint64_t release_threshold; // so much stays reserved after a free
} PoolAccount;

void pool_take(PoolAccount *pool, uint64_t bytes);
void pool_return(PoolAccount *pool, uint64_t bytes);
void pool_trim(PoolAccount *pool, uint64_t kept_bytes);
