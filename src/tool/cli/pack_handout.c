// warplab pack handout: copies a pack for students.
#include <stdio.h>

#include "base/file.h"
#include "tool/cli/course.h"
#include "tool/cli/pack_verify.h"
#include "tool/course/handout.h"

static const Option option_out = {
    .name = "--out", .kind = OPTION_TEXT, .value = "DIR", .help = "the copy: a new folder"};

static int handout(Arena *arena, const CommandLine *line) {
  const char *folder = option_value(line, &option_out);
  if (!folder) return cli_fail(STATUS_USAGE, "say where the handout goes, with --out DIR");
  Diag diag;
  const Pack *pack = pack_load(arena, line->operands.items[0], &diag);
  if (!pack) return cli_fail(STATUS_USAGE, "%s", diag.message);
  if (file_exists(folder))
    return cli_fail(STATUS_FAILED, "%s exists already; name a new folder", folder);
  Files files = {0};
  if (!handout_list(arena, pack, &files, &diag)) return cli_fail(STATUS_FAILED, "%s", diag.message);
  int status = pack_verify_labs(arena, line, pack->folder, pack->folder, NULL);
  if (status) return cli_fail(status, "the pack did not verify, so no handout was made");
  if (!files_place_beside(arena, &files, folder, &diag))
    return cli_fail(STATUS_FAILED, "%s", diag.message);
  printf("Made %s, without solutions and hidden cases. Students begin with:\n\n"
         "  warplab init labs --pack %s\n",
         folder, course_quoted(arena, folder));
  return STATUS_OK;
}

const Command command_pack_handout = {
    .name = "pack handout",
    .operands = "PACK --out DIR",
    .summary = "Verify a pack, and copy it for students without its solutions",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS(&option_out),
    .run = handout};
