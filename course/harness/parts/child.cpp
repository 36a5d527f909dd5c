// Runs one case in a process of its own.

namespace lab {

static FILE *new_capture() {
  fflush(nullptr);
  FILE *file = tmpfile();
  if (!file) give_up("no temporary file can be made: %s", strerror(errno));
  return file;
}

// The first of two entries counts. An audit's findings and counts would be those of spoiled data.
static List<const char *> child_environment(int audit) {
  List<const char *> entries = {};
  if (audit)
    for (const char *entry : {formatted("WARPLAB_AUDIT=%d", audit), "WARPLAB_CHECK=0",
                              "WARPLAB_PROFILE=0", "WARPLAB_CHANNEL="})
      push(entries, entry);
  for (char **entry = environ; *entry; entry++) push(entries, (const char *)*entry);
  push(entries, (const char *)nullptr);
  return entries;
}

// A process that has used the GPU cannot fork, so the child is this program again, at this case.
// Returns its exit status, or 128 + a signal.
static int run_child(const CaseState &s, FILE *output, int audit = 0, FILE *record = nullptr) {
  const char *arguments[] = {"lab",
                             "--child",
                             formatted("%d", s.index),
                             "--seed",
                             formatted("%llu", (unsigned long long)settings.seed),
                             audit ? "--audit" : nullptr,
                             formatted("%d %d", audit, record ? fileno(record) : 0),
                             nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDERR_FILENO);
  List<const char *> environment = child_environment(audit);
  pid_t child;
  int status = posix_spawn(&child, "/proc/self/exe", &actions, nullptr, (char **)arguments,
                           (char **)environment.items);
  posix_spawn_file_actions_destroy(&actions);
  free((void *)environment.items);
  if (status != 0) give_up("it cannot start a second process: %s", strerror(status));
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace lab
