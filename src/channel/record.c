#include "channel/record.h"

const char *const request_access_names[] = {"load", "store", "atomic"};
const char *const transfer_names[] = {"host to host", "host to device", "device to host",
                                      "device to device", "memset"};

OccupancyRecord occupancy_record(const Occupancy *occupancy) {
  OccupancyRecord record = {.blocks_per_sm = occupancy->blocks_per_sm,
                            .warps_per_sm = occupancy->warps_per_sm,
                            .fraction = occupancy->fraction};
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    record.limited_by[limit] = occupancy_limited_by(occupancy, limit);
  return record;
}

void transfers_add(Arena *arena, TransferList *list, Transfers more) {
  VEC_FOR_EACH (known, list) {
    if (known->kind != more.kind || known->is_pageable != more.is_pageable) continue;
    known->bytes += more.bytes;
    known->count += more.count;
    known->estimated_ms += more.estimated_ms;
    return;
  }
  LIST_PUSH(arena, list, more);
}
