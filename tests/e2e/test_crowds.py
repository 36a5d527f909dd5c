"""The checks stay exact where they take short cuts: many locks, counters, readers and streams."""

import json

import pytest

PROGRAM = """#include <cstring>
#include <vector>
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

// Each of 16 locks guards 256 accounts, so an account's last update is often long ago.
__global__ void locks(int *data, bool is_wrong) {
  int *busy = data, *balance = data + 16;
  unsigned pick = THREAD;
  for (int round = 0; round < 8; round++) {
    pick = pick * 1664525 + 1013904223;
    int account = pick >> 20, lock = account % 16;
    if (is_wrong && THREAD == 2000 && round == 7) {
      for (int i = 0; i < 64; i++) balance[i]++;
      return;
    }
    while (atomicCAS(&busy[lock], 0, 1)) continue;
    __threadfence();
    balance[account]++;
    __threadfence();
    atomicExch(&busy[lock], 0);
  }
}

__global__ void counters(int *data, bool is_wrong) {
  __shared__ unsigned char count[64][128];
  for (int bin = 0; bin < 64; bin++) count[bin][threadIdx.x] = 0;
  unsigned pick = THREAD;
  for (int round = 0; round < 200; round++) {
    pick = pick * 1664525 + 1013904223;
    count[pick >> 26][threadIdx.x - (is_wrong && round == 199 && threadIdx.x == 64)]++;
  }
  __syncthreads();
  data[THREAD] = count[threadIdx.x % 64][5];
}

__global__ void readers(int *data, bool is_wrong) {
  int seen = data[threadIdx.x % 4];
  if (is_wrong && THREAD == 2047) data[2] = 1;
  data[4 + (THREAD ^ 1)] = seen;
}

__global__ void add(int *data) { ++*data; }

void streams(int *data, bool is_wrong) {
  std::vector<cudaStream_t> all(700);
  for (auto &stream : all) cudaStreamCreate(&stream);
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < 700; i++)
      add<<<1, 1, 0, all[i]>>>(data + (i + round + (is_wrong && round && i == 699)) % 700);
    add<<<1, 1>>>(data);
  }
  for (auto stream : all) cudaStreamDestroy(stream);
}

int main(int, char **words) {
  int *data;
  cudaMalloc(&data, 1 << 15);
  cudaMemset(data, 0, 1 << 15);
  bool is_wrong = !strcmp(words[2], "wrong");
  if (!strcmp(words[1], "locks")) locks<<<16, 128>>>(data, is_wrong);
  if (!strcmp(words[1], "counters")) counters<<<2, 128>>>(data, is_wrong);
  if (!strcmp(words[1], "readers")) readers<<<16, 128>>>(data, is_wrong);
  if (!strcmp(words[1], "streams")) streams(data, is_wrong);
  cudaFree(data);
}
"""


@pytest.mark.parametrize("case", ["locks", "counters", "readers", "streams"])
def test_only_the_one_wrong_access_among_thousands_is_a_race(warplab, case):
    (warplab.folder / "crowds.cu").write_text(PROGRAM)
    for version, kinds in [
        ("right", []),
        ("wrong", ["stream-race" if case == "streams" else "race"]),
    ]:
        result = warplab("run", "crowds.cu", "--json", "report.json", "--", case, version)
        report = json.loads((warplab.folder / "report.json").read_text())
        assert [finding["kind"] for finding in report["findings"]] == kinds, result.stderr
