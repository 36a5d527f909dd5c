// The rules for textures and surfaces, which MEMORY_RULES lists.
#pragma once
#include "gpu/ir/lower/lower.h"

void lower_fetch(Lowering *l);
void lower_texture_query(Lowering *l);
void lower_surface_access(Lowering *l);
