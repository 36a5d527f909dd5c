// The members of a report's JSON that hold findings. The ordinary ones come first.
#pragma once

enum { FINDING_LISTS = 3 };
static const char *const finding_lists[FINDING_LISTS] = {"findings", "unsupported", "interrupted"};
