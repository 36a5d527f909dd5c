// A roster and a class come in, and the gradebook's rows go out. The surest evidence is used first,
// and a doubt is reported, never settled by a guess.
#include <stdlib.h>

#include "tool/grade/roster.h"
#include "tool/grade/unicode.h"

typedef enum { BY_ID, BY_HANDLE, BY_NAME, BY_NAME_WITHOUT_ACCENTS, EVIDENCE_KINDS } Evidence;

// Everyone on either side who answers to one key.
typedef struct {
  Entry *student, *person; // the last
  size_t students, people;
} Claim;

static bool ids_are_comparable(const Roster *roster, const Student *student) {
  return (roster->kind == ROSTER_CANVAS && student->platform == PLATFORM_CANVAS) ||
         (roster->kind == ROSTER_WORKSHEET && student->platform == PLATFORM_MOODLE);
}

static const char *key_of(Arena *arena, const char *text, Evidence evidence) {
  return unicode_fold(arena, text, evidence != BY_NAME_WITHOUT_ACCENTS);
}

// "" if this evidence says nothing. A namesake with another id is another person.
static const char *student_key(Arena *arena, const Roster *roster, const Student *student,
                               Evidence evidence) {
  if (ids_are_comparable(roster, student)) return evidence == BY_ID ? student->id : "";
  if (evidence == BY_ID || (evidence == BY_HANDLE && student->platform)) return "";
  return key_of(arena, student->name, evidence);
}

static Claim *claim_of(Arena *arena, Map *claims, const char *key) {
  void **slot = map_slot(claims, key, strlen(key));
  if (!*slot) *slot = ARENA_NEW(arena, Claim, 1);
  return *slot;
}

static Strings person_keys(Arena *arena, const Person *person, Evidence evidence) {
  Strings keys = {0};
  const Strings *texts = evidence == BY_HANDLE ? &person->handles : &person->names;
  if (evidence == BY_ID) strings_add(arena, &keys, person->id);
  for (size_t i = 0; evidence != BY_ID && i < texts->count; i++)
    strings_add(arena, &keys, key_of(arena, texts->items[i], evidence));
  return keys;
}

static bool is_open(const Entry *entry) {
  return !entry->student != !entry->person && !entry->doubt;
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

// Joins the person to the one submission that is only theirs, or marks the doubt.
static void settle_person(Arena *arena, Entry *entry, Evidence evidence, const Map *claims) {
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
  if (!match || entry->doubt) return;
  match->person = entry->person;
  entry->person = NULL;
}

static void match_by(const Roster *roster, Entry *entries, size_t count, Evidence evidence) {
  Arena arena = {0};
  Map claims = {0};
  for (Entry *entry = entries; entry < entries + count; entry++)
    if (is_open(entry)) stake_claims(&arena, roster, entry, evidence, &claims);
  for (Entry *entry = entries; entry < entries + count; entry++)
    if (is_open(entry) && !entry->student) settle_person(&arena, entry, evidence, &claims);
  for (Entry *entry = entries; entry < entries + count; entry++) {
    if (!is_open(entry) || !entry->student) continue;
    const char *key = student_key(&arena, roster, entry->student, evidence);
    if (*key && claim_of(&arena, &claims, key)->people)
      entry->doubt = "ambiguous: the roster does not tell whose submission this is";
  }
  map_free(&claims);
  arena_free(&arena);
}

static void explain_the_rest(Entry *entries, size_t count) {
  bool is_anonymous = false;
  for (Entry *entry = entries; entry < entries + count; entry++) {
    if (!is_open(entry)) continue;
    if (entry->student) {
      is_anonymous |= entry->student->platform == PLATFORM_ANONYMOUS;
      entry->doubt = "not in the roster";
    } else if (is_anonymous) {
      entry->doubt = "not matched: the download is anonymous";
    }
  }
}

static int by_name(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  Arena arena = {0};
  int order = strcmp(unicode_fold(&arena, a->name, false), unicode_fold(&arena, b->name, false));
  arena_free(&arena);
  if (order) return order;
  if (a->student && b->student) return strcmp(a->student->key, b->student->key);
  if (a->student || b->student) return a->student ? -1 : 1;
  return (a->person > b->person) - (a->person < b->person);
}

size_t roster_match(Arena *arena, const Roster *roster, const Class *class, Entry **sorted) {
  size_t count = 0, kept = 0;
  Entry *entries = ARENA_NEW(arena, Entry, class->count + (roster ? roster->count : 0));
  for (Student **student = class->students; *student; student++)
    entries[count++] = (Entry){.name = (*student)->name, .id = (*student)->id, .student = *student};
  if (roster) {
    for (const Person *person = roster->people; person < roster->people + roster->count; person++)
      entries[count++] = (Entry){.name = person->name, .id = person->id, .person = person};
    for (Evidence evidence = BY_ID; evidence < EVIDENCE_KINDS; evidence++)
      match_by(roster, entries, count, evidence);
    explain_the_rest(entries, count);
  }
  for (size_t i = 0; i < count; i++)
    if (entries[i].student || entries[i].person) entries[kept++] = entries[i];
  qsort(entries, kept, sizeof *entries, by_name);
  *sorted = entries;
  return kept;
}
