// A learner's folder: their files, and in .warplab/ their progress.
//
// Each fact of progress is a small file of its own that is replaced in one step, and no path to the
// workspace is stored. So it needs no lock, and survives a kill, two commands at once and a move.
#pragma once
#include "tool/course/translate.h"

enum { WORKSPACE_FORMAT = 1 };
#define WORKSPACE_SETTINGS ".warplab/workspace.json"

typedef struct {
  const char *root; // absolute
  Dialect dialect;
  const Pack *pack;
  const Device *device; // NULL for the pack's
} Workspace;

// The workspace that holds the working folder, or NULL.
const char *workspace_find(Arena *arena);
// `folder` must be new or empty. `pack_folder` is NULL for the built-in course, and `device` for
// the pack's. NULL on failure.
const Workspace *workspace_create(Arena *arena, const char *folder, Dialect dialect,
                                  const Device *device, const char *pack_folder, Diag *diag);
// NULL on failure.
const Workspace *workspace_open(Arena *arena, const char *root, Diag *diag);
// Adds the labs that have no folder yet, and names them in `added`. It changes no lab that has one.
bool workspace_update(Arena *arena, const Workspace *workspace, Strings *added, Diag *diag);

// The learner's file or folder, relative to the root.
const char *workspace_file(Arena *arena, const Workspace *workspace, const Lab *lab);
// Puts back the lab's files as they came, after copying those that differ to paths that it adds to
// `backups`, relative to the root.
bool workspace_reset(Arena *arena, const Workspace *workspace, const Lab *lab, Strings *backups,
                     Diag *diag);
