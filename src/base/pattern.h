// Tests a word against a short list that is written as one string.
#pragma once
#include <stdbool.h>

// `patterns` are the shell's, with spaces between them, as in "*.cu *.hip".
bool pattern_matches(const char *patterns, const char *word);
bool pattern_matches_any_case(const char *patterns, const char *word);
