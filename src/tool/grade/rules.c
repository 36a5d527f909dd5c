#include "tool/grade/rules.h"

#include <inttypes.h>

#include "base/file.h"
#include "tool/toolchain/card.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/digest.h"
#include "tool/toolchain/install.h"

// `skipped` names entries of the folder itself; it is NULL-terminated, or NULL.
static void digest_tree(Digest *digest, const char *path, const char *const *skipped) {
  Arena arena = {0};
  const char **names = folder_list(&arena, path, NULL);
  if (!names) digest_content(digest, path);
  for (; names && *names; names++) {
    bool is_skipped = **names == '.';
    for (const char *const *name = skipped; name && *name; name++)
      is_skipped |= !strcmp(*name, *names);
    if (is_skipped) continue;
    digest_string(digest, *names);
    digest_tree(digest, path_join(&arena, path, *names), NULL);
  }
  arena_free(&arena);
}

static const char *digest_of_lab(Arena *arena, const Rules *rules, const Lab *lab) {
  Digest digest = {0};
  digest_string(&digest, arena_format(arena, "%" PRIu64 " %s %g", rules->seed, gpu_name(rules->gpu),
                                      rules->timeout_seconds));
  if (rules->device) digest_string(&digest, rules->device->name);
  digest_content(&digest, pack_path(arena, lab->pack->folder, "pack.ini"));
  // Mending a lesson regrades nobody. A whole program's expected output may be its reference's.
  digest_tree(
      &digest, lab->folder,
      STRINGS("lesson.md", "hints.md", "wrong", lab->kind == LAB_FUNCTION ? "solutions" : NULL));
  for (size_t i = 0; i < lab->given.count; i++)
    digest_content(&digest, pack_path(arena, lab->folder, lab->given.items[i]));
  return digest_name(arena, digest);
}

static const char *digest_of_build(Arena *arena) {
  Digest digest = {0};
  digest_content(&digest, "/proc/self/exe");
  digest_content(&digest, install_path(arena, "lib/libwarplab.so"));
  digest_tree(&digest, install_path(arena, "share/warplab/include"), NULL);
  digest_tree(&digest, path_join(arena, pack_builtin_folder(arena), "harness"), NULL);
  return digest_name(arena, digest);
}

// The first line of its --version that has a dotted number.
static const char *version_of(Arena *arena, const char *compiler) {
  const char *line = compiler ? process_output(arena, STRINGS(compiler, "--version")) : NULL;
  for (size_t length; line && *line; line += length + (line[length] != '\0')) {
    length = strcspn(line, "\n");
    if (memchr(line, '.', length)) return arena_string(arena, line, length);
  }
  return "";
}

static const char *describe_compiler(Arena *arena, Gpu gpu) {
  Diag diag;
  Card *cards = NULL;
  const char *clang = version_of(arena, clang_find(arena, &diag));
  if (gpu != GPU_REAL || !card_find_all(arena, &cards, &diag)) return clang;
  return arena_format(arena, "%s%s%s, for %s", clang, *clang ? "; " : "",
                      version_of(arena, card_find_compiler(arena, cards->is_amd, &diag)),
                      cards->name);
}

void rules_settle(Arena *arena, Rules *rules) {
  rules->digests = ARENA_NEW(arena, const char *, rules->lab_count);
  for (size_t i = 0; i < rules->lab_count; i++)
    rules->digests[i] = digest_of_lab(arena, rules, rules->labs[i]);
  rules->compiler = describe_compiler(arena, rules->gpu);
  rules->build = digest_of_build(arena);
}

size_t rules_find_lab(const Rules *rules, const char *name) {
  for (size_t i = 0; i < rules->lab_count; i++)
    if (!strcmp(rules->labs[i]->name, name)) return i;
  return SIZE_MAX;
}

double rules_possible_points(const Rules *rules) {
  double points = 0;
  for (size_t i = 0; i < rules->lab_count; i++) points += rules->labs[i]->points;
  return points;
}

json_t *rules_versions(const Rules *rules) {
  return json_pack("{ss ss so}", "warplab", WARPLAB_VERSION, "build", rules->build, "compiler",
                   json_text(rules->compiler));
}
