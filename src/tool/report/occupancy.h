// Occupancy as users see it: as JSON, and as a worked calculation.
#pragma once
#include "base/text.h"
#include "channel/json.h"
#include "device/occupancy.h"

// {"blocks_per_sm", "warps_per_sm", "occupancy", "limiters"}
json_t *occupancy_json(const Occupancy *occupancy);
// The whole document of `warplab occupancy`.
json_t *occupancy_document(const SmLimits *sm, BlockNeeds needs);
// Appends every limit with its arithmetic, the result, and what would raise it.
void occupancy_explain(Text *out, const SmLimits *sm, BlockNeeds needs);
