// ROCTx's marks and ranges. They do nothing. Valid C.
#pragma once
#include "nvtx3/nvToolsExt.h"

typedef uint64_t roctx_range_id_t;

WARPLAB_NOTHING_1(void, roctxMarkA, const char *) {}
WARPLAB_NOTHING_1(int, roctxRangePushA, const char *) { return 0; }
static __inline__ int roctxRangePop(void) { return 0; }
WARPLAB_NOTHING_1(roctx_range_id_t, roctxRangeStartA, const char *) { return 0; }
WARPLAB_NOTHING_1(void, roctxRangeStop, roctx_range_id_t) {}

#define roctxMark roctxMarkA
#define roctxRangePush roctxRangePushA
#define roctxRangeStart roctxRangeStartA
