"""Steps that need a certain GPU, vendor files, and the table that is made from their times."""

import json
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from harness import LABS, ROOT


@pytest.fixture
def step(tmp_path):
    """The only step of a small lab, in a pack of its own."""
    lab = tmp_path / "pack/1_start/1_vector_add"
    shutil.copytree(LABS["vector_add"], lab, ignore=shutil.ignore_patterns("[2-9]_*.cu"))
    (tmp_path / "pack/pack.ini").write_text("[pack]\nformat = 1\ntitle = One lab\n")
    check = lab / "check.cpp"
    check.write_text(re.sub(r"  bench\(.*", '  bench(add, {{"n", 1024}});', check.read_text()))
    (path,) = lab.glob("solutions/*")
    return path


def bench(warplab, step, line, *options):
    step.write_text(f"{line}\n{step.read_text()}")
    return warplab("bench", "--solution", "--pack", step.parents[3], *options)


def test_step_is_skipped_on_an_older_gpu(warplab, step):
    result = bench(warplab, step, "// NEEDS: sm_80 for its tensor cores", "--device", "t4")
    assert result.returncode == 0
    assert (
        "reference is skipped: it needs an NVIDIA GPU of compute capability 8.0 or later for its "
        "tensor cores"
    ) in " ".join(result.stdout.split())
    assert "nothing to time" not in result.stdout
    assert any(
        line.split()[:1] == ["DeviceTransform"] and line.endswith("1.000x")
        for line in result.stdout.splitlines()
    )


def test_step_runs_on_the_gpu_that_it_names_beside_the_vendors_library(warplab, step):
    vendor = step.parents[1] / "vendor"
    shutil.rmtree(vendor)
    vendor.mkdir()
    call = "cublasSgeam(h, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &one, a, n, &one, b, n, c, n)"
    (vendor / "cublasSgeam.cu").write_text(f"""#include <cublas_v2.h>
        extern "C" void solve(const float *a, const float *b, float *c, int n) {{
          static cublasHandle_t h;
          const float one = 1;
          if (!h) cublasCreate(&h);
          {call};
        }}""")
    result = bench(warplab, step, "// NEEDS: sm_75 for a test", "--device", "t4", "--json", "-")
    assert result.returncode == 0, result.stdout
    (lab,) = json.loads(result.stdout)["labs"]
    ours, theirs = lab["rows"]
    assert (ours["file"], theirs["file"], lab["skipped"]) == ("reference", "cublasSgeam", [])
    assert ours["of_vendor"] == pytest.approx(theirs["kernel_ms"] / ours["kernel_ms"])


@pytest.mark.parametrize(
    "line", ["// NEEDS: tensor cores", "// NEEDS: sm_80", "// NEEDS: sm_90a x", "// LINK: cublas"]
)
def test_malformed_line_is_named(warplab, step, line):
    result = bench(warplab, step, line)
    assert result.returncode == 122
    assert f"{step.name}:1: expected the form" in result.stderr


def test_formatter_has_not_folded_a_line_into_the_comment_above():
    paths = [*ROOT.glob("course/[0-9]*/*/solutions/*"), *ROOT.glob("course/*/*/vendor/*")]
    marked = [
        line for path in paths for line in re.findall(".*(?:NEEDS|LINK):.*", path.read_text())
    ]
    assert marked
    assert [line for line in marked if not line.startswith(("// NEEDS:", "// LINK:"))] == []


def test_table_and_chart_are_made_from_the_times(tmp_path):
    rows = [
        {"file": file, "case": "n < 5", "peak": "bandwidth", "gb_per_s": x, "of_vendor": x / 200}
        for file, x in [("yours", 20), ("1_plain", 100), ("2_tuned", 250), ("library", 200)]
    ]
    times, chart = tmp_path / "times.json", tmp_path / "chart.svg"
    times.write_text(json.dumps({"labs": [{"name": "sum", "vendor": "library", "rows": rows}]}))
    command = [sys.executable, ROOT / "bench/ladders.py", times, "--chart", chart]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "| `sum` | n < 5 | 100 GB/s | 250 GB/s | library, 200 GB/s | 1.250x |" in table
    _, plain, tuned = ElementTree.parse(chart).findall("{*}rect")
    assert float(tuned.get("width")) / float(plain.get("width")) == 2.5
