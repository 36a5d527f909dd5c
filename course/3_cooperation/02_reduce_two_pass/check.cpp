#include "lab.h"

void reduce(const float *in, int n, float *partial, float *result);

// A warp that has ended holds up no barrier, so this mistake can give the right sum and no finding.
static void require_whole_barriers(lab::Case &c) {
  for (const lab::Event &e : c.trace()) {
    if (e.kind != lab::LAUNCH) continue;
    c.require(fmod(e.counts.barriers, e.warps() / e.blocks()) == 0,
              "the sum is right, but only some warps of a block reach a __syncthreads()");
    c.help("the language does not allow that, and it may hang or go wrong on another card: move "
           "the barrier out of the `if`, and let no thread return before it");
  }
}

static void require_two_passes(lab::Case &c) {
  require_whole_barriers(c);
  c.require_parallel();
  c.require(c.counts().global_atomics + c.counts().shared_atomics == 0,
            "the sum is right, but it was made with atomics");
  c.help("keep those for the next lab: here a tree and a second launch do the work");
  c.require(c.launches() != 1, "the sum is right, but there was only one launch");
  c.help("let a second launch, of one block, add up `partial`");
  lab::Event first = c.widest_launch();
  c.require(first.counts.shared_store_wavefronts > 0,
            "the sum is right, but the first pass does not use shared memory");
  c.help("let each block add up its threads' sums in a __shared__ array");
  c.require(first.counts.barriers >= 2 * first.warps() || first.counts.shuffles > 0,
            "the sum is right, but a block adds up its values one by one, not with a tree");
  c.help("while one thread loops, the rest wait: halve the values in rounds, each with a barrier");
}

static void sums(lab::Case &c) {
  int n = c["n"];
  auto in = c.input<float>("in", n);
  auto partial = c.output<float>("partial", 1024);
  auto result = c.output<float>("the sum", 1);
  if (n > 300) c.fill_whole(in, 30);
  c.thin_out(in, 1 << 19);
  c.work((double)n * sizeof(float), n);
  c.run([&] { reduce(in.ptr, n, partial.ptr, result.ptr); });

  lab::Sum<float> sum;
  for (int i = 0; i < n; i++) sum.add(in.before[i]);
  c.expect(result, [&](size_t) { return sum; });
  if (c.has_finding()) {
    if (isnan(result.after[0]))
      c.help("every thread must write its place in the shared array, even if only a 0");
    return;
  }
  int threads = (int)c.widest_launch().block_threads();
  if (threads & (threads - 1))
    c.help("%d is not a power of two: halving an odd number of values leaves one out", threads);
  else if (result.after[0] == in.before[0])
    c.help("that is in[0], only the first thread's share: the tree must add the others to it");
  else if (result.after[0] == partial.after[0] && n > threads)
    c.help("that is partial[0] alone: the second pass must add up the sums of all the blocks");
  else if (isnan(result.after[0]))
    c.help("the second pass must read only as many sums as the first pass wrote, and store to "
           "`result`");
  if (c.traced() && n > 100000) require_two_passes(c);
}

void lab::plan() {
  title("Two-pass reduction");
  group("small sizes");
  for (int n : {1, 2, 31, 33, 255, 256}) check(sums, {{"n", n}});
  group("several blocks");
  for (int n : {257, 1031, 10007}) check(sums, {{"n", n}});
  group("a large array, in two passes", 3);
  check(sums, {{"n", 300007}});
  if (on_card()) check(sums, {{"n", (1 << 26) + 5}});
  bench(sums, {{"n", on_card() ? 1 << 28 : 1 << 24}});
}
