// Tells the failures for which the machine is at fault, and not the source: a full disk, or a limit
// on memory or on the size of files.
#pragma once
#include "base/process.h"

// Follows the name of the compiler in a message about a shortage.
#define SHORTAGE_PHRASE " could not run: "

// Why a compiler failed, or NULL if no shortage did it. `folder` is where it wrote. A sandbox's own
// limits are no shortage, and what a compiler says inside one may be the submission's words.
const char *shortage_explain(Arena *arena, const char *messages, const ProcessResult *result,
                             const char *folder, bool is_contained);

// What must be free for a kind of work. A compiler or a program that fails gives its files back, so
// a disk that was full then shows some room.
typedef enum {
  ROOM_FOR_OUTPUTS = 1 << 20,
  ROOM_FOR_A_BUILD = 8 << 20,
  ROOM_FOR_THE_CACHE = 32 << 20, // two precompiled headers, and a build
} Room;

// Whether the folder's disk has that many bytes free, and the user's quota still allows a file.
bool shortage_has_room(const char *folder, Room room);
