#include "tool/toolchain/tools.h"

#include "base/alloc.h"
#include "tool/toolchain/cache.h"
#include "tool/toolchain/card.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/install.h"

SandboxTools tools_for_sandbox(Arena *arena, bool has_card) {
  SandboxTools tools = {
      .prefix = install_prefix(arena), .cache = cache_usual_folder(arena), .has_card = has_card};
  Diag ignored;
  const char *compilers[] = {clang_find(arena, &ignored),
                             has_card ? card_find_compiler(arena, false, &ignored) : NULL,
                             has_card ? card_find_compiler(arena, true, &ignored) : NULL};
  for (size_t i = 0; i < COUNT_OF(compilers); i++)
    if (compilers[i]) strings_add(arena, &tools.compilers, compilers[i]);
  return tools;
}
