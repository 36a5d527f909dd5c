// How many cards the virtual machine has, and what tells them apart. They are all of one kind.
#pragma once
#include <stdint.h>

enum { MOST_CARDS = 8 };

// Bit i stands for card i.
typedef uint8_t CardSet;
static inline CardSet card_bit(unsigned card) { return (CardSet)(1U << card); }

typedef struct {
  char uuid[16];
  char uuid_text[41]; // as nvidia-smi prints it
  unsigned bus;
  char bus_text[13]; // "0000:01:00.0"
} CardIdentity;

// Of the card in that slot of the machine.
CardIdentity card_identity(unsigned slot);

// The slots of the cards that a list such as CUDA_VISIBLE_DEVICES's leaves visible, in its order.
// As for a card's driver, the list ends at its first entry that names none. Returns their number.
unsigned cards_listed(const char *list, unsigned count, unsigned slots[MOST_CARDS]);
