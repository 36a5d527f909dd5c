#include "tool/grade/draft.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static void check(Draft *draft, bool succeeded) {
  if (!succeeded && !draft->error) draft->error = errno;
}

static bool report(const Draft *draft, Diag *diag) {
  return !draft->error ||
         diag_error(diag, "cannot write %s: %s", draft->path, strerror(draft->error));
}

Draft draft_open(Arena *arena, const char *folder, const char *name) {
  Draft draft = {.path = path_join(arena, folder, name),
                 .temporary = path_join(arena, folder,
                                        arena_format(arena, ".draft-%d-%s", (int)getpid(), name))};
  draft.stream = fopen(draft.temporary, "we");
  check(&draft, draft.stream != NULL);
  return draft;
}

void draft_write(Draft *draft, Text *text) {
  if (!draft->error)
    check(draft, fwrite(text_string(text), 1, text->length, draft->stream) == text->length);
  text_free(text);
}

bool draft_close(Draft *draft, Diag *diag) {
  if (draft->stream) check(draft, fclose(draft->stream) == 0);
  draft->stream = NULL;
  return report(draft, diag);
}

bool draft_publish(Draft *draft, Diag *diag) {
  check(draft, rename(draft->temporary, draft->path) == 0);
  return report(draft, diag);
}

void draft_discard(Draft *draft) {
  if (draft->stream) fclose(draft->stream);
  draft->stream = NULL;
  unlink(draft->temporary);
}
