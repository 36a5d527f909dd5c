// Files, folders and paths. A call that fails leaves errno set, and fills `diag` (which may be
// NULL) with the path and the system's reason.
#pragma once
#include "base/arena.h"
#include "base/diag.h"

// NUL-terminated. `length` may be NULL. Returns NULL on failure.
char *file_read(Arena *arena, const char *path, size_t *length, Diag *diag);
// Readers see the old content or the new, even after a kill. A link is written through, and what
// is not a regular file (/dev/stderr, a pipe) is written in place.
bool file_write(const char *path, const void *data, size_t length, Diag *diag);
bool file_copy(const char *from, const char *to, Diag *diag);
bool file_exists(const char *path);
bool file_is_folder(const char *path);

// Makes the folder and any missing parents.
bool folder_make(const char *path, Diag *diag);
// A new private folder under `parent`, or under TMPDIR when that is NULL. NULL on failure. It
// lasts until folder_remove, or until this process has ended and its parent is swept.
char *folder_make_temporary(Arena *arena, const char *parent, const char *prefix, Diag *diag);
// Removes the temporary folders that this user's dead processes on this machine left there.
void folder_sweep_temporary(const char *parent);
// Removes a file or a whole tree, following no link. A path that is already gone is a success.
bool folder_remove(const char *path);
// The names in a folder, sorted, without "." and "..". NULL-terminated; NULL on failure.
const char **folder_list(Arena *arena, const char *path, Diag *diag);

char *path_join(Arena *arena, const char *folder, const char *name);
// "a/b.cu" gives "a", and "b.cu" gives ".".
char *path_folder(Arena *arena, const char *path);
// "a/b.cu" gives "b.cu".
const char *path_name(const char *path);
// "a/b.cu" gives ".cu", and "a.d/b" gives "".
const char *path_extension(const char *path);
// Prefixes the current folder to a relative path. Follows no link.
char *path_absolute(Arena *arena, const char *path);
// Absolute, with every link followed. NULL if the path does not exist.
char *path_resolve(Arena *arena, const char *path);
// Whether `path` is `folder` or lies under it, by their text alone.
bool path_is_inside(const char *path, const char *folder);
