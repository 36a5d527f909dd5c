"""cuBLAS, cuBLASLt, cuFFT and cuSPARSE: a card's results, findings at the calling line, and use."""

import csv
import re

import pytest

from harness import ORACLE, PROGRAMS, read_cases

FOLDER = PROGRAMS / "libraries"
MISTAKES = FOLDER / "mistakes.cu"
CASES = read_cases(MISTAKES)


def words(text):
    return [
        [
            float(word) if re.fullmatch(r"[-+.\de]*\d", word) else word
            for word in re.split("[ :]", line)
        ]
        for line in text.splitlines()
    ]


# The card's sums are exact but for those of solvers, norms, activations and transforms.
@pytest.mark.parametrize(
    ("name", "tolerance"),
    [
        ("blas_routines", 5e-3),
        ("blas_products", 2e-4),
        ("fft", 2e-4),
        ("sparse", 0),
        ("layers", 2e-3),
        ("statuses", 0),
    ],
)
def test_results_are_the_cards(warplab, name, tolerance):
    source = ORACLE / f"libraries/{name}.cu"
    result = warplab.run(source, "--threads", 2)
    expected = words(source.with_suffix(".expected").read_text())
    assert len(words(result.stdout)) == len(expected), result.stderr
    for ours, cards in zip(words(result.stdout), expected, strict=True):
        assert ours == pytest.approx(cards, abs=tolerance, rel=2e-5 if tolerance else 0)
    assert {finding["kind"] for finding in result.report["findings"]} <= {"api-error"}


@pytest.mark.parametrize("case", CASES)
def test_mistakes_are_found_at_the_call(warplab, case):
    result = warplab.run(MISTAKES, "--gpus", 2, args=[case])
    found = [
        (finding["locations"][0]["line"], finding["severity"], finding["kind"])
        for finding in result.report["findings"]
    ]
    assert found == CASES[case], result.stderr


@pytest.mark.parametrize(
    ("case", "texts"),
    [
        ("row_major", ["`lda` is 2", "4 rows and 2 columns", "column by column", "B, n, A, k"]),
        ("wide_leading_dimension", ["needs 56 bytes", "room for only 32", "column by column"]),
        ("added_to_nothing", ["reads elements 0 to 3 of `y`", "pass 0 for `beta`"]),
        ("list_on_host", ["an array of pointers"]),
        ("factor_on_host", ["`alpha` is a pointer to host memory", "pointer mode"]),
        ("indices_from_one", ["`csrColInd`", "element 1 is 2, but must be from 0 to 1"]),
    ],
)
def test_mistakes_are_explained(warplab, case, texts):
    said = warplab.run(MISTAKES, args=[case]).stderr
    assert [text for text in texts if text not in said] == []


def test_a_bad_array_stops_the_device_without_checks_too(warplab):
    result = warplab.run(MISTAKES, "--no-check", args=["wide_leading_dimension"])
    assert "`cublasSgemm` ended on a bad address in `A`" in result.stderr


def test_repeated_calls_give_each_ones_result_and_are_on_the_timeline(warplab):
    result = warplab.run(MISTAKES, "--profile", args=["repeated"])
    assert result.stdout == "64 64 65 65 65 65 69 138 207 "
    calls = [work for work in result.report["timeline"] if work.get("name") == "cublasSgemm"]
    assert len(calls) == 9
    assert all(work["end_ms"] > work["start_ms"] for work in calls)
    assert [(each["name"], each["count"]) for each in result.report["libraries"]] == [
        ("cublasSgemm", 9),
        ("cublasSaxpy", 1),
    ]
    assert re.search(r"cublasSgemm +[\d.]+ ms +9 calls", result.stdout + result.stderr)


def test_a_kept_product_follows_its_factors(warplab):
    sums = [1]
    for product in [1024] * 4 + [1025] * 3:
        sums.append(product + sums[-1] / 2)
    printed = warplab.run(MISTAKES, args=["repeated_sums"]).stdout
    assert list(map(float, printed.split())) == pytest.approx(sums[1:], abs=1e-3)


OLDER = "10 16 16 50\n30 6\n7 0\n1 2 3 4\n11 22\n1 0 2 0 9 12\n5 8 8 25\n1 0 0 3 2 4\n"


def test_older_calls_link_from_plain_gcc_and_removed_ones_warn(warplab):
    flags = '-I "$CUDA_HOME/include" -L "$CUDA_HOME/lib64" -lcublas -lcusparse -lcudart'
    script = f"/usr/bin/gcc {FOLDER}/older.c {flags} && ./a.out"
    result = warplab("exec", "--", "sh", "-c", script)
    assert (result.returncode, result.stdout) == (0, OLDER), result.stderr
    assert re.search(r"cusparseScsrmv.*removed this; use cusparseSpMV", result.stderr)


def test_hips_names(warplab):
    result = warplab.run(FOLDER / "names.hip")
    assert result.stdout == "HIPBLAS_STATUS_INVALID_VALUE 12 18, 4 8 -4 -4\n", result.stderr
    assert result.kinds() == []
    assert "`hipblasGemmEx` failed: `lda` is 1" in result.stderr


def test_only_a_program_that_computes_with_a_library_loads_it(warplab):
    (warplab.folder / "a.cu").write_text(r"""
        #include <cublas_v2.h>
        #include <fstream>
        void show() {
          std::string maps;
          std::getline(std::ifstream("/proc/self/maps"), maps, '\0');
          printf("%d%d ", maps.find("openblas") != maps.npos, maps.find("fft.so") != maps.npos);
        }
        int main() {
          cublasHandle_t handle;
          float *x, two = 2;
          cublasCreate(&handle), cudaMalloc(&x, 4), cudaMemset(x, 0, 4);
          show();
          cublasSscal(handle, 1, &two, x, 1);
          show();
          printf("%d", !getenv("OPENBLAS_NUM_THREADS"));
          return cudaFree(x);
        }""")
    assert warplab.run("a.cu").stdout == "00 10 1"


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ("#include <cublas_v2.h>\nauto f = cublasSgelsBatched;", 122, "this part of cuBLAS"),
        ("#include <cufftXt.h>\nauto f = cufftXtQueryPlan;", 122, "this part of cuFFT"),
        ("#include <cusparse.h>\ncusparseSpGEMMDescr_t d;", 122, "this part of cuSPARSE"),
        ("cublasHandle_t h; auto s = cublasCreate(&h);", 121, "cublasHandle_t"),
    ],
)
def test_a_missing_call_is_refused_but_a_missing_header_is_not(warplab, text, status, said):
    (warplab.folder / "a.cu").write_text(text + "\nint main() {}\n")
    result = warplab.run("a.cu")
    assert (result.returncode, said in result.stderr) == (status, True), result.stderr


def test_large_calls_are_modelled_within_half_of_the_cards_time(warplab):
    source = ORACLE / "timing/libraries.cu"
    result = warplab.run(source, "--no-check", args=[1, "large_2048", "sparse"])
    card = {(row[0], row[1]): row[2] for row in csv.reader(source.with_suffix(".csv").open())}
    rows = list(csv.reader(result.stdout.splitlines()))[1:]
    ratios = {
        name: float(ms) / float(card[group, name])
        for group, name, ms in rows
        if float(card[group, name]) > 0.05
    }
    assert len(ratios) > 10
    assert {name: ratio for name, ratio in ratios.items() if not 1 / 1.5 < ratio < 1.5} == {}


def test_a_transform_on_several_cards_divides_columns_or_the_batch(warplab):
    result = warplab.run(FOLDER / "spread_fft.cu", "--gpus", 3)
    assert result.stdout.splitlines() == [
        "0 wrong, second piece from 4, formats 3 2, device 0",
        "0 wrong, second piece from 30, formats 2 2, device 0",
    ], result.stderr
    assert result.report["findings"] == []
