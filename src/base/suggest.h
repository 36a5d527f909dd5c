// Finds the name that a user probably meant.
#pragma once

// The one of the NULL-terminated `names` that is a slip or two from `typed`, or that begins with
// it. NULL if none is close.
const char *suggest_name(const char *typed, const char *const *names);
