// Which of the machine's files a sandbox sees.
#pragma once
#include "tool/sandbox/sandbox.h"

// Fills in `system`, and adds what is always hidden.
void view_find_system(Arena *arena, Sandbox *sandbox);
// Adds the options that make bubblewrap show the view, with `temporary` as /tmp and /dev/shm.
void view_add_mounts(Arena *arena, const Sandbox *sandbox, const char *temporary,
                     const char *folder, Strings *command);
// For SANDBOX_OTHER_USER: makes the view readable to that user, and the writable paths theirs.
void view_lend(Arena *arena, const Sandbox *sandbox);
// Clears the writable folders of whatever could mislead a reader outside.
void view_scrub(Arena *arena, const Sandbox *sandbox);
