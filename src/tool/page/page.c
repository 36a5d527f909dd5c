// Each list has a budget of bytes, and is cut where that ends, so no program can make the page
// large. The page is told the full counts, and says what is missing.
#include "tool/page/page.h"

#include "device/geometry.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "tool/page/assets.h"
#include "tool/page/html.h"
#include "tool/page/page_sources.h"
#include "tool/report/profile.h"
#include "tool/report/report_json.h"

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

typedef struct {
  json_t *data;
  Arena *arena;
  const Report *report;
} PageData;

// Sets `data[key]` to the first items that fit, and `data.totals[key]` to the count of all. Returns
// how many fit.
static size_t set_list(const PageData *page, const char *key, Coder *code, const void *items,
                       size_t count, size_t item_bytes, size_t budget) {
  json_t *kept = json_array();
  Text encoded = {0};
  for (size_t i = 0; i < count && encoded.length + i <= budget; i++) {
    json_t *item = codec_write(code, (const char *)items + i * item_bytes);
    html_json(&encoded, item);
    if (encoded.length + i <= budget) json_array_append(kept, item);
    json_decref(item);
  }
  text_free(&encoded);
  json_object_set_new(page->data, key, kept);
  json_object_set_new(json_object_get(page->data, "totals"), key, json_integer((json_int_t)count));
  return json_array_size(kept);
}

#define SET_LIST(page, key, code, list, budget)                                                    \
  set_list(page, key, code, (list)->items, (list)->count, sizeof *(list)->items, budget)

static void add_findings(const PageData *page, const char *key, Findings findings, size_t budget) {
  LIST_UNSHARE(page->arena, &findings);
  LIST_RANK(&findings, finding_errors_first, SIZE_MAX);
  SET_LIST(page, key, code_finding, &findings, budget);
}

// The lines of all kernels become one list.
typedef struct {
  uint32_t kernel; // its index among the page's
  LineReport *line;
} PageLine;

static void code_page_line(Codec *codec, void *value) {
  PageLine *line = value;
  codec_u32(codec, "kernel", &line->kernel);
  code_line_report(codec, line->line);
  json_object_del(codec->object, "causes_ms"); // no figure shows them
}

// Each kernel's best lines come before the dull lines of the slowest kernel.
static double line_interest(const void *item) {
  const LineReport *line = ((const PageLine *)item)->line;
  return line->share + (line->advice.count > 0);
}

// Returns those that fit, the slowest first.
static KernelReports add_kernels(const PageData *page) {
  KernelReports kernels = page->report->kernels;
  LIST_UNSHARE(page->arena, &kernels);
  LIST_RANK(&kernels, kernel_report_ms, SIZE_MAX);
  kernels.count = SET_LIST(page, "kernels", code_kernel_report, &kernels, KERNELS_BYTES);
  LIST(PageLine) lines = {0};
  for (uint32_t k = 0; k < kernels.count; k++)
    VEC_FOR_EACH (line, &kernels.items[k].lines)
      LIST_PUSH(page->arena, &lines, (PageLine){k, line});
  LIST_RANK(&lines, line_interest, SIZE_MAX);
  SET_LIST(page, "lines", code_page_line, &lines, LINES_BYTES);
  return kernels;
}

typedef struct {
  const char *kernel;
  uint32_t *grid, *block;
} LaunchShape;

static void code_shape(Codec *codec, void *value) {
  LaunchShape *shape = value;
  codec_text(codec, "kernel", &shape->kernel);
  codec_triple(codec, "grid", shape->grid);
  codec_triple(codec, "block", shape->block);
}

static bool is_new_shape(Map *seen, LaunchShape shape) {
  uint64_t key = hash_bytes(0, shape.kernel, strlen(shape.kernel));
  key = hash_bytes(hash_bytes(key, shape.grid, sizeof(uint32_t[3])), shape.block,
                   sizeof(uint32_t[3]));
  size_t known = seen->count;
  *map_slot(seen, &key, sizeof key) = seen;
  return seen->count > known;
}

// A kernel's own shape is that of its slowest launch, which may be past the listed ones.
static void add_shapes(const PageData *page, KernelReports kernels) {
  LIST(LaunchShape) shapes = {0};
  Map seen = {0};
  VEC_FOR_EACH (kernel, &kernels) {
    LaunchShape shape = {kernel->name, kernel->profile.grid, kernel->profile.block};
    if (kernel->is_profiled && is_new_shape(&seen, shape)) LIST_PUSH(page->arena, &shapes, shape);
  }
  VEC_FOR_EACH (launch, &page->report->launches) {
    LaunchShape shape = {launch->kernel, launch->grid, launch->block};
    if (is_new_shape(&seen, shape)) LIST_PUSH(page->arena, &shapes, shape);
  }
  map_free(&seen);
  SET_LIST(page, "shapes", code_shape, &shapes, SHAPES_BYTES);
}

static void code_part_titles(Codec *codec, void *unused) {
  (void)unused;
  for (Bound bound = 0; bound < BOUND_COUNT; bound++)
    codec_text(codec, bound_names[bound], &(const char *){bound_titles[bound]});
}

static void set_shortened(const Codec *codec, const char *key, const char *text, size_t most) {
  json_object_set_new(codec->object, key,
                      json_text_cut(text ? text : "", text ? strlen(text) : 0, most));
}

// A card's launches are not seen, so its page draws no warp.
static const SmLimits *multiprocessor(const Report *report) {
  const Device *device = report->profile.device;
  if (!device && report->run.device) device = device_find(report->run.device);
  return (device ? device : device_default())->sm;
}

// All but the lists.
static void code_request(Codec *codec, void *value) {
  PageRequest *request = value;
  Report report = *request->report;
  code_run_facts(codec, &report.run);
  set_shortened(codec, "build_messages", report.run.build_messages, MESSAGES_BYTES);
  set_shortened(codec, "title", request->title, TITLE_BYTES);
  set_shortened(codec, "ending", request->ending, MESSAGES_BYTES / 10);
  codec_flag(codec, "started", &request->started);
  codec_flag(codec, "checked", &request->checked);
  codec_u32(codec, "exit_status", &(uint32_t){(uint32_t)request->exit_status});
  const SmLimits *sm = multiprocessor(&report);
  MemoryGeometry geometry = sm_geometry(sm);
  codec_u32(codec, "warp_size", &(uint32_t){sm->warp_size});
  codec_flag(codec, "is_amd", &(bool){sm->is_amd});
  codec_u32(codec, "fetch_bytes", &geometry.fetch_bytes);
  codec_u32(codec, "banks", &geometry.banks);
  codec_u64(codec, "errors", &(uint64_t){report_count(&report, SEVERITY_ERROR)});
  codec_u64(codec, "warnings", &(uint64_t){report_count(&report, SEVERITY_WARNING)});
  codec_u64(codec, "launch_count", &report.launch_count);
  codec_real(codec, "kernels_ms", &(double){report_kernels_ms(&report)});
  code_work_totals(codec, &report);
  codec_object(codec, "part_titles", code_part_titles, NULL);
}

static json_t *page_data(const PageRequest *request) {
  Arena arena = {0};
  const Report *report = request->report;
  PageData page = {codec_write(code_request, request), &arena, report};
  json_object_set_new(page.data, "totals", json_object());
  add_findings(&page, "findings", report->findings, FINDINGS_BYTES);
  add_findings(&page, "unsupported", report->unsupported, REFUSALS_BYTES);
  add_findings(&page, "interrupted", report->interrupted, REFUSALS_BYTES);
  add_shapes(&page, add_kernels(&page));
  SET_LIST(&page, "timeline", code_work, &report->timeline, TIMELINE_BYTES);
  page_add_sources(page.data, request->sources, SOURCES_BYTES);
  arena_free(&arena);
  return page.data;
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
