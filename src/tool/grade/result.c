#include "tool/grade/result.h"

#include <errno.h>

#include "base/file.h"
#include "tool/course/tree.h"
#include "tool/grade/feedback.h"
#include "tool/grade/points.h"
#include "tool/toolchain/digest.h"
#include "tool/toolchain/shortage.h"

json_t *result_without_verdict(const Lab *lab, const char *mistake, const char *reason) {
  Verdict verdict = {.lab = lab,
                     .status = mistake ? STATUS_FAILED : STATUS_UNSUPPORTED,
                     .reason = reason,
                     .mistake = mistake,
                     .is_graded = true};
  json_t *result = feedback_json(&verdict, NULL);
  return result;
}

const char *result_inputs(Arena *arena, const Rules *rules, size_t lab, const Pick *pick) {
  Digest digest = {0};
  for (; pick; pick = pick->rival) {
    digest_strings(&digest,
                   STRINGS(rules->digests[lab], pick->reason ? pick->reason : pick->own_name));
    digest_strings(&digest, pick->notes.items);
    digest_string(&digest, pick->doubt);
    VEC_FOR_EACH (file, &pick->files) {
      digest_string(&digest, file->name);
      digest_content(&digest, file->path);
    }
  }
  return digest_name(arena, digest);
}

// Returns NULL, or the result that a failure gives.
static json_t *stage(Arena *arena, const Lab *lab, const Pick *pick, const char *folder) {
  VEC_FOR_EACH (file, &pick->files) {
    const char *path = path_join(arena, folder, file->name);
    Diag diag;
    if (folder_make(path_folder(arena, path), &diag) && file_copy(file->path, path, &diag))
      continue;
    if (!tree_refused_name(errno)) return result_without_verdict(lab, NULL, diag.message);
    return result_without_verdict(
        lab, "unreadable-file",
        arena_format(arena, "no file can have this name (%s): %s", strerror(errno), file->name));
  }
  return NULL;
}

// The class page and the gradebook show only the reason, so it should say what is wrong.
static void quote_first_error(Arena *arena, Verdict *verdict) {
  const char *error = verdict->compiler ? strstr(verdict->compiler, "error: ") : NULL;
  if (!error || !verdict->reason || strcmp(verdict->mistake, "no-build") != 0) return;
  error += strlen("error: ");
  size_t length = strcspn(error, "\n");
  verdict->reason =
      arena_format(arena, "%s: %.*s", verdict->reason, length < 200 ? (int)length : 200, error);
}

static json_t *judge(Arena *arena, const Rules *rules, const Lab *lab, const Pick *pick,
                     const char *folder) {
  const char *first = lab->is_folder ? folder : path_join(arena, folder, pick->files.items[0].name);
  Attempt attempt = {
      .lab = lab,
      .dialect = dialect_of_file(arena, first),
      .file = first,
      .build = {.gpu = rules->gpu,
                .device = rules->device,
                .check = true,
                .sandbox = sandbox_with(arena, rules->sandbox, STRINGS(folder), NULL)},
      .seed = rules->seed,
      .timeout_seconds = rules->timeout_seconds,
      .is_graded = true,
      .is_for_student = true};
  Verdict verdict = verdict_reach(arena, &attempt);
  if (verdict.mistake) quote_first_error(arena, &verdict);
  if (pick->is_starter && verdict.status == STATUS_FAILED) {
    verdict.mistake = "unchanged";
    strings_add(arena, &verdict.notes, "this is the starter, unchanged");
  }
  strings_add_all(arena, &verdict.notes, pick->notes.items);
  // A compiler or a program that cannot write its output fails as if by its author's mistake.
  json_t *result = verdict.status != STATUS_OK && !shortage_has_room(folder, ROOM_FOR_A_BUILD)
                       ? result_without_verdict(lab, NULL, "the disk for temporary files is full")
                       : feedback_json(&verdict, folder);
  return result;
}

static json_t *reach_version(const Rules *rules, const Lab *lab, const Handin *handin,
                             const Pick *pick) {
  Arena arena = {0};
  const char *folder = path_join(&arena, handin->scratch, path_join(&arena, "work", lab->name));
  json_t *result = pick->reason ? result_without_verdict(lab, pick->mistake, pick->reason)
                                : stage(&arena, lab, pick, folder);
  if (!result) result = judge(&arena, rules, lab, pick, folder);
  folder_remove(folder);
  json_object_set_new(result, "file", json_text(pick->own_name));
  arena_free(&arena);
  return result;
}

json_t *result_reach(const Rules *rules, size_t lab, const Handin *handin, const Pick *pick) {
  Arena arena = {0};
  json_t *result = reach_version(rules, rules->labs[lab], handin, pick);
  for (const Pick *rival = pick->rival; rival && result_is_graded(result) && !result_passed(result);
       rival = rival->rival) {
    json_t *other = reach_version(rules, rules->labs[lab], handin, rival);
    bool is_taken = !result_is_graded(other) || result_passed(other) ||
                    json_number_at(other, "points") > json_number_at(result, "points");
    json_decref(is_taken ? result : other);
    if (is_taken) result = other;
  }
  json_object_update_new(result, json_pack("{si sb sI ss so}", "format", RESULT_FORMAT, "sandbox",
                                           rules->sandbox != NULL, "seed", (json_int_t)rules->seed,
                                           "inputs", result_inputs(&arena, rules, lab, pick),
                                           "versions", rules_versions(rules)));
  json_object_update_new(result,
                         json_pack("{sO ss so}", "earned", json_object_get(result, "points"),
                                   "rules", rules->digests[lab], "doubt", json_text(pick->doubt)));
  arena_free(&arena);
  return result;
}

// A result without `earned` has only its groups to tell.
double result_earned(const json_t *result) {
  if (json_object_get(result, "earned")) return json_number_at(result, "earned");
  double points = 0;
  size_t index = 0;
  const json_t *group = NULL;
  json_array_foreach(json_object_get(result, "groups"), index, group) points +=
      json_number_at(group, "points");
  return points;
}

bool result_was_edited(const json_t *result) {
  return json_is_number(json_object_get(result, "points")) &&
         (json_is_null(json_object_get(result, "earned")) ||
          points_round(result_earned(result)) != points_round(json_number_at(result, "points")));
}

bool result_outlasts(const json_t *result, const Pick *pick) {
  return pick->mistake && !strcmp(pick->mistake, "missing-file") && result_is_graded(result) &&
         json_string_at(result, "file");
}
