// Occupancy as users see it: as JSON, and as a worked calculation.
#pragma once
#include "base/text.h"
#include "channel/json.h"
#include "device/occupancy.h"

// The whole document of `warplab occupancy`.
json_t *occupancy_document(const SmLimits *sm, BlockNeeds needs);
// Appends every limit with its arithmetic, the result, and what would raise it.
void occupancy_explain(Text *out, const SmLimits *sm, BlockNeeds needs);
