// Each "program" is a forked child that reads its settings afresh, as a real one does.
#include "unit.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "channel/channel.h"
#include "channel/settings.h"
#include "tool/report/report.h"

static Arena arena;

static void export_settings(const Settings *settings) {
  for (const char **entry = settings_environment(&arena, settings); *entry; entry++)
    putenv((char *)*entry);
}

static const char *new_channel(void) {
  return folder_make_temporary(&arena, path_absolute(&arena, "."), "channel", NULL);
}

// The program never ends in good order, and nothing may be lost by that.
static void run(const char *channel, void (*program)(void)) {
  pid_t child = fork();
  if (child == 0) {
    export_settings(&(Settings){.channel = channel});
    if (freopen("stderr.txt", "w", stderr)) program();
    fflush(stderr);
    raise(SIGKILL);
  }
  assert_int_equal(waitpid(child, NULL, 0), child);
}

static Report report_of(void (*program)(void)) {
  const char *channel = new_channel();
  run(channel, program);
  return report_merge(channel, NULL, NULL);
}

static SourceLoc first_place(const Report *report) {
  assert_true(report->findings.count && report->findings.items->location_count);
  return report->findings.items->locations->source;
}

static const char *text_of(const Report *report) {
  Text text = {0};
  report_render(&text, report, false);
  const char *kept = arena_string(&arena, text_string(&text), text.length);
  text_free(&text);
  return kept;
}

static void find(Severity severity, uint32_t line) {
  channel_finding(&(Finding){.kind = FINDING_RACE,
                             .only_warns = severity == SEVERITY_WARNING,
                             .message = "caf\xe9",
                             .count = 2,
                             .locations = {{.source = {path_absolute(&arena, "./a.cu"), line, 1}}},
                             .location_count = 1});
}

static void find_once(void) { find(SEVERITY_ERROR, 1); }

TEST(settings_survive_the_environment) {
  Settings sent = {.profile = true,
                   .host_clock = true,
                   .device = "t4",
                   .channel = "/a b",
                   .threads = 3,
                   .seed = UINT64_MAX};
  export_settings(&sent);
  Settings read = settings_read();
  assert_true(!read.check && read.profile && !read.page && read.host_clock && !read.progress);
  assert_true(read.threads == 3 && read.seed == UINT64_MAX);
  assert_string_equal(read.device, "t4");
  assert_string_equal(read.channel, "/a b");

  clearenv();
  setenv("PATH", "/usr/bin:/bin", 1);
  setenv("WARPLAB_THREADS", "-1", 1);
  read = settings_read();
  assert_true(read.check && !read.channel && read.threads == 0);
  assert_null(read.device);
  assert_true(read.seed != settings_read().seed || read.seed != settings_read().seed);
}

TEST(an_empty_report_has_every_member_and_no_text) {
  Report report = report_merge(NULL, NULL, NULL);
  assert_string_equal(text_of(&report), "");
  json_t *written = report_json(&report, 0);
  assert_true(report_write_json(written, "report.json", &(Diag){0}));
  json_decref(written);
  json_t *read = json_load_file("report.json", 0, NULL);
  assert_int_equal(json_integer_at(read, "format"), 1);
  assert_true(json_is_array(json_object_get(read, "findings")));
  assert_true(json_is_array(json_object_get(read, "launches")));
  Diag diag;
  assert_false(report_write_json(read, "missing/report.json", &diag));
  assert_non_null(strstr(diag.message, "missing/report.json"));
  json_decref(read);
  report_free(&report);
}

static void launch_many(void) {
  for (int i = 0; i < 100000; i++) {
    channel_launch(&(LaunchRecord){
        i % 4 ? "b" : "a", {7, 1, 1}, {32, 2, 1}, .stream = i, .estimated_ms = 0.25});
    channel_finding(&(Finding){.kind = FINDING_RACE, .message = "m"});
  }
}

TEST(many_launches_are_all_counted_in_a_small_file) {
  const char *channel = new_channel();
  run(channel, launch_many);
  struct stat journal;
  assert_int_equal(stat(path_join(&arena, channel, *folder_list(&arena, channel, NULL)), &journal),
                   0);
  assert_in_range(journal.st_size, 1, 512 << 10);
  run(channel, launch_many);

  Report report = report_merge(channel, NULL, NULL);
  assert_int_equal(report.launches.count, 1000);
  assert_int_equal(report.launches.items[999].stream, 999);
  assert_int_equal(report.launch_count, 200000);
  assert_int_equal(report.kernels.items[0].launches, 50000);
  assert_true(report.kernels.items[1].estimated_ms == 37500);
  assert_int_equal(report_count(&report, SEVERITY_ERROR), 1);
  assert_int_equal(report.findings.items[0].count, 200000);
  report_free(&report);
}

static void flood(void) {
  for (uint32_t i = 0; i < 600; i++) find(SEVERITY_WARNING, 1 + i % 300);
  find(SEVERITY_ERROR, 1);
}

TEST(a_flood_is_cut_off_and_hides_no_error) {
  Report report = report_of(flood);
  assert_int_equal(report.findings.count, 101);
  assert_non_null(strstr(text_of(&report), "\n\nwarplab: 1 error, 300 warnings (200 not shown)\n"));
  report_free(&report);
}

static void withdraw_a_flood(void) {
  Finding finding = {.kind = FINDING_API_ERROR,
                     .message = "m",
                     .locations = {{.source = {.file = "a.cu"}}},
                     .location_count = 1};
  for (uint32_t i = 0; i < 600; i++) {
    finding.locations[0].source.line = 1 + i % 300;
    (i < 300 ? channel_finding : channel_withdraw)(&finding);
  }
  channel_finding(&finding);
}

TEST(withdrawn_findings_leave_no_trace) {
  Report report = report_of(withdraw_a_flood);
  assert_int_equal(report_count(&report, SEVERITY_ERROR), 1);
  assert_int_equal(first_place(&report).line, 300);
  report_free(&report);
}

static void fork_and_record(void) {
  find_once();
  pid_t child = fork();
  if (child) waitpid(child, NULL, 0);
  find_once();
  SampledRequest request = {.access = REQUEST_STORE,
                            .lane_count = 64,
                            .active_lanes = UINT64_C(1) << 63,
                            .offsets[63] = 8};
  SourceLoc where = {path_absolute(&arena, "a.cu"), 1, 0};
  LineProfile line = {where, .counters.barriers = 3, .requests = {&request, 1, 0}};
  channel_launch(&(LaunchRecord){.kernel = "k"});
  // Only the last version counts.
  for (uint64_t launches = 1; launches <= 2; launches++)
    channel_send(&(Record){RECORD_KERNEL_PROFILE,
                           .kernel = {"k", {where, .launches = launches}, {&line, 1, 0}}});
  channel_send(&(Record){RECORD_WORK, .work.kernel = child ? "parent" : "child"});
  channel_send(&(Record){RECORD_PROCESS_PROFILE, .process.device = device_find("t4")});
}

TEST(processes_are_merged_under_the_names_given) {
  assert_true(file_write("a.cu", "x;\n", 3, NULL));
  const char *channel = new_channel();
  run(channel, fork_and_record);
  Report report = report_merge(channel, STRINGS("./a.cu"), NULL);
  assert_non_null(strstr(text_of(&report), "\nerror[race]: café\n --> ./a.cu:1:1\n1 | x;\n  | ^\n"
                                           "  = note: seen 6 times\n\nwarplab: 1 error\n"));
  assert_string_equal(report.timeline.items[1].kernel, "child");
  assert_int_equal(report.timeline.items[1].process, 1);
  const KernelReport *kernel = report.kernels.items;
  assert_true(kernel->profile.launches == 4 && kernel->lines.count == 1);
  const LineProfile *line = &kernel->lines.items->profile;
  assert_string_equal(line->where.file, "./a.cu");
  assert_int_equal(line->counters.barriers, 6);
  assert_true(line->requests.items->active_lanes == UINT64_C(1) << 63 &&
              line->requests.items->offsets[63] == 8);
  report_free(&report);
}

static bool shows_nothing(const void *sandbox, const char *path) {
  (void)sandbox, (void)path;
  return false;
}

TEST(a_file_outside_the_enclosure_is_named_but_not_quoted) {
  assert_true(file_write("a.cu", "secret;\n", 8, NULL));
  const char *channel = new_channel();
  run(channel, fork_and_record);
  Report report = report_merge(channel, STRINGS("./a.cu"), &(Enclosure){.shows = shows_nothing});
  assert_null(strstr(text_of(&report), "secret"));
  assert_string_equal(first_place(&report).file, "<a.cu>");
  assert_string_equal(report.kernels.items->profile.where.file, "<a.cu>");
  assert_string_equal(report.kernels.items->lines.items->profile.where.file, "<a.cu>");
  report_free(&report);
}

__attribute__((noinline)) static void blame_caller(void) {
  channel_finding(&(Finding){.kind = FINDING_LEAK,
                             .message = "m",
                             .locations = {{.host_return = __builtin_return_address(0)},
                                           {.host_return = "", .label = "made here"}},
                             .location_count = 2});
}

enum { BLAMED_LINE = __LINE__ + 2 };
static void blame_host(void) {
  blame_caller();
  fflush(stderr); // or the call above would be a jump
}

TEST(host_addresses_become_lines) {
  Report report = report_of(blame_host);
  assert_string_equal(path_name(first_place(&report).file), "channel_test.c");
  assert_int_equal(first_place(&report).line, BLAMED_LINE);
  assert_null(report.findings.items->locations->host_calls);
  assert_non_null(strstr(text_of(&report), "= note: at an unknown line: made here\n"));
  report_free(&report);
}

static void refuse_and_stop(void) {
  channel_refused("no textures", NULL, NULL, (Location){0});
  channel_interrupted("spin", (SourceLoc){0});
}

TEST(refusals_and_interruptions_are_not_findings) {
  Report report = report_of(refuse_and_stop);
  assert_true(report_refused(&report));
  assert_int_equal(report_count(&report, SEVERITY_ERROR), 0);
  assert_string_equal(
      text_of(&report),
      "error[unsupported]: no textures\n"
      "  = help: `--gpu real` runs the program on a card, if there is one\n\n"
      "error[interrupted]: kernel `spin` was still running when the program was stopped\n\n"
      "warplab: 1 unsupported feature\n");
  report_free(&report);
}

static void run_short(void) {
  channel_finding(&(Finding){FINDING_API_ERROR, .message = "the card is full"});
  channel_finding(&(Finding){FINDING_API_ERROR, .is_machines_fault = true, .message = "no room"});
}

TEST(a_fault_of_the_machine_is_told_by_a_field) {
  Report report = report_of(run_short);
  assert_int_equal(report.findings.count, 2);
  assert_false(report.findings.items[0].is_machines_fault);
  assert_true(report.findings.items[1].is_machines_fault);
  report_free(&report);
}

TEST(without_a_channel_the_program_prints_its_findings) {
  assert_true(file_write("a.cu", "x;\n", 3, NULL));
  static const char expected[] =
      "error[race]: café\n --> a.cu:1:1\n1 | x;\n  | ^\n  = note: seen 2 times\n\n";
  run(NULL, find_once);
  assert_string_equal(file_read(&arena, "stderr.txt", NULL, NULL), expected);
  run(path_absolute(&arena, "removed"), find_once);
  const char *text = file_read(&arena, "stderr.txt", NULL, NULL);
  assert_true(strstr(text, "cannot write to") && strstr(text, expected));
}

TEST(damaged_records_are_skipped) {
  static const char damaged[] =
      "[]\n{\"type\":\"findings\",\"fields\":{}}\n{\"type\":\"format\",\"fields\":{}}\n\xff\n"
      "{\"type\":\"kernels\",\"fields\":{\"kernel\":3}}\n{\"type\":\"findings\",\"fie";
  const char *channel = new_channel();
  assert_true(file_write(path_join(&arena, channel, "0.jsonl"), damaged, strlen(damaged), NULL));
  assert_int_equal(mkfifo(path_join(&arena, channel, "1.jsonl"), 0600), 0);
  run(channel, find_once);
  Report report = report_merge(channel, NULL, NULL);
  assert_int_equal(report_count(&report, SEVERITY_ERROR), 1);
  assert_int_equal(report.kernels.count, 0);
  report_free(&report);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(settings_survive_the_environment),
      cmocka_unit_test(an_empty_report_has_every_member_and_no_text),
      cmocka_unit_test(many_launches_are_all_counted_in_a_small_file),
      cmocka_unit_test(a_flood_is_cut_off_and_hides_no_error),
      cmocka_unit_test(withdrawn_findings_leave_no_trace),
      cmocka_unit_test(processes_are_merged_under_the_names_given),
      cmocka_unit_test(a_file_outside_the_enclosure_is_named_but_not_quoted),
      cmocka_unit_test(host_addresses_become_lines),
      cmocka_unit_test(refusals_and_interruptions_are_not_findings),
      cmocka_unit_test(a_fault_of_the_machine_is_told_by_a_field),
      cmocka_unit_test(without_a_channel_the_program_prints_its_findings),
      cmocka_unit_test(damaged_records_are_skipped),
  };
  const char *folder = folder_make_temporary(&arena, NULL, "warplab-test", NULL);
  if (!folder || chdir(folder) != 0) return 1;
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  folder_remove(folder);
  return failures;
}
