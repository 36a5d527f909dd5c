#include "lab.h"

void allocate(void **pointer, size_t bytes);
void launch(int *values, int n, int blocks, int threads);
void square_all(int *values, int n);

struct Message {
  char text[128];
};

// The first number after the name of a source file, or 0.
static long line_in(const lab::Printed &printed) {
  const char *name = nullptr;
  for (const char *extension : {".cu", ".hip", ".cpp", ".CU", ".HIP"})
    for (const char *at = printed.text; (at = strstr(at, extension)); at++)
      if (!name || at > name) name = at;
  return name ? strtol(name + strcspn(name, "0123456789"), nullptr, 10) : 0;
}

static void require_report(lab::Case &c, const lab::Printed &printed, const Message &message) {
  c.require(printed.contains(message.text), "the report lacks the error's message, \"%s\"",
            message.text);
  c.help("cudaGetErrorString(status) gives it");
  c.require(line_in(printed) > 0, "the report lacks the file's name, followed by the line");
  c.help("in a macro, __FILE__ and __LINE__ are those of the place where it is used");
  c.require(!printed.returned && printed.status != 0,
            "the error was reported, but the program did not stop with a failing exit status");
  c.help("whatever follows a failed call fails too: end with exit(EXIT_FAILURE)");
}

static long allocation_line;

static void huge_allocation(lab::Case &c) {
  Message message = c.observe<Message>([](Message &m) {
    snprintf(m.text, sizeof m.text, "%s", cudaGetErrorString(cudaErrorMemoryAllocation));
  });
  void *pointer = nullptr;
  lab::Printed printed = c.run_in_child([&] { allocate(&pointer, (size_t)1 << 50); });
  c.require(*printed.text, "cudaMalloc failed, and nothing was printed");
  c.help("CHECK must compare what the call returns with cudaSuccess");
  if (c.traced()) {
    c.require(c.calls("cudaMalloc") == 1, "CHECK makes its call %d times", c.calls("cudaMalloc"));
    c.help("each mention of `call` in the macro runs it again: keep its result in a variable");
  }
  require_report(c, printed, message);
  c.require(printed.contains("cudaMalloc("), "the report does not say which call failed");
  c.help("in a macro, #call is the text of the argument, as a string");
  allocation_line = line_in(printed);
}

static void good_allocation(lab::Case &c) {
  void *pointer = nullptr;
  lab::Printed printed = c.run_in_child([&] {
    allocate(&pointer, 1024);
    (void)cudaFree(pointer);
  });
  c.require(printed.returned && !*printed.text, "CHECK complains of a call that succeeded");
  c.help("print and exit only if the result is not cudaSuccess");
}

static lab::Printed bad_launch(lab::Case &c, int blocks, int threads) {
  auto values = c.inout<int>("values", 100);
  return c.run_in_child([&] { launch(values.ptr, 100, blocks, threads); });
}

static void silent_launch(lab::Case &c) {
  c.require(*bad_launch(c, 0, 256).text, "a launch with 0 blocks failed, and nothing was printed");
  c.help("write CHECK, then use it on cudaGetLastError() after the launch; "
         "cudaDeviceSynchronize() does not report a launch that was refused");
}

static void oversized_launch(lab::Case &c) {
  lab::Printed printed = bad_launch(c, 1, 2048);
  // Versions of the runtime differ over which "invalid" error this is.
  require_report(c, printed, {"invalid"});
  c.require(line_in(printed) != allocation_line,
            "two different calls were both reported at line %ld", allocation_line);
  c.help("__LINE__ must be in the macro itself, not in a function that it calls");
}

static void squares(lab::Case &c) {
  int n = c["n"];
  auto values = c.inout<int>("values", n);
  for (int i = 0; i < n; i++) values.before[i] += 2;
  c.run([&] { square_all(values.ptr, n); });
  c.expect(values, [&](size_t i) { return values.before[i] * values.before[i]; });
  if (!c.traced()) return;
  c.require(c.calls("cudaDeviceSynchronize") + c.calls("cudaStreamSynchronize") > 0,
            "nothing waits for the kernel, so an error inside it would go unseen");
  c.help("the second check after a launch is CHECK(cudaDeviceSynchronize())");
}

void lab::plan() {
  title("Error checking");
  group("reports", 2);
  check("a launch with 0 blocks", silent_launch);
  check("an allocation of 2^50 bytes", huge_allocation);
  check("an allocation of 1024 bytes", good_allocation);
  check("a launch with 2048 threads in a block", oversized_launch);
  group("the repaired launch");
  for (int n : {1, 100, 256, 257, 70001}) check("square_all", squares, {{"n", n}});
}
