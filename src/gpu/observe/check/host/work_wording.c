#include "gpu/observe/check/host/work_wording.h"

#include "channel/settings.h"

const char *issue_phrase(Arena *arena, const Issue *issue) {
  if (issue->kernel) return arena_format(arena, "kernel `%s`", issue->kernel->name);
  return arena_format(arena, "`%s`", issue->call.name);
}

const void *issue_caller(const Issue *issue) {
  return issue->graph.serial ? issue->graph.caller : issue->call.caller;
}

StreamId issue_stream(const Issue *issue) {
  return issue->graph.serial ? issue->graph.stream : issue->epoch.stream;
}

const char *stream_phrase(Arena *arena, StreamId stream) {
  unsigned cards = settings_card_count(settings_current());
  if (cards > 1 && stream < cards)
    return arena_format(arena, "the default stream of device %u", stream);
  return stream ? arena_format(arena, "stream %u", stream) : "the default stream";
}

void add_site_location(Arena *arena, Finding *finding, const Touch *touch, uint64_t offset) {
  const Site *site = touch_site(touch, offset);
  if (!site || !site->where.file) return;
  const char *verb = mode_writes(touch->mode) ? "writes" : "reads";
  finding->locations[finding->location_count++] =
      (Location){.source = site->where,
                 .label = arena_format(arena, "`%s` %s it here", touch->issue.kernel->name, verb)};
}
