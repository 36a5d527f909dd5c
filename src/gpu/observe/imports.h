// The functions that the program's own code imports, and a way to put others in their place.
#pragma once
#include <stdbool.h>

typedef void (*AnyFunction)(void);

// Returns the function to call instead of the one named, or NULL to leave it.
typedef AnyFunction (*ImportVisitor)(const char *name, void *context);

bool is_system_library(const char *path);
// Whether the address lies in the executable, or in a library that is not the system's or warplab.
bool is_programs_own(const void *address);

// Visits the imports of the executable and of its libraries; of the system's only
// if asked to. warplab itself keeps the real functions. Returns whether it changed any.
bool imports_visit(ImportVisitor visit, void *context, bool in_system_libraries);
