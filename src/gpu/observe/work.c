#include "gpu/observe/work.h"

TransferKind copy_direction(const WorkRange *to, const WorkRange *from) {
  if (range_is_on_host(from))
    return range_is_on_host(to) ? TRANSFER_HOST_TO_HOST : TRANSFER_HOST_TO_DEVICE;
  return range_is_on_host(to) ? TRANSFER_DEVICE_TO_HOST : TRANSFER_DEVICE_TO_DEVICE;
}

TransferKind work_transfer_kind(const Work *work) {
  return work->kind == WORK_FILL ? TRANSFER_FILL
                                 : copy_direction(work->writes.items, work->reads.items);
}

static bool are_pinned(const WorkRanges *ranges) {
  VEC_FOR_EACH (range, ranges)
    if (!range->region) return false;
  return true;
}

bool work_is_pinned(const Work *work) {
  return are_pinned(&work->reads) && are_pinned(&work->writes);
}

uint64_t work_bytes(const Work *work) {
  const WorkRanges *ranges = work->writes.count ? &work->writes : &work->reads;
  uint64_t bytes = 0;
  VEC_FOR_EACH (range, ranges) bytes += extent_bytes(range->extent);
  return bytes;
}
