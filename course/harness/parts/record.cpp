// The record carries what the learner's process saw to the judge. Both walk the same cases in the
// same order, so it is plain bytes, and the same call writes them in one and reads them in the
// other.

namespace lab {

static const char *const ENDED_EARLY = "the program ended before this case was done";

static void exchange(CaseState &s, void *data, size_t bytes) {
  if (!settings.record) return;
  if (settings.mode == MODE_JUDGE) {
    if (fread(data, 1, bytes, settings.record) != bytes)
      fail(s, "early-exit", ENDED_EARLY, nullptr);
  } else if (fwrite(data, 1, bytes, settings.record) != bytes || fflush(settings.record) != 0) {
    give_up("its outputs cannot be saved: %s", strerror(errno));
  }
}

static const long MAX_TEXT_BYTES = 16 << 20;

static const char *exchange_text(CaseState &s, const char *text) {
  size_t length = strnlen(text, MAX_TEXT_BYTES);
  exchange(s, &length, sizeof length);
  if (settings.mode == MODE_JUDGE) {
    if (length > MAX_TEXT_BYTES) length = 0;
    text = (const char *)zeroed(length);
  }
  exchange(s, (void *)text, length);
  return text;
}

} // namespace lab
