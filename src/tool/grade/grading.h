// A class comes in. Judging stores a result for each student and lab, and merging turns the stored
// results into the gradebook and the pages. Hold the folder's lock (store.h) during either.
#pragma once
#include "tool/grade/gradebook.h"
#include "tool/grade/zip.h"

typedef struct {
  const Class *class;
  const Rules *rules;
  BookSettings given; // what the book was opened with
  const Gradebook *book;
  const json_t *repeated; // warnings of a merge that nobody saw, or NULL
} Grading;

typedef struct {
  size_t index, count; // the students whose place in the class, from 0, is `index` modulo `count`
} Shard;

typedef struct {
  size_t students, results;
  size_t judged, reused; // by grading_judge
  size_t passed;         // by grading_merge
  size_t ungraded;
  bool has_import, has_feedback; // whether grading_merge wrote import.csv and feedback.zip
  Strings warnings;              // for the instructor, by grading_merge
} Tally;

// Judges whatever has no stored result for today's files, settings and versions, and shows its
// progress on standard error. False if it had to stop, after an interrupt or with a full disk.
bool grading_judge(const Grading *grading, Shard shard, size_t jobs, Tally *tally, Diag *diag);

// Judges nothing: a lab whose result is missing, or is for other files or settings, has no grade.
// The results may come from other machines.
bool grading_merge(Arena *arena, const Grading *grading, Tally *tally, Diag *diag);

// The result of the rules' lab number `lab`, for the one student whose files `folder` holds.
// Nothing is stored.
json_t *grading_judge_folder(const Rules *rules, size_t lab, const char *folder);
