"""cuBLAS and cuFFT in labs: a call is no kernel, may be forbidden, and runs in the sandbox."""

import csv
import json

import pytest

from harness import LABS

SQUARE_ROOTS = """__global__ void root(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = sqrtf(x[i]);
}
"""
# Each takes the place of the solution's kernel, and leaves the total in `sum`.
BY_LIBRARY = "cublasSasum(h, n, d_values, 1, &sum);"
WITH_KERNEL = (
    "root<<<n / 256 + 1, 256>>>(d_values, n); cublasSdot(h, n, d_values, 1, d_values, 1, &sum);"
)
BY_TRANSFORM = """cufftHandle plan; cufftComplex *all; cudaMalloc(&all, 8 * n);
  cufftPlan1d(&plan, n, CUFFT_R2C, 1); cufftExecR2C(plan, d_values, all);
  cublasSasum(h, 1, &all->x, 1, &sum); cudaFree(all);"""


def verdict(warplab, lab, text, *options):
    (warplab.folder / f"{lab}.cu").write_text(text)
    result = warplab("check", lab, "--file", f"{lab}.cu", "--json", "-", "--points", *options)
    return json.loads(result.stdout)["labs"][0]


@pytest.fixture
def lab(warplab):
    assert warplab("pack", "new", "pack", "--lab", "mean", "--kind", "program").returncode == 0
    (folder,) = warplab.folder.glob("pack/*/*_mean")
    return folder


def mean_program(lab, summing):
    text = (lab / "solutions/1_atomic.cu").read_text()
    work = text[text.index("  add_up<<<") : text.index("  cudaFree(d_values)")]
    text = text.replace(work, f"cublasHandle_t h; cublasCreate(&h); {summing}")
    return f"#include <cublas_v2.h>\n#include <cufft.h>\n{SQUARE_ROOTS}{text}"


@pytest.mark.parametrize(("summing", "mistake"), [(BY_LIBRARY, "host-work"), (WITH_KERNEL, None)])
def test_a_call_is_no_kernel_but_may_sum_a_kernels_results(warplab, lab, summing, mistake):
    (lab / "cases/few.in").write_text("1 4 16\n")
    (lab / "cases/few.out").write_text("count 3\nmean 7\n")
    judged = verdict(warplab, "mean", mean_program(lab, summing), "--pack", "pack")
    assert (judged["mistake"], judged["points"]) == (mistake, 0 if mistake else 10), judged


def test_a_forbidden_library_is_noticed_without_its_header(warplab):
    declared = """extern "C" int start(void **) asm("cublasCreate");
      extern "C" int copy(void *, int, const float *, int, float *, int) asm("cublasScopy");"""
    solution = next((LABS["vector_add"] / "solutions").glob("1_*")).read_text()
    start = solution.index("{", solution.index("void solve")) + 1
    calls = "void *h; start(&h); copy(h, n, a, 1, c, 1);"
    judged = verdict(warplab, "vector_add", declared + solution[:start] + calls + solution[start:])
    assert (judged["mistake"], judged["points"]) == ("forbidden-library", 0)
    assert "vector_add.cu uses cuBLAS" in judged["reason"]


def test_a_lab_about_the_libraries_is_graded_in_the_sandbox(warplab, lab):
    settings = lab / "lab.ini"
    settings.write_text(settings.read_text().replace("[lab]", "[lab]\nneeds_kernel = no"))
    (warplab.folder / "class/ada").mkdir(parents=True)
    (warplab.folder / "class/ada/mean.cu").write_text(mean_program(lab, BY_TRANSFORM))
    result = warplab("grade", "class", "--pack", "pack", "--labs", "mean", "--out", "out")
    assert result.returncode == 0, result.stderr
    (row,) = csv.DictReader((warplab.folder / "out/grades.csv").open(encoding="utf-8-sig"))
    assert float(row["total"]) == 10, result.stdout + result.stderr
