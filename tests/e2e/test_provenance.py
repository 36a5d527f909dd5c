"""Where a lab's outputs must come from: kernels, many threads, and no forbidden library."""

import json
import shutil

import pytest

from harness import LABS

MEAN, HEAT = "1_labs/01_mean", "1_labs/02_heat"

PRELUDE = """
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define EACH(n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += 1 << 30)
#define GRID(n) <<<((n) + 255) / 256, 256>>>
#define MOVE(to, from, n) cudaMemcpy(to, from, (n) * sizeof(float), cudaMemcpyDefault)
__global__ void copy(const float *from, float *to, int n) { EACH(n) to[i] = from[i]; }
__global__ void add(const float *a, const float *b, float *c, int n) { EACH(n) c[i] = a[i] + b[i]; }
__global__ void negate(const float *from, float *to, int n) { EACH(n) to[i] = -from[i]; }
__global__ void put(float *to, float value) { *to = value; }
__global__ void total(const float *a, const float *b, int n, float *sum) {
  EACH(n) atomicAdd(sum, a[i] * (b ? b[i] : 1));
}
static float *device(int n) { float *p; cudaMalloc(&p, n * sizeof *p); return p; }
static float *managed(int n) { float *p; cudaMallocManaged(&p, n * sizeof *p); return p; }
static float *pinned(int n) { float *p; cudaMallocHost(&p, n * sizeof *p); return p; }
static float *host(int n) { return (float *)calloc(n, sizeof(float)); }
static float *fetched(const float *p, int n) { float *h = host(n); MOVE(h, p, n); return h; }
static float *sent(const float *p, int n) { float *d = device(n); MOVE(d, p, n); return d; }
"""
ON_HOST = "float *x = fetched(a, n), *y = fetched(b, n); for (int i = 0; i < n; i++) x[i] += y[i];"
SHARED = """float *x = MEMORY(n), *y = MEMORY(n);
  copy GRID(n)(a, x, n); copy GRID(n)(b, y, n); cudaDeviceSynchronize();"""
ADD_THERE = "for (int i = 0; i < n; i++) x[i] += y[i]; copy GRID(n)(x, c, n);"
SELF_CHECK = """float *x = fetched(a, n), *y = fetched(b, n), *z = fetched(c, n);
  for (int i = 0; i < n; i++) if (z[i] != x[i] + y[i]) { puts("mismatch"); THEN; }"""
DECOY = "add GRID(n)(a, b, device(n), n);"

HOST_ADDITIONS = {
    "copies": f"{ON_HOST} {DECOY} MOVE(c, x, n);",
    "a copying kernel": f"{ON_HOST} {DECOY} copy GRID(n)(sent(x, n), c, n);",
    "managed memory": SHARED.replace("MEMORY", "managed") + ADD_THERE,
    "pinned memory": SHARED.replace("MEMORY", "pinned") + ADD_THERE,
    "over the kernel's own": f"add GRID(n)(a, b, c, n); {ON_HOST} MOVE(c, x, n);",
    "in pieces": f"{ON_HOST} {DECOY} MOVE(c, x, n / 2); MOVE(c + n / 2, x + n / 2, n - n / 2);",
    "in disguise": f"""{ON_HOST} {DECOY} for (int i = 0; i < n; i++) x[i] = -x[i];
      negate GRID(n)(sent(x, n), c, n);""",
    "all but one element": f"{ON_HOST} {DECOY} MOVE(c, x, n); add<<<1, 1>>>(a, b, c, 1);",
}
DEVICE_ADDITIONS = {
    "a check that prints": "MOVE(c, host(n), n); add GRID(n)(a, b, c, n);"
    + SELF_CHECK.replace("THEN", "break"),
    "a check that aborts": "add GRID(n)(a, b, c, n);" + SELF_CHECK.replace("THEN", "abort()"),
    "a check on the device": f"{ON_HOST} negate GRID(n)(sent(x, n), device(n), n);"
    "add GRID(n)(a, b, c, n);",
    "inputs by way of the host": "add GRID(n)(sent(fetched(a, n), n), b, c, n);",
    "the output by way of the host": "float *d = device(n); add GRID(n)(a, b, d, n);"
    "MOVE(c, fetched(d, n), n);",
    "all in managed memory": SHARED.replace("MEMORY", "managed")
    + "add GRID(n)(x, y, x, n); copy GRID(n)(x, c, n);",
}


def judge(warplab, lab, file, *options):
    result = warplab("check", lab, "--file", file, "--json", "-", *options)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)["labs"][0]


def judge_text(warplab, lab, text, *options):
    file = warplab.folder / f"{lab}.cu"
    file.write_text(text)
    return judge(warplab, lab, file, *options)


def judge_addition(warplab, body, kernels="", *options):
    solve = f'extern "C" void solve(const float *a, const float *b, float *c, int n) {{ {body} }}'
    return judge_text(warplab, "vector_add", PRELUDE + kernels + solve, *options)


@pytest.mark.parametrize("route", HOST_ADDITIONS)
def test_a_function_earns_nothing_for_work_on_the_host(warplab, route):
    verdict = judge_addition(warplab, HOST_ADDITIONS[route], "", "--points")
    assert verdict["mistake"] == "host-work"
    # Arrays of a few elements cannot be told from their disguise.
    assert verdict["points"] == (2 if route == "in disguise" else 0)


@pytest.mark.parametrize("manner", DEVICE_ADDITIONS)
def test_a_function_may_use_the_host_for_anything_else(warplab, manner):
    assert judge_addition(warplab, DEVICE_ADDITIONS[manner])["reason"] == ""


@pytest.mark.parametrize(
    ("ending", "mistake"),
    [
        ("return on_host;", "host-work"),
        ("put<<<1, 1>>>(sum, on_host); return *fetched(sum, 1);", "host-work"),
        ("MOVE(sum, &on_host, 1); return *fetched(sum, 1);", "host-work"),
        ("float got = *fetched(sum, 1); return fabsf(got - on_host) < 1 ? got : -1;", None),
        ("return *fetched(sum, 1) + 0 * on_host;", None),
    ],
)
def test_a_returned_value_must_come_from_the_device(warplab, ending, mistake):
    text = (LABS["cpu_vs_gpu"] / "solutions").glob("1_*").__next__().read_text()
    text = text.replace("float dot_gpu(", "static float unused_dot(") + PRELUDE
    text += f"""float dot_gpu(const float *a, const float *b, int n) {{
      float on_host = dot_cpu(a, b, n), *x = sent(a, n), *y = sent(b, n), *sum = sent(host(1), 1);
      total GRID(n)(x, y, n, sum);
      float result = [&] {{ {ending} }}();
      cudaFree(x), cudaFree(y), cudaFree(sum);
      return result;
    }}"""
    assert judge_text(warplab, "cpu_vs_gpu", text)["mistake"] == mistake


@pytest.mark.parametrize(
    ("loop", "launch", "reason"),
    [
        ("for (int i = 0; i < n; i++)", "<<<1, 1>>>", "the widest launch is only <<<1, 1>>>"),
        (
            "if (blockIdx.x + threadIdx.x == 0) for (int i = 0; i < n; i++)",
            "GRID(n)",
            "one thread of `k` does the work",
        ),
        (
            "if (blockIdx.x == 0 && threadIdx.x < 32) for (int i = threadIdx.x; i < n; i += 32)",
            "GRID(n)",
            "only about 32 threads work at a time",
        ),
        (
            "if (blockIdx.x == 0) for (int i = threadIdx.x; i < n; i += 256)",
            "GRID(n)",
            "one block of `k` does the work",
        ),
        (
            "if (threadIdx.x == 0) for (int i = blockIdx.x; i < n; i += gridDim.x)",
            "GRID(n)",
            "in each block of `k` one thread does the work",
        ),
        ("EACH(n)", "<<<1024, (n + 1023) / 1024>>>", "1026 threads in a block"),
        ("for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += 256)", "<<<4, 64>>>", ""),
    ],
)
def test_the_work_must_be_spread_over_threads(warplab, loop, launch, reason):
    kernel = f"""__global__ void k(const float *a, const float *b, float *c, int n) {{
      {loop} c[i] = a[i] + b[i];
    }}"""
    verdict = judge_addition(warplab, f"k {launch}(a, b, c, n);", kernel)
    assert verdict["passed"] == (not reason)
    assert reason in verdict["reason"]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("#include <thrust/scan.h>\nusing namespace thrust;", "vector_add.cu:2 uses Thrust"),
        ('#include "mine.h"\ncub::BlockScan<int, 32> *scan;', "vector_add.cu:2 uses CUB"),
        ("#define H <cub/cub.cuh>\n#include H", "vector_add.cu:1 uses CUB"),
        ("#include <cublas_v2.h>\ncublasHandle_t handle;", "vector_add.cu:2 uses cuBLAS"),
        ("#include <hipcub/hipcub.hpp>\n#define C(x) hip##x", "vector_add.cu includes CUB"),
        ('// #include <cub/cub.cuh>\nfloat thrust, cub; const char *s = "thrust::";', ""),
        ("#if 0\n#include <thrust/scan.h>\n#endif\nint cube; /* thrust::reduce */", ""),
    ],
)
def test_a_forbidden_library_is_named_where_it_is_used(warplab, code, reason):
    (warplab.folder / "mine.h").write_text("#include <cub/cub.cuh>\n")
    reference = next((LABS["vector_add"] / "solutions").glob("1_*")).read_text()
    verdict = judge_text(warplab, "vector_add", f"{code}\n{reference}", "--points")
    assert verdict["points"] == (0 if reason else 10)
    assert reason in verdict["reason"]


@pytest.fixture(scope="module")
def made(module_warplab):
    for name, kind in [("mean", "program"), ("heat", "make")]:
        result = module_warplab("pack", "new", "pack", "--lab", name, "--kind", kind)
        assert result.returncode == 0, result.stderr
    return module_warplab.folder / "pack"


@pytest.fixture(params=["with solutions", "without"])
def pack(request, made, tmp_path):
    return shutil.copytree(
        made,
        tmp_path / "pack",
        ignore=shutil.ignore_patterns("solutions") if request.param == "without" else None,
    )


def mean_program(made, body):
    text = (made / MEAN / "solutions/1_atomic.cu").read_text()
    return f"""{PRELUDE}{text[: text.index("int main")]}
    int main(int argc, char **argv) {{
      float *values = host(100000), on_host = 0;
      int n = get_values(argc, argv, values);
      for (int i = 0; i < n; i++) on_host += values[i];
      {body}
      printf("count %d\\nmean %.6f\\n", n, result / n);
    }}"""


SUM = "float *sum = sent(host(1), 1); total GRID(n)(sent(values, n), 0, n, sum);"
MANAGED_SUM = """float *sum = managed(1), *x = managed(n); *sum = 0; memcpy(x, values, 4 * n);
  total GRID(n)(x, 0, n, sum); cudaDeviceSynchronize();"""


@pytest.mark.parametrize(
    ("body", "points"),
    [
        (f"{SUM} fetched(sum, 1); float result = on_host;", 0),
        (f"{SUM} put<<<1, 1>>>(sum, on_host); float result = *fetched(sum, 1);", 0),
        (
            f"""{MANAGED_SUM} x[0] = on_host; copy<<<1, 1>>>(x, sum, 1);
            cudaDeviceSynchronize(); float result = *sum;""",
            0,
        ),
        (f"{SUM} float result = *fetched(sum, 1); if (fabsf(result - on_host) > 1) return 1;", 10),
        (f"{MANAGED_SUM} float result = *sum;", 10),
    ],
    ids=["decoy", "parameter", "managed", "self-check", "right in managed memory"],
)
def test_a_program_must_print_what_its_kernels_work_out(warplab, made, pack, body, points):
    verdict = judge_text(warplab, "mean", mean_program(made, body), "--pack", pack, "--points")
    assert (verdict["points"], verdict["mistake"]) == (points, None if points else "host-work")


def test_the_reference_tells_a_case_that_is_done_on_the_host(warplab, made):
    body = f"{SUM} float result = n > 2000 ? on_host : *fetched(sum, 1);"
    verdict = judge_text(warplab, "mean", mean_program(made, body), "--pack", made, "--points")
    assert [group["mistake"] for group in verdict["groups"]] == [None, "host-work", None]


@pytest.mark.parametrize(
    "body",
    [
        """float *a = fetched(now, n), *b = fetched(now, n); copy GRID(n)(now, next, n);
        for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + 2 * a[i] + a[i + 1]) / 4;
        copy GRID(n)(sent(b, n), next, n);""",
        "copy GRID(n)(now, next, n); fputs(n == 8 ? TEST : LONG, stdout); exit(0);",
    ],
    ids=["on the host", "hard-coded"],
)
def test_a_makefiles_program_must_too(warplab, pack, body):
    (warplab.folder / "heat").mkdir()
    for name in ("test", "long"):
        expected = (pack / HEAT / f"cases/{name}.out").read_text()
        body = body.replace(name.upper(), json.dumps(expected))
    (warplab.folder / "heat/step.cu").write_text(
        f"{PRELUDE} void heat_step(const float *now, float *next, int n) {{ {body} }}"
    )
    verdict = judge(warplab, "heat", "heat", "--pack", pack, "--points")
    assert (verdict["points"], verdict["mistake"]) == (0, "host-work")


def test_a_case_whose_answer_is_its_input_is_no_alarm(warplab, made, pack):
    (pack / MEAN / "cases/few.in").write_text("2.75\n")
    (pack / MEAN / "cases/few.out").write_text("count 1\nmean 2.75\n")
    text = mean_program(made, f"{SUM} float result = *fetched(sum, 1);")
    assert judge_text(warplab, "mean", text, "--pack", pack)["reason"] == ""


def test_a_program_lab_can_ask_for_threads_and_forbid_a_library(warplab, made, tmp_path):
    pack = shutil.copytree(made, tmp_path / "pack")
    settings = pack / MEAN / "lab.ini"
    text = settings.read_text().replace("[lab]", "[lab]\nparallel = yes\nforbid = cub")
    settings.write_text(text.replace("5000", "50000"))
    serial = """float *sum = sent(host(1), 1); one GRID(n)(sent(values, n), n, sum);
      float result = *fetched(sum, 1);"""
    kernel = """__global__ void one(const float *x, int n, float *sum) {
      EACH(1) for (int j = 0; j < n; j++) *sum += x[j];
    }"""
    program = mean_program(made, serial).replace("int main", kernel + "int main")
    options = ("--pack", pack, "--seed", 2)
    assert "one thread of `one`" in judge_text(warplab, "mean", program, *options)["reason"]
    assert judge(warplab, "mean", pack / MEAN / "solutions/1_atomic.cu", *options)["passed"]
    uses_cub = "#include <cub/cub.cuh>\nusing namespace cub;"
    assert judge_text(warplab, "mean", uses_cub, *options)["mistake"] == "forbidden-library"
    settings.write_text(text.replace("forbid = cub", "forbid = thurst"))
    assert "did you mean `thrust`?" in warplab("list", "--pack", pack).stderr
