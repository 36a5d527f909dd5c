// The stand-ins with which a build asks about HIP and the card: hipconfig, rocminfo, offload-arch
// and its like.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "base/status.h"
#include "channel/settings.h"
#include "tool/standin/standin.h"
#include "tool/standin/toolkit.h"

static int hipconfig(Arena *arena, const Device *device, const char *const *arguments) {
  const char *root = toolkit_path(arena, "");
  bool is_amd = device->sm->is_amd;
  const char *const answers[][2] = {
      {"--path -p --rocmpath -R", root},
      {"--hipclangpath -l", toolkit_path(arena, "bin")},
      {"--platform -P", is_amd ? "amd" : "nvidia"},
      {"--compiler -c", is_amd ? "clang" : "nvcc"},
      {"--runtime -r", is_amd ? "rocclr" : "cuda"},
      {"--version -v", STANDIN_HIP_VERSION},
      {"--cpp_config -C",
       arena_format(arena, "-D__HIP_PLATFORM_%s__ -I%s/include", is_amd ? "AMD" : "NVIDIA", root)},
      {"--full -f --help -h",
       arena_format(arena, "HIP " STANDIN_HIP_VERSION " on warplab's virtual %s\n", device->name)},
      {"--newline -n", "\n"}};
  for (arguments = *arguments ? arguments : STRINGS("--full"); *arguments; arguments++) {
    size_t i = 0;
    while (i < COUNT_OF(answers) && !pattern_matches(answers[i][0], *arguments)) i++;
    if (i == COUNT_OF(answers)) return standin_fail("hipconfig", "unknown option '%s'", *arguments);
    fputs(answers[i][1], stdout);
  }
  return STATUS_OK;
}

static void print_number(int indent, const char *label, uint64_t value, const char *unit) {
  printf("%*s%-25s%" PRIu64 "(0x%" PRIx64 ")%s\n", indent, "", label, value, value, unit);
}

static void print_agent(const Device *device, unsigned number) {
  const SmLimits *sm = device->sm;
  unsigned units = sm->warp_size == 32 ? 2 : 1; // in a multiprocessor, which is a pair on a Radeon
  printf("*******\nAgent %u\n*******\n"
         "  Name:                    %s\n"
         "  Marketing Name:          %s\n"
         "  Vendor Name:             AMD\n"
         "  Device Type:             GPU\n"
         "  Cache Info:\n",
         number, sm->name, device->product);
  print_number(4, "L2:", device->l2_bytes / 1024, " KB");
  printf("  Max Clock Freq. (MHz):   %u\n"
         "  Compute Unit:            %u\n"
         "  SIMDs per CU:            %u\n",
         device->clock_khz / 1000, device->multiprocessors * units, sm->partitions / units);
  print_number(2, "Wavefront Size:", sm->warp_size, "");
  print_number(2, "Workgroup Max Size:", sm->max_block_threads, "");
  print_number(2, "Max Waves Per CU:", sm->max_threads / sm->warp_size / units, "");
  print_number(2, "Max Work-item Per CU:", sm->max_threads / units, "");
  printf(
      "  Pool Info:\n    Pool 1\n      Segment:                 GLOBAL; FLAGS: COARSE GRAINED\n");
  print_number(6, "Size:", device->memory_bytes / 1024, " KB");
  printf("    Pool 2\n      Segment:                 GROUP\n");
  print_number(6, "Size:", sm->block_shared_bytes / 1024, " KB");
  printf("  ISA Info:\n    ISA 1\n      Name:                    amdgcn-amd-amdhsa--%s%s\n",
         sm->name, device_target_features(device));
}

static int rocminfo(const Device *device) {
  if (!device->sm->is_amd)
    return standin_fail("rocminfo", "the virtual %s is not one of AMD's cards", device->name);
  puts("==========\nHSA Agents\n==========");
  for (unsigned card = 0; card < settings_card_count(settings_current()); card++)
    print_agent(device, card + 1);
  puts("*** Done ***");
  return STATUS_OK;
}

int standin_describe(Arena *arena, const char *name, const char *const *arguments) {
  const Device *device =
      strcmp(name, "nvptx-arch") ? standin_hip_device() : standin_device(device_default());
  if (!strcmp(name, "hipconfig")) return hipconfig(arena, device, arguments);
  // Scripts read standard output, so the remark goes elsewhere.
  fprintf(stderr, "warplab: this is the virtual %s, not a card\n", device->name);
  if (!strcmp(name, "rocminfo")) return rocminfo(device);
  puts(device->sm->name);
  return STATUS_OK;
}
