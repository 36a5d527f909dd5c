// What the ways of picking a lab's files share.
#pragma once
#include "tool/grade/pick.h"

void pick_explain_absence(Arena *arena, const Handin *handin, const char *wanted, Pick *pick);
void pick_explain_ambiguity(Arena *arena, const char *noun, const Strings *names, Pick *pick);
// Whether Canvas got `later` after `earlier`, under the same name but for a resubmission's suffix.
bool pick_was_uploaded_again(const HandinFile *later, const HandinFile *earlier);
// A file that cannot be read, or NULL, equals no other.
bool pick_same_content(const char *first, const char *second);

void pick_folder(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick);
// `pick` has the lab's file. Adds the student's own files that it includes, and leaves each name
// relative to the deepest folder that holds them all.
void pick_includes(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick);
