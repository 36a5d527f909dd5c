#include "gpu/observe/check/host/merged_touches.h"

#include "base/map.h"
#include "channel/channel.h"
#include "gpu/observe/check/host/work_wording.h"

typedef struct {
  Touch *oldest;
  ByteRange hull;
  size_t count;
  ByteSet bytes;
} TouchGroup;

static TouchGroup **group_of(Map *groups, const Touch *touch) {
  const Issue *issue = &touch->issue;
  const uint64_t key[] = {issue->epoch.stream, touch->mode, (uintptr_t)issue->call.caller,
                          (uintptr_t)issue->kernel};
  return (TouchGroup **)map_slot(groups, key, sizeof key);
}

static void absorb(TouchGroup *group, Touch *touch) {
  if (touch == group->oldest) group->bytes = byte_set_create(group->hull);
  byte_set_add_set(&group->bytes, &touch->bytes);
  byte_set_free(&touch->bytes);
  if (touch != group->oldest) {
    VEC_FOR_EACH (site, &touch->sites) touch_add_site(group->oldest, *site);
    touch_free(touch);
    touch->region = NULL;
  }
  if (--group->count) return;
  group->oldest->bytes = byte_set_take(&group->bytes, group->hull);
  byte_set_free(&group->bytes);
}

void touches_merge(Touches *touches, size_t count) {
  Arena arena = {0};
  Map groups = {0};
  for (Touch *touch = touches->items; touch < touches->items + count; touch++) {
    TouchGroup **group = group_of(&groups, touch);
    if (!*group) *group = arena_copy(&arena, &(TouchGroup){.oldest = touch}, sizeof(TouchGroup));
    (*group)->hull = range_hull((*group)->hull, touch->bytes.hull);
    (*group)->count++;
  }
  for (Touch *touch = touches->items; touch < touches->items + count; touch++) {
    TouchGroup *group = *group_of(&groups, touch);
    if (touch != group->oldest || group->count > 1) absorb(group, touch);
  }
  map_free(&groups);
  arena_free(&arena);
}

void touch_report_forgotten(const Touch *touch) {
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_CHECK_LIMIT,
      .message = arena_format(&arena, "races with %s are not checked any further",
                              issue_phrase(&arena, &touch->issue)),
      .help = "use fewer streams, or wait for some of them before issuing more",
      .notes = {"too many streams have unfinished work on overlapping parts of one allocation"},
      .note_count = 1};
  add_host_location(&finding, issue_caller(&touch->issue), "issued here");
  channel_finding(&finding);
  arena_free(&arena);
}
