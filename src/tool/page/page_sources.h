// A page's data comes in, and gains the text of the files that it names.
#pragma once
#include "channel/json.h"

// Sets "sources" to the `named` files and every other "file" in `data`, in at most about `budget`
// bytes: whole where that fits, or else the lines around those named. Each location of a finding,
// and each sampled request, gains the "span" to underline.
void page_add_sources(json_t *data, const char *const *named, size_t budget);
