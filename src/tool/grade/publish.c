#include "tool/grade/publish.h"

#include "base/file.h"
#include "tool/grade/store.h"

static const char *const names[OUTPUTS] = {
    [OUTPUT_SHEET] = "grades.csv",     [OUTPUT_LEDGER] = LEDGER_FILE,
    [OUTPUT_IMPORT] = "import.csv",    [OUTPUT_FEEDBACK] = "feedback.zip",
    [OUTPUT_JSON] = "grades.json",     [OUTPUT_JUNIT] = "junit.xml",
    [OUTPUT_CLASS_PAGE] = "index.html"};

// Those that may hold the instructor's own work.
static const Output watched[] = {OUTPUT_SHEET, OUTPUT_IMPORT, OUTPUT_FEEDBACK};

Draft *publish_open(Arena *arena, Publication *publication, const char *out, Output output) {
  publication->drafts[output] = draft_open(
      arena, output == OUTPUT_LEDGER ? store_kept_path(arena, out, "") : out, names[output]);
  return &publication->drafts[output];
}

bool publish_spare(Arena *arena, const Gradebook *book, Strings *warnings, Diag *diag) {
  for (size_t i = 0; i < COUNT_OF(watched); i++) {
    const char *name = names[watched[i]], *copy = NULL;
    if (!ledger_file_has_changed(arena, &book->ledger, book->out, name)) continue;
    for (size_t number = 1; !copy || file_exists(copy); number++)
      copy = path_join(arena, book->out, arena_format(arena, "earlier/%zu-%s", number, name));
    if (!folder_make(path_folder(arena, copy), diag) ||
        !file_copy(path_join(arena, book->out, name), copy, diag))
      return false;
    strings_add(arena, warnings,
                arena_format(arena, "%s as it was before this grading is in earlier/%s", name,
                             path_name(copy)));
  }
  return true;
}

static bool close_all(Arena *arena, Publication *publication, const char *out, Diag *diag) {
  for (Draft *draft = publication->drafts; draft < publication->drafts + OUTPUTS; draft++)
    if (draft->path && !draft_close(draft, diag)) return false;
  for (size_t i = 0; i < COUNT_OF(watched); i++) {
    const Draft *draft = &publication->drafts[watched[i]];
    if (draft->path)
      json_object_set_new(json_object_get(publication->ledger, "files"), names[watched[i]],
                          json_string(ledger_digest(arena, draft->temporary)));
  }
  Text text = {0};
  text.bytes = json_dumps(publication->ledger, JSON_INDENT(1));
  text.length = strlen(text.bytes);
  Draft *ledger = publish_open(arena, publication, out, OUTPUT_LEDGER);
  draft_write(ledger, &text);
  return draft_close(ledger, diag);
}

// The drafts of a merge that was killed, and pages that are of no row and of no stored result.
static void sweep(Arena *arena, const Publication *publication, const Gradebook *book) {
  const char *pages = path_join(arena, book->out, "students");
  for (const char **name = folder_list(arena, pages, NULL); name && *name; name++) {
    const char *extension = path_extension(*name),
               *key = arena_string(arena, *name, strlen(*name) - strlen(extension));
    if (!strcmp(extension, ".html") && !map_get_name(&publication->pages, *name) &&
        !file_exists(store_results_path(arena, book->out, key)))
      remove(path_join(arena, pages, *name));
  }
  for (const char *const *folder = STRINGS(book->out, store_kept_path(arena, book->out, ""));
       *folder; folder++)
    for (const char **name = folder_list(arena, *folder, NULL); name && *name; name++)
      if (text_starts_with(*name, ".draft-")) remove(path_join(arena, *folder, *name));
}

bool publish_all(Arena *arena, Publication *publication, const Gradebook *book, Diag *diag) {
  if (!close_all(arena, publication, book->out, diag) || !gradebook_save(arena, book, diag))
    return false;
  const json_t *written = json_object_get(book->ledger.json, "files");
  for (Output output = 0; output < OUTPUTS; output++) {
    Draft *draft = &publication->drafts[output];
    if (draft->path && !draft_publish(draft, diag)) return false;
    // An import that is out of date must not be there to take.
    if (!draft->path && json_object_get(written, names[output]))
      remove(path_join(arena, book->out, names[output]));
  }
  sweep(arena, publication, book);
  return true;
}

void publish_free(Publication *publication) {
  for (Draft *draft = publication->drafts; draft < publication->drafts + OUTPUTS; draft++)
    if (draft->path) draft_discard(draft);
  json_decref(publication->ledger);
  map_free(&publication->pages);
}
