// The surest evidence is used first, and a doubt is reported, never settled by a guess.
#include "tool/grade/match.h"

#include <stdlib.h>
#include <strings.h>

#include "base/pattern.h"
#include "tool/grade/unicode.h"

typedef enum { WITH_ACCENTS, WITHOUT_ACCENTS, SPELLED_OUT, SPELLINGS } Spelling;

typedef struct {
  enum { BY_ID, BY_HANDLE, BY_NAME, BY_REVERSED_NAME } kind;
  Spelling spelling;
} Evidence;

// Everyone on either side who answers to one key.
typedef struct {
  Entry *student, *person; // the last
  size_t students, people;
} Claim;

typedef struct {
  Arena *arena;
  const Roster *roster;
  Entry *entries, *end; // the submissions, then the people
  const Student *stray; // one that may be anybody's, or NULL
} Matcher;

// Names

static const char *spell(Arena *arena, const char *text, Spelling spelling) {
  if (spelling == SPELLED_OUT) {
    text = unicode_fold(arena, text, true);
    for (const char *const *pair = STRINGS("ä", "ae", "ö", "oe", "ü", "ue"); *pair; pair += 2)
      text = text_replace(arena, text, pair[0], pair[1]);
  }
  return unicode_fold(arena, text, spelling == WITH_ACCENTS);
}

// Whichever of its words a system puts first.
static bool is_same_name(Arena *arena, const char *first, const char *second) {
  return *first && strlen(first) == strlen(second) &&
         strstr(arena_format(arena, "%s%s", first, first), second);
}

static bool is_name_of(Arena *arena, const char *name, const Person *person) {
  const char *own = person->first_last;
  for (Spelling spelling = WITHOUT_ACCENTS; spelling < SPELLINGS; spelling++)
    if (is_same_name(arena, spell(arena, name, spelling), spell(arena, own, spelling))) return true;
  // Some downloads leave out every letter that is not ASCII.
  if (is_same_name(arena, spell(arena, name, WITH_ACCENTS), unicode_ascii(arena, own))) return true;
  // When marking is blind, Moodle calls everyone "Participant".
  return !strcmp(spell(arena, arena_format(arena, "%s%s", name, person->id), WITH_ACCENTS),
                 spell(arena, person->cells.items[0], WITH_ACCENTS));
}

// Older Moodles give each member of a group a copy, as "Team Red-Ann Lee".
static bool names_agree(Arena *arena, const char *name, const Person *person) {
  bool agree = is_name_of(arena, name, person) || (!*person->first_last && !*person->status);
  for (const char *dash = name; !agree && *person->group && (dash = strchr(dash, '-'));)
    agree = is_name_of(arena, ++dash, person);
  return agree;
}

static bool sounds_like_group(Arena *arena, const char *name) {
  return pattern_matches("team* *team *team[0-9]* *group* *grupp* grupo* equip[eo]* pair[0-9]*",
                         unicode_fold(arena, name, false));
}

static bool ids_are_comparable(const Roster *roster, const Student *student) {
  return (roster->kind == ROSTER_CANVAS && student->platform == PLATFORM_CANVAS) ||
         (roster->kind == ROSTER_WORKSHEET && student->platform == PLATFORM_MOODLE);
}

// Claims

static bool is_open(const Entry *entry) {
  return !entry->student != !entry->person && !entry->doubt;
}

// "" if this evidence says nothing. A namesake with another id is another person. Canvas puts the
// last name first, so a name's key begins with its order.
static const char *student_key(Arena *arena, const Roster *roster, const Student *student,
                               Evidence evidence) {
  if (ids_are_comparable(roster, student)) return evidence.kind == BY_ID ? student->id : "";
  const char *key = spell(arena, student->name, evidence.spelling);
  if (evidence.kind == BY_ID || !*key) return "";
  if (evidence.kind == BY_HANDLE) return student->platform ? "" : key;
  bool is_last_first = (student->platform == PLATFORM_CANVAS) == (evidence.kind == BY_NAME);
  return arena_format(arena, "%c%s", is_last_first ? '<' : '>', key);
}

static Strings person_keys(Arena *arena, const Person *person, Evidence evidence) {
  Strings keys = {0};
  if (evidence.kind == BY_ID) strings_add(arena, &keys, person->id);
  for (size_t i = 0; evidence.kind == BY_HANDLE && i < person->handles.count; i++)
    strings_add(arena, &keys, spell(arena, person->handles.items[i], evidence.spelling));
  if (evidence.kind >= BY_NAME)
    STRINGS_ADD(arena, &keys,
                arena_format(arena, ">%s", spell(arena, person->first_last, evidence.spelling)),
                arena_format(arena, "<%s", spell(arena, person->last_first, evidence.spelling)));
  return keys;
}

static Claim *claim_of(Arena *arena, Map *claims, const char *key) {
  void **slot = map_slot(claims, key, strlen(key));
  if (!*slot) *slot = ARENA_NEW(arena, Claim, 1);
  return *slot;
}

static void stake_claims(Arena *arena, const Roster *roster, Entry *entry, Evidence evidence,
                         Map *claims) {
  if (entry->student) {
    Claim *claim = claim_of(arena, claims, student_key(arena, roster, entry->student, evidence));
    claim->student = entry;
    claim->students++;
    return;
  }
  Strings keys = person_keys(arena, entry->person, evidence);
  for (size_t i = 0; i < keys.count; i++) {
    Claim *claim = claim_of(arena, claims, keys.items[i]);
    claim->people += claim->person != entry;
    claim->person = entry;
  }
}

// The submission's own row goes.
static void join(Entry *person, Entry *submission) {
  *person = (Entry){.name = submission->name,
                    .id = submission->id,
                    .student = submission->student,
                    .person = person->person,
                    .sender = person->person};
  submission->student = NULL;
}

static void make_member(Entry *person, const Student *student, const char *group) {
  person->student = student;
  person->sender = person->person;
  person->group = group;
  person->is_member = true;
}

// Canvas gives a group's submission one member's id, but Moodle gives it the group's, which may
// be any stranger's too.
static void settle_disagreement(Matcher *matcher, Entry *person, Entry *submission) {
  const Student *student = submission->student;
  matcher->stray = student;
  if (student->platform == PLATFORM_CANVAS && !matcher->roster->has_groups &&
      sounds_like_group(matcher->arena, student->name)) {
    make_member(person, student, student->name);
    person->doubt = arena_format(matcher->arena,
                                 "sent the work of the group %s; name its other "
                                 "members with --groups",
                                 student->name);
    submission->student = NULL;
    return;
  }
  submission->doubt = arena_format(matcher->arena,
                                   "not matched: in the roster, id %s is %s; if "
                                   "this is a group, list it with --groups",
                                   student->id, person->name);
}

// Joins the person to the one submission that is only theirs, or marks the doubt.
static void settle_person(Matcher *matcher, Arena *arena, Entry *entry, Evidence evidence,
                          const Map *claims) {
  Strings keys = person_keys(arena, entry->person, evidence);
  Entry *match = NULL;
  for (size_t i = 0; i < keys.count; i++) {
    const Claim *claim = *keys.items[i] ? map_get_name(claims, keys.items[i]) : NULL;
    if (!claim || !claim->students) continue;
    if (claim->students > 1 || claim->people > 1 || (match && match != claim->student))
      entry->doubt = "ambiguous: a submission may be this person's or a namesake's, and has a "
                     "row of its own";
    match = claim->student;
  }
  if (!match || !match->student || entry->doubt) return;
  if (evidence.kind != BY_ID || names_agree(arena, match->name, entry->person))
    join(entry, match);
  else
    settle_disagreement(matcher, entry, match);
}

static void match_by(Matcher *matcher, Evidence evidence) {
  Arena arena = {0};
  Map claims = {0};
  for (Entry *entry = matcher->entries; entry < matcher->end; entry++)
    if (is_open(entry)) stake_claims(&arena, matcher->roster, entry, evidence, &claims);
  for (Entry *entry = matcher->entries; entry < matcher->end; entry++)
    if (is_open(entry) && !entry->student) settle_person(matcher, &arena, entry, evidence, &claims);
  for (Entry *entry = matcher->entries; entry < matcher->end; entry++) {
    if (!is_open(entry) || !entry->student) continue;
    const char *key = student_key(&arena, matcher->roster, entry->student, evidence);
    if (*key && claim_of(&arena, &claims, key)->people)
      entry->doubt = "ambiguous: the roster does not tell whose submission this is";
  }
  map_free(&claims);
  arena_free(&arena);
}

// Groups

typedef struct {
  const char *name;
  Entry *submission; // the last that bears its name, or that a member sent
  size_t submissions;
  Strings ids; // its members'
  bool is_ambiguous;
} Group;

static Group *group_of(Arena *arena, const Map *groups, const char *name) {
  return map_get_name(groups, spell(arena, name, WITHOUT_ACCENTS));
}

static Map list_groups(const Matcher *matcher, Arena *arena) {
  Map groups = {0};
  for (const Entry *entry = matcher->entries; entry < matcher->end; entry++) {
    const char *key = entry->person ? spell(arena, entry->person->group, WITHOUT_ACCENTS) : "";
    if (!*key) continue;
    Group **group = (Group **)map_slot(&groups, key, strlen(key));
    if (!*group) *group = arena_copy(arena, &(Group){.name = entry->person->group}, sizeof(Group));
    // A download may spell "Team 1.1" and "Team 11" alike.
    (*group)->is_ambiguous |= strcasecmp((*group)->name, entry->person->group) != 0;
    strings_add(arena, &(*group)->ids, entry->person->id);
  }
  return groups;
}

static bool is_clear(const Group *group) { return group->submissions == 1 && !group->is_ambiguous; }

// Those who have no submission get the group's.
static void share(const Matcher *matcher, Arena *arena, const Map *groups) {
  for (Entry *entry = matcher->entries; entry < matcher->end; entry++) {
    const Group *group = entry->person ? group_of(arena, groups, entry->person->group) : NULL;
    if (!group || !group->submissions || !is_open(entry)) continue;
    if (!is_clear(group)) {
      entry->doubt = arena_format(matcher->arena,
                                  "ambiguous: it is not clear which submission is "
                                  "that of the group %s",
                                  group->name);
      continue;
    }
    make_member(entry, group->submission->student, group->name);
    if (!group->submission->person) continue;
    entry->sender = group->submission->person;
    group->submission->group = group->name;
  }
}

static void match_named_groups(Matcher *matcher) {
  Arena arena = {0};
  Map groups = list_groups(matcher, &arena);
  for (Entry *entry = matcher->entries; entry < matcher->end && entry->student; entry++) {
    Group *group = group_of(&arena, &groups, entry->name);
    if (!group) continue;
    if (entry->student->platform == PLATFORM_CANVAS && matcher->roster->kind == ROSTER_CANVAS &&
        !strings_have(&group->ids, entry->id)) {
      entry->doubt = arena_format(matcher->arena, "not matched: id %s is no member of %s",
                                  entry->id, group->name);
      matcher->stray = entry->student;
      continue;
    }
    entry->doubt = "ambiguous: the list of groups does not tell whose submission this is";
    // When another member resubmits, Canvas changes the id.
    Entry *other = group->submission;
    bool is_ordered = other && other->student->upload && entry->student->upload;
    bool is_later = !is_ordered || entry->student->upload > other->student->upload;
    if (is_ordered) (is_later ? other : entry)->doubt = "replaced by a later upload of the group";
    if (is_later) group->submission = entry;
    group->submissions += !is_ordered;
  }
  share(matcher, &arena, &groups);
  for (Entry *entry = matcher->entries; entry < matcher->end && !entry->person; entry++) {
    const Group *group = group_of(&arena, &groups, entry->name);
    if (group && group->submission == entry && is_clear(group)) entry->student = NULL;
  }
  map_free(&groups);
  arena_free(&arena);
}

static void spread_members_work(Matcher *matcher) {
  Arena arena = {0};
  Map groups = list_groups(matcher, &arena);
  for (Entry *entry = matcher->entries; entry < matcher->end; entry++) {
    Group *group = entry->person ? group_of(&arena, &groups, entry->person->group) : NULL;
    if (!group || !entry->student || entry->is_member) continue;
    group->submission = entry;
    group->submissions++;
  }
  share(matcher, &arena, &groups);
  map_free(&groups);
  arena_free(&arena);
}

// The rest

// An id that the roster lacks is of someone who has left. A name that it lacks may be anybody's.
static bool may_be_anybodys(const Matcher *matcher, const Student *student) {
  return sounds_like_group(matcher->arena, student->name) ||
         (student->platform && !ids_are_comparable(matcher->roster, student)) ||
         (student->platform == PLATFORM_MOODLE && matcher->roster->has_groups);
}

static const char *explain_absence(const Matcher *matcher, const Person *person) {
  if (matcher->stray && matcher->stray->platform == PLATFORM_ANONYMOUS)
    return "not matched: the download is anonymous";
  if (person_has_submitted(person))
    return "the worksheet has a submission, which is in no download that was graded";
  if (!matcher->stray) return NULL;
  return arena_format(matcher->arena,
                      "sent nothing under their own name, but may have a part in "
                      "the submission of %s",
                      matcher->stray->name);
}

static void explain_the_rest(Matcher *matcher) {
  for (Entry *entry = matcher->entries; entry < matcher->end; entry++) {
    if (!is_open(entry)) continue;
    if (entry->student && may_be_anybodys(matcher, entry->student)) matcher->stray = entry->student;
    entry->doubt = entry->student ? "not in the roster" : explain_absence(matcher, entry->person);
  }
}

static void match(Matcher *matcher, bool spreads) {
  match_named_groups(matcher);
  match_by(matcher, (Evidence){BY_ID, WITH_ACCENTS});
  match_by(matcher, (Evidence){BY_HANDLE, WITH_ACCENTS});
  for (Evidence evidence = {.kind = BY_NAME}; evidence.kind <= BY_REVERSED_NAME; evidence.kind++)
    for (evidence.spelling = WITH_ACCENTS; evidence.spelling < SPELLINGS; evidence.spelling++)
      match_by(matcher, evidence);
  if (spreads) spread_members_work(matcher);
  explain_the_rest(matcher);
}

size_t match_rows(Arena *arena, const Roster *roster, Student *const *students, bool spreads,
                  Entry **rows) {
  size_t count = 0, kept = 0;
  while (students[count]) count++;
  Entry *entries = *rows = ARENA_NEW(arena, Entry, count + (roster ? roster->count : 0));
  for (size_t i = 0; i < count; i++)
    entries[i] = (Entry){.name = students[i]->name, .id = students[i]->id, .student = students[i]};
  if (!roster) return count;
  for (const Person *person = roster->people; person < roster->people + roster->count; person++)
    entries[count++] = (Entry){.name = person->name, .id = person->id, .person = person};
  match(&(Matcher){arena, roster, entries, entries + count, NULL}, spreads);
  for (size_t i = 0; i < count; i++)
    if (entries[i].student || entries[i].person) entries[kept++] = entries[i];
  return kept;
}

static int by_name(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  Arena arena = {0};
  int order = strcmp(unicode_fold(&arena, a->name, false), unicode_fold(&arena, b->name, false));
  arena_free(&arena);
  if (order) return order;
  if (!a->student != !b->student) return a->student ? -1 : 1;
  if (a->student != b->student) return strcmp(a->student->key, b->student->key);
  return a->person != b->person ? (a->person > b->person) - (a->person < b->person)
                                : strcmp(a->id, b->id);
}

void match_sort(Entry *entries, size_t count) { qsort(entries, count, sizeof *entries, by_name); }
