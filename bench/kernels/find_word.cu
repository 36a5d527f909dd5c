// Marks each place where a word begins in a text.
#include "../driver/bench.h"

BOTH int matches(GLOBAL const char *text, GLOBAL const char *word, int length) {
  int k = 0;
  while (k < length && text[k] == word[k]) k++;
  return k == length;
}

#if DEVICE
KERNEL find_word(GLOBAL const char *text, int n, GLOBAL const char *word, int length,
                 GLOBAL char *found) {
  for (int i = GID; i <= n - length; i += GRID_SIZE) found[i] = matches(text + i, word, length);
}
#endif

#if HOST
int main() {
  int n = 16000000, length = 4;
  Array<char> text(n, below(4)), word(length, below(4)), found(n - length + 1);
  timed([&] { LAUNCH(find_word, 512, 256, text, n, word, length, found); });
  expect(found, [&](int i) { return matches(&text[i], &word[0], length); });
}
#endif
