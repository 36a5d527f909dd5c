// Does on the host whatever its first argument names.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unistd.h>

int main(int count, char **arguments) {
  std::string action = count > 1 ? arguments[1] : "";
  if (action == "echo") {
    for (int i = 2; i < count; i++) printf("[%s]", arguments[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    fputs("to stderr\n", stderr);
  }
  if (action == "exit") return atoi(arguments[2]);
  if (action == "raise") raise(atoi(arguments[2]));
  if (action == "environment") puts(getenv(arguments[2]));
  if (action == "stubborn") {
    signal(SIGTERM, SIG_IGN);
    if (fork() == 0) {
      setsid();
      printf("%d\n", getpid());
      fflush(stdout);
    }
  }
  if (action == "wait") {
    puts("waiting");
    fflush(stdout);
  }
  while (action == "wait" || action == "stubborn") pause();
  return 0;
}
