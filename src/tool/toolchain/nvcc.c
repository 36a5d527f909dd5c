#include "tool/toolchain/nvcc.h"

#include "base/pattern.h"
#include "base/text.h"
#include "tool/toolchain/build.h"
#include "tool/toolchain/install.h"

void nvcc_add_language(Arena *arena, Strings *command, bool is_c) {
  STRINGS_ADD(arena, command, "-I", install_path(arena, "share/warplab/hip-over-cuda"), "-x",
              is_c ? "c" : "cu");
  if (!is_c) STRINGS_ADD(arena, command, "-lineinfo", "--extended-lambda");
}

void nvcc_add_flag(Arena *arena, Strings *command, const char *flag) {
  flag = text_replace(arena, flag, ",", "\\,"); // it splits a value at its commas
  size_t name = strlen("-isystem");
  if (!strcmp(flag, RELAXED_CONSTEXPR_FLAG))
    strings_add(arena, command, "--expt-relaxed-constexpr");
  else if (pattern_matches("-std=*++*", flag))
    strings_add(arena, command, text_replace(arena, flag, "=gnu++", "=c++"));
  else if (pattern_matches("-W* -std=*", flag))
    STRINGS_ADD(arena, command, "-Xcompiler", flag);
  else if (pattern_matches("-isystem* -include*", flag))
    STRINGS_ADD(arena, command, arena_string(arena, flag, name), flag + name);
  else
    strings_add(arena, command, flag);
}
