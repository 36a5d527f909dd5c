#include "tool/grade/class_page_alike.h"

#include "base/utf8.h"
#include "tool/grade/likeness_store.h"
#include "tool/page/html.h"

enum {
  SHOWN_PAIRS = 60, // side by side, shared out among the labs
  LEAST_SHOWN = 5,
  LISTED_PAIRS = 300, // for each lab
  SHOWN_LINES = 150,
  SHOWN_BYTES = 8 << 10,
  CONTEXT_LINES = 3,
};

static bool is_near_shared(const Listing *listing, size_t line) {
  size_t from = line > CONTEXT_LINES ? line - CONTEXT_LINES : 0;
  for (size_t i = from; i <= line + CONTEXT_LINES && i < listing->lines.count; i++)
    if (listing->is_shared[i]) return true;
  return false;
}

static void add_lines(Text *out, const Listing *listing) {
  size_t shown = 0, room = SHOWN_BYTES;
  bool is_in_gap = false;
  for (size_t i = 0; i < listing->lines.count; i++) {
    const char *line = listing->lines.items[i];
    if (!line[strspn(line, " \t")]) continue;
    bool was_in_gap = is_in_gap;
    is_in_gap = shown == SHOWN_LINES || !room || !is_near_shared(listing, i);
    if (is_in_gap && !was_in_gap) text_format(out, "<pre><i>&vellip;</i></pre>");
    if (is_in_gap) continue;
    size_t length = strlen(line);
    text_format(out, "<pre%s><i>%zu</i>", listing->is_shared[i] ? " class='same'" : "", i + 1);
    html_escape(out, line, length > room ? utf8_start(line, room) : length);
    text_format(out, "%s</pre>\n", length > room ? "&hellip;" : "");
    room -= length > room ? room : length;
    shown++;
  }
}

static void add_author(Arena *arena, Text *out, const Lab *lab, const Author *author) {
  html_wrap(out, "<a href='", author->page, "'>");
  html_wrap(out, "<bdi>", author->name, "</bdi></a>");
  html_wrap(out, " <small>(<a href='", likeness_kept_name(arena, author->key, lab),
            "'>code</a>)</small>");
}

static void add_pair(Text *out, const Likeness *likeness, const Pair *pair, bool is_shown) {
  Arena arena = {0};
  const char *percent = arena_format(&arena, " <small>%.0f%% in common</small>", 100 * pair->part);
  if (is_shown) {
    Listing listings[2];
    likeness_list(&arena, likeness, pair, listings);
    text_format(out, "<details%s><summary>", pair == likeness->pairs.items ? " open" : "");
    html_wrap(out, "<bdi>", pair->authors[0]->name, "</bdi> and ");
    html_wrap(out, "<bdi>", pair->authors[1]->name, "</bdi>");
    text_format(out, "%s</summary>\n<div class='sides'>\n", percent);
    for (size_t side = 0; side < 2; side++) {
      text_format(out, "<div><p>");
      add_author(&arena, out, likeness->lab, pair->authors[side]);
      text_format(out, "</p>\n<div class='code'>");
      add_lines(out, &listings[side]);
      text_format(out, "</div></div>\n");
    }
    text_format(out, "</div></details>\n");
  } else {
    for (size_t side = 0; side < 2; side++) {
      text_format(out, side ? " and " : "<p>");
      add_author(&arena, out, likeness->lab, pair->authors[side]);
    }
    text_format(out, "%s</p>\n", percent);
  }
  arena_free(&arena);
}

static void add_lab(Text *out, const Likeness *likeness, size_t shown) {
  size_t count = likeness->pairs.count;
  html_wrap(out, "<section class='card alike'>\n<h3>", likeness->lab->name, " <small>");
  text_format(out, count ? "%zu" : "no", count);
  text_format(out, " pair%s among the %zu submission%s with code to compare</small></h3>\n",
              count > 1 ? "s" : "", likeness->compared, likeness->compared == 1 ? "" : "s");
  for (size_t i = 0; i < count && i < LISTED_PAIRS; i++) {
    if (i == shown) text_format(out, "<details><summary>%zu more</summary>\n", count - shown);
    add_pair(out, likeness, &likeness->pairs.items[i], i < shown);
  }
  if (count > LISTED_PAIRS)
    text_format(out, "<p class='soft'>%zu with less in common are not listed.</p>\n",
                count - LISTED_PAIRS);
  text_format(out, "%s</section>\n", count > shown ? "</details>" : "");
}

void class_page_add_alike(Text *out, const Authors *authors, const json_t *labs, const Pack *pack,
                          const char *folder) {
  if (authors->all.count < 2) return;
  text_format(
      out, "<h2>Submissions that are alike</h2>\n<p class='soft'>Something to look at, and no "
           "verdict: people can arrive at the same code from a lecture, a book or a short task, "
           "and no grade depends on this. Names, layout and comments are ignored. The starter, "
           "the lesson and what much of the class wrote are set aside. The percentage is of what "
           "is left of the shorter one, and shaded lines hold what the two have in common.</p>\n");
  size_t index = 0;
  const json_t *item = NULL;
  json_array_foreach(labs, index, item) {
    Arena arena = {0};
    Diag diag;
    const Lab *lab = pack_find(&arena, pack, json_string_at(item, "name"), &diag);
    arena_free(&arena);
    if (!lab) continue; // graded earlier from another pack, whose starter is not at hand
    Likeness likeness = likeness_find(authors, lab, folder);
    size_t shown = SHOWN_PAIRS / json_array_size(labs);
    add_lab(out, &likeness, shown > LEAST_SHOWN ? shown : LEAST_SHOWN);
    likeness_free(&likeness);
  }
}
