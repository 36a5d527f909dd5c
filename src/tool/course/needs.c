#include "tool/course/needs.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tool/course/pack.h"

static char *after_prefix(char *text, const char *prefix) {
  return text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

// needs = ("sm_" number | "a card") " " purpose
static bool read_capability(char *text, Needs *needs) {
  const char *card = after_prefix(text + strspn(text, " "), "a card ");
  if (card) return *(needs->card_purpose = card);
  char *number = after_prefix(text + strspn(text, " "), "sm_"), *end = NULL;
  if (!number || !isdigit((unsigned char)*number)) return false;
  needs->capability = strtoull(number, &end, 10);
  needs->purpose = end + strspn(end, " ");
  return needs->capability > 0 && *end == ' ' && *needs->purpose;
}

// link = ("-l" name | "-L" folder)*
static bool read_link_flags(Arena *arena, char *text, Needs *needs) {
  for (char *flag; (flag = strsep(&text, " "));) {
    if (!*flag) continue;
    if (strlen(flag) < 3 || !(after_prefix(flag, "-l") || after_prefix(flag, "-L"))) return false;
    strings_add(arena, &needs->link_flags, flag);
  }
  return true;
}

bool needs_read(Arena *arena, const char *path, Needs *needs, Diag *diag) {
  *needs = (Needs){0};
  const char *whole = pack_read_text(arena, path, diag);
  if (!whole) return false;
  char *text = arena_string(arena, whole, strlen(whole));
  for (int number = 1; text; number++) {
    char *line = strsep(&text, "\n");
    char *gpu = after_prefix(line, "// NEEDS:"), *flags = after_prefix(line, "// LINK:");
    if (gpu && !read_capability(gpu, needs))
      return diag_error(diag, "%s:%d: expected the form `// NEEDS: sm_80 for its tensor cores`",
                        path, number);
    if (flags && !read_link_flags(arena, flags, needs))
      return diag_error(diag, "%s:%d: expected the form `// LINK: -lcublas`", path, number);
  }
  return true;
}

const char *needs_unmet(Arena *arena, const Needs *needs, const Card *card) {
  if (!needs->capability) return NULL;
  if (!card->is_amd && 10 * card->major + card->minor >= needs->capability) return NULL;
  return arena_format(
      arena, "it needs an NVIDIA GPU of compute capability %" PRIu64 ".%" PRIu64 " or later %s",
      needs->capability / 10, needs->capability % 10, needs->purpose);
}
