// The words for a fault at a fetch from a texture, or at an access to a surface.
#pragma once
#include "gpu/observe/check/kernel/inspection.h"

// `region` is the fault's, or NULL. False, with nothing done, if the usual words will do.
bool textures_describe_fault(Inspection *inspection, const Fault *fault, const Region *region,
                             Finding *finding);
