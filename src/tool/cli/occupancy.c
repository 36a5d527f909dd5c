// warplab occupancy: a block's needs and an SM, real or made up, come in; the worked sum goes out.
#include "tool/report/occupancy.h"

#include <stdio.h>

#include "device/device.h"
#include "tool/cli/options.h"

enum { MOST = 1 << 30, MOST_SM_THREADS = 1 << 20, MOST_LANES = 1024 };

#define NUMBER(label, operand, low, high, text)                                                    \
  {                                                                                                \
    .name = (label), .kind = OPTION_NUMBER, .value = (operand), .least = (low), .most = (high),    \
    .help = (text)                                                                                 \
  }

static const Option device = {
    .name = "--device",
    .kind = OPTION_TEXT,
    .value = "NAME",
    .help = "a card (default h100), or an architecture such as sm_86 or gfx942"};
static const Option threads = NUMBER("--threads", "N", 1, MOST, "threads per block");
static const Option registers = NUMBER("--registers", "N", 0, MOST, "registers per thread");
static const Option shared = NUMBER("--shared", "BYTES", 0, MOST, "shared memory per block");
static const Option scalars =
    NUMBER("--scalar-registers", "N", 0, MOST, "scalar registers per wave, on AMD");
static const Option sm_threads =
    NUMBER("--sm-threads", "N", 1, MOST_SM_THREADS, "a made-up SM's resident threads");
static const Option sm_blocks = NUMBER("--sm-blocks", "N", 1, MOST, "its resident blocks");
static const Option sm_registers = NUMBER("--sm-registers", "N", 1, MOST, "its registers");
static const Option sm_shared = NUMBER("--sm-shared", "BYTES", 0, MOST, "its shared memory");
static const Option warp_size =
    NUMBER("--warp-size", "N", 1, MOST_LANES, "its lanes per warp (default 32)");

static uint32_t number(const CommandLine *line, const Option *option, uint32_t otherwise) {
  return (uint32_t)option_number(line, option, otherwise);
}

static bool changes_sm(const CommandLine *line) {
  return option_given(line, &sm_threads) || option_given(line, &sm_blocks) ||
         option_given(line, &sm_registers) || option_given(line, &sm_shared) ||
         option_given(line, &warp_size);
}

static bool read_made_up_sm(const CommandLine *line, SmLimits *sm, Diag *diag) {
  if (option_given(line, &device))
    return diag_error(diag, "give either --device or the limits of a made-up SM, not both");
  if (!option_given(line, &sm_threads)) return diag_error(diag, "a made-up SM needs --sm-threads");
  if (option_given(line, &registers) != option_given(line, &sm_registers))
    return diag_error(diag, "on a made-up SM, --registers and --sm-registers go together");
  if (number(line, &shared, 0) && !option_given(line, &sm_shared))
    return diag_error(diag, "on a made-up SM, --shared needs --sm-shared");
  *sm = sm_textbook(number(line, &sm_threads, 0), number(line, &sm_blocks, OCCUPANCY_UNLIMITED),
                    number(line, &sm_registers, 0), number(line, &sm_shared, 0),
                    number(line, &warp_size, 32));
  if (sm->max_threads % sm->warp_size)
    return diag_error(diag, "--sm-threads must be a multiple of the warp's size, %u",
                      sm->warp_size);
  return true;
}

static bool refuse_device(const char *name, Diag *diag) {
  Text names = {0};
  for (size_t i = 0; i < device_count; i++) text_format(&names, ", %s", device_table[i].name);
  for (size_t i = 0; i < SM_ARCHITECTURE_COUNT; i++) text_format(&names, ", %s", sm_table[i].name);
  diag_error(diag, "unknown device '%s'; the devices are%s", name, text_string(&names) + 1);
  text_free(&names);
  return false;
}

static bool read_real_sm(const CommandLine *line, SmLimits *sm, Diag *diag) {
  const char *name = option_value(line, &device);
  const SmLimits *found = name ? sm_find(name) : device_default()->sm;
  if (!found) return refuse_device(name, diag);
  if (!option_given(line, &registers))
    return diag_error(diag, "--registers is missing; `nvcc -Xptxas -v` gives a kernel's count");
  *sm = *found;
  return true;
}

static bool read_problem(const CommandLine *line, SmLimits *sm, BlockNeeds *needs, Diag *diag) {
  *needs = (BlockNeeds){.threads = number(line, &threads, 0),
                        .registers = number(line, &registers, 0),
                        .shared_bytes = number(line, &shared, 0),
                        .scalar_registers = number(line, &scalars, 0)};
  if (!needs->threads) return diag_error(diag, "--threads is missing: the threads per block");
  if (!(changes_sm(line) ? read_made_up_sm : read_real_sm)(line, sm, diag)) return false;
  if (needs->scalar_registers && !sm->is_amd)
    return diag_error(diag, "--scalar-registers is for AMD's devices only");
  return true;
}

static int run(Arena *arena, const CommandLine *line) {
  (void)arena;
  SmLimits sm = {0};
  BlockNeeds needs;
  Diag diag;
  if (!read_problem(line, &sm, &needs, &diag))
    return cli_fail(STATUS_USAGE, "%s\nSee `warplab occupancy --help`.", diag.message);
  if (!options_json_takes_output(line)) {
    Text text = {0};
    occupancy_explain(&text, &sm, needs);
    fputs(text_string(&text), stdout);
    text_free(&text);
  }
  return options_write_json(line, occupancy_document(&sm, needs), STATUS_OK);
}

const Command command_occupancy = {
    .name = "occupancy",
    .summary = "Work out how many blocks fit on a multiprocessor, and what limits them",
    .details = "For a textbook's problem, give the --sm- limits in place of --device. Such an SM\n"
               "rounds nothing up but threads to whole warps.",
    .options = OPTIONS(&device, &threads, &registers, &shared, &scalars, &sm_threads, &sm_blocks,
                       &sm_registers, &sm_shared, &warp_size, &option_json),
    .run = run,
};
