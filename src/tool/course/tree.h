// Folders that a student's code may have touched. Only plain files and folders count: a link is
// never followed, since it could lead to a solution or to another's work.
#pragma once
#include "base/process.h"

// Appends the files under `folder`, relative to it and sorted, without those whose names begin
// with a dot. A folder that does not exist has none. It fails on an absurdly large tree.
bool tree_list(Arena *arena, const char *folder, Strings *names, Diag *diag);
// Those files, with their permissions and times.
bool tree_copy(Arena *arena, const char *from, const char *to, Diag *diag);
// The size of a plain file, or -1.
long long tree_file_size(const char *path);
// Whether a write failed with this errno for its name's sake: one that is too long, or that is both
// a file's and a folder's.
bool tree_refused_name(int error);
