// A region's touches come in, more than can be kept apart, and fewer go out.
#pragma once
#include "gpu/observe/check/host/touch.h"

// Among the first `count`, those of one stream, mode and line become one, which counts as issued
// with the oldest. So a race is missed only after a wait for some of them, and none is made up. The
// others are left without a region.
void touches_merge(Touches *touches, size_t count);
// check-limit: not even that made room for this one.
void touch_report_forgotten(const Touch *touch);
