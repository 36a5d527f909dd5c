#include "device/cards.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CardIdentity card_identity(unsigned slot) {
  slot %= MOST_CARDS;
  CardIdentity identity = {.uuid = "0warplab virtua", .bus = slot + 1};
  identity.uuid[0] = (char)('0' + slot);
  identity.uuid[15] = 'l';
  char *next = stpcpy(identity.uuid_text, "GPU");
  for (unsigned i = 0; i < sizeof identity.uuid; i++)
    next += sprintf(next, "%s%02x", i % 2 == 0 && i != 2 && i <= 10 ? "-" : "", identity.uuid[i]);
  snprintf(identity.bus_text, sizeof identity.bus_text, "0000:%02X:00.0", identity.bus);
  return identity;
}

// By its number, or by the start of its UUID. `count` if there is none.
static unsigned slot_named(const char *entry, unsigned count) {
  size_t length = strcspn(entry, ",");
  for (unsigned slot = 0; slot < count && length > strlen("GPU-3"); slot++)
    if (!strncmp(entry, card_identity(slot).uuid_text, length)) return slot;
  char *end = NULL;
  unsigned long slot = strtoul(entry, &end, 10);
  return end != entry && slot < count ? (unsigned)slot : count;
}

unsigned cards_listed(const char *list, unsigned count, unsigned slots[MOST_CARDS]) {
  unsigned found = 0;
  CardSet seen = 0;
  for (const char *entry = list; entry;) {
    unsigned slot = slot_named(entry, count);
    if (slot == count) break;
    if (seen & card_bit(slot)) return 0;
    seen |= card_bit(slot);
    slots[found++] = slot;
    entry = strchr(entry, ',');
    if (entry) entry++;
  }
  return found;
}
