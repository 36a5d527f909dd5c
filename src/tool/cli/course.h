// What the course's commands share: finding the workspace, the lab and the file that are meant.
// Each function that returns a status has already said why, if it is not STATUS_OK.
#pragma once
#include "tool/cli/options.h"
#include "tool/course/attempt.h"
#include "tool/course/style.h"
#include "tool/course/workspace.h"

extern const Option option_dialect, option_pack, option_file;
extern const Option option_inputs_seed, option_lab_timeout; // of grading

typedef struct {
  const Workspace *workspace; // NULL outside one, and with --pack
  const Pack *pack;
  Dialect dialect; // --dialect, else the workspace's, else CUDA
} Course;

Dialect course_dialect(const CommandLine *line, Dialect otherwise);
// Also adds the labs that the workspace lacks.
int course_open(Arena *arena, const CommandLine *line, Course *course);
int course_need_workspace(const Course *course);
// With no name: the lab whose folder this is, else the current one.
int course_lab(Arena *arena, const Course *course, const char *name, const Lab **lab);
// course_open, then course_lab of the one operand.
int course_open_lab(Arena *arena, const CommandLine *line, Course *course, const Lab **lab);
// The labs that the operands name, or with none the one that course_lab picks.
int course_labs(Arena *arena, const CommandLine *line, const Course *course, const Lab ***labs,
                size_t *count);
// The labs of `list`, as "A,B", or with NULL all of the pack's. A NULL `folder` is the built-in
// one.
int course_named_labs(Arena *arena, const char *folder, const char *list, const Lab ***labs,
                      size_t *count);
// For --solution, --file, or else the learner's file; on the GPU and with the seed asked for.
int course_attempt(Arena *arena, const CommandLine *line, const Course *course, const Lab *lab,
                   Attempt *attempt);
// The learner's file, by a short path from the working folder.
const char *course_file(Arena *arena, const Course *course, const Lab *lab);
// Whether `run` was given a lab, or a lab's file from a workspace, and not a program's sources.
bool course_runs_lab(Arena *arena, const CommandLine *line);

// For the user to paste into a shell.
const char *course_quoted(Arena *arena, const char *path);
// Prints the text on standard output, and frees it.
void course_print(Text *text);
