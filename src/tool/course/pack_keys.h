// pack.ini and lab.ini come in, and the settings of a pack and of a lab go out. A failure has the
// file, line and cause in its message.
#pragma once
#include "tool/course/pack.h"

bool pack_keys_read_pack(Arena *arena, Pack *pack, const char *path, Diag *diag);
bool pack_keys_read_lab(Arena *arena, Lab *lab, const char *path, Diag *diag);
