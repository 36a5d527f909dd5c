// Each list has a budget of bytes, and is cut where that ends, so no program can make the page
// large. The page is told the full counts, and says what is missing.
#include "tool/page/page.h"

#include <stdlib.h>
#include <string.h>

#include "channel/finding_json.h"
#include "tool/page/assets.h"
#include "tool/page/html.h"
#include "tool/page/page_sources.h"
#include "tool/report/profile.h"

// With the styles and scripts, about 1.85 MB in all.
enum {
  FINDINGS_BYTES = 200000,
  REFUSALS_BYTES = 30000,
  KERNELS_BYTES = 180000,
  LINES_BYTES = 420000,
  SHAPES_BYTES = 80000,
  TIMELINE_BYTES = 300000,
  SOURCES_BYTES = 450000,
  MESSAGES_BYTES = 10000, // before escaping, as is the title
  TITLE_BYTES = 200,
};

// A new array of the first elements that fit.
static json_t *first_within(const json_t *list, size_t budget) {
  json_t *kept = json_array(), *element = NULL;
  Text encoded = {0};
  size_t index = 0;
  json_array_foreach(list, index, element) {
    html_json(&encoded, element);
    if (encoded.length + index > budget) break;
    json_array_append(kept, element);
  }
  text_free(&encoded);
  return kept;
}

// Sets `data[key]` to what fits of `list`, and `data.totals[key]` to its length. Takes the list.
static void set_list(json_t *data, const char *key, json_t *list, size_t budget) {
  json_object_set_new(data, key, first_within(list, budget));
  json_object_set_new(json_object_get(data, "totals"), key,
                      json_integer((json_int_t)json_array_size(list)));
  json_decref(list);
}

static json_t *shortened(const char *text, size_t most) {
  return json_text_cut(text, strlen(text), most);
}

static void copy_members(json_t *to, const json_t *from, const char *const *keys) {
  for (; *keys; keys++)
    if (json_object_get(from, *keys)) json_object_set(to, *keys, json_object_get(from, *keys));
}

#define COPY_MEMBERS(to, from, ...) copy_members(to, from, (const char *const[]){__VA_ARGS__, NULL})

static double is_error(const json_t *finding) { return severity_of(finding) == SEVERITY_ERROR; }

// These are copies, since their locations gain a member.
static void add_findings(json_t *data, const json_t *document) {
  for (size_t i = 0; i < FINDING_LISTS; i++) {
    json_t *copies = json_deep_copy(json_object_get(document, finding_lists[i]));
    set_list(data, finding_lists[i], profile_highest(copies, is_error, SIZE_MAX),
             i ? REFUSALS_BYTES : FINDINGS_BYTES);
    json_decref(copies);
  }
  const Report report = {.document = (json_t *)document};
  json_object_set_new(data, "errors",
                      json_integer((json_int_t)report_count(&report, SEVERITY_ERROR)));
  json_object_set_new(data, "warnings",
                      json_integer((json_int_t)report_count(&report, SEVERITY_WARNING)));
}

// Each kernel's best lines come before the dull lines of the slowest kernel.
static double line_interest(const json_t *line) {
  return json_number_at(line, "share") + (json_array_size(json_object_get(line, "advice")) > 0);
}

// The lines of all kernels become one list, in which each has its kernel's index.
static void add_kernels(json_t *data, const json_t *document) {
  json_t *ranked = profile_highest(json_object_get(document, "kernels"), profile_ms, SIZE_MAX);
  json_t *kernels = json_array(), *lines = json_array(), *kernel = NULL, *line = NULL;
  size_t k = 0, l = 0;
  double kernels_ms = 0;
  json_array_foreach(ranked, k, kernel) {
    kernels_ms += profile_ms(kernel);
    json_array_append_new(kernels, json_copy(kernel));
    json_object_del(json_array_get(kernels, k), "lines");
  }
  json_object_set_new(data, "kernels_ms", json_real(kernels_ms));
  set_list(data, "kernels", kernels, KERNELS_BYTES);
  for (k = 0; k < json_array_size(json_object_get(data, "kernels")); k++) {
    json_array_foreach(json_object_get(json_array_get(ranked, k), "lines"), l, line) {
      json_t *copy = json_pack("{sI}", "kernel", (json_int_t)k);
      COPY_MEMBERS(copy, line, "file", "line", "estimated_ms", "counters", "advice", "share");
      json_object_set_new(copy, "requests", json_deep_copy(json_object_get(line, "requests")));
      json_array_append_new(lines, copy);
    }
  }
  set_list(data, "lines", profile_highest(lines, line_interest, SIZE_MAX), LINES_BYTES);
  json_decref(lines);
  json_decref(ranked);
}

static void add_new_shapes(json_t *shapes, json_t *seen, const json_t *launches) {
  const json_t *launch = NULL;
  size_t index = 0;
  json_array_foreach(launches, index, launch) {
    json_t *shape = json_object();
    COPY_MEMBERS(shape, launch, "kernel", "grid", "block");
    char *key = json_dumps(shape, JSON_COMPACT);
    if (json_object_size(shape) == 3 && !json_object_get(seen, key))
      json_array_append(shapes, shape);
    json_object_set_new(seen, key, shape);
    free(key);
  }
}

// A kernel's own shape is that of its slowest launch, which may be past the listed ones.
static void add_shapes(json_t *data, const json_t *document) {
  json_t *shapes = json_array(), *seen = json_object();
  add_new_shapes(shapes, seen, json_object_get(data, "kernels"));
  add_new_shapes(shapes, seen, json_object_get(document, "launches"));
  set_list(data, "shapes", shapes, SHAPES_BYTES);
  json_decref(seen);
}

static json_t *part_titles(void) {
  json_t *titles = json_object();
#define PART(name, key, title, phrase) json_object_set_new(titles, key, json_string(title));
#include "device/parts.def"
#undef PART
  return titles;
}

static json_t *page_data(const PageRequest *request) {
  const json_t *document = request->document;
  const char *messages = json_string_at(document, "build_messages");
  json_t *data = json_pack("{so so so sb sb s{}}", "title", shortened(request->title, TITLE_BYTES),
                           "ending", shortened(request->ending, MESSAGES_BYTES / 10),
                           "build_messages", shortened(messages ? messages : "", MESSAGES_BYTES),
                           "started", request->started, "checked", request->checked, "totals");
  COPY_MEMBERS(data, document, "gpu", "device", "exit_status", "signal", "stopped", "launch_count",
               "timeline_count", "transfers", "peaks");
  json_object_set_new(data, "part_titles", part_titles());
  add_findings(data, document);
  add_kernels(data, document);
  add_shapes(data, document);
  set_list(data, "timeline", json_incref(json_object_get(document, "timeline")), TIMELINE_BYTES);
  page_add_sources(data, request->sources, SOURCES_BYTES);
  return data;
}

void page_render(Text *out, const PageRequest *request) {
  json_t *data = page_data(request);
  Text title = {0};
  text_format(&title, "%s \u00b7 warplab", json_string_at(data, "title"));
  html_begin(out, title.bytes, asset_run_styles);
  text_format(out, "%s<script type='application/json' id='data'>", asset_run_body);
  html_json(out, data);
  text_format(out, "</script>\n<script type='module'>\n%s</script>\n", asset_run_script);
  text_free(&title);
  json_decref(data);
}
