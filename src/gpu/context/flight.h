// A prepared launch comes in, and runs as work in a stream, with all that it launches in turn.
#pragma once
#include "gpu/context/family.h"

void launch_submit(Stream *stream, const Launch *launch, const LaunchApi *api);
