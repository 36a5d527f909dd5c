// Compilers' messages, tidied for the user.
#pragma once
#include "base/arena.h"
#include "base/text.h"

// Appends the diagnostics of clang's two passes over one file, each once and in source order.
void messages_merge(Text *out, const char *device_pass, const char *host_pass);
// A copy without the terminal's colour codes.
char *messages_plain(Arena *arena, const char *messages);
