"""The recorded programs print what the card printed, in CUDA and renamed to HIP."""

import re

import pytest

from harness import NEWEST_CLANG, ORACLE

FOLDER = ORACLE / "conformance"
SUPPORTED = sorted(path.stem for path in FOLDER.glob("*.cu"))
# Thrust takes half a minute to compile, so it is not built in every variant.
QUICK = [name for name in SUPPORTED if "thrust" not in name]

# Where HIP's name is not CUDA's with another prefix. This is independent of the product's table.
HIP_NAMES = {
    "cudaErrorInvalidResourceHandle": "hipErrorInvalidHandle",
    "cudaErrorMemoryAllocation": "hipErrorOutOfMemory",
    "cudaFreeHost": "hipHostFree",
    "cudaHostAlloc": "hipHostMalloc",
    "cudaHostAllocMapped": "hipHostMallocMapped",
    "cudaMallocHost": "hipHostMalloc",
    "cudaPointerAttributes": "hipPointerAttribute_t",
}


def to_hip(text):
    text = text.replace("<cuda_runtime.h>", "<hip/hip_runtime.h>")
    text = text.replace("<cooperative_groups.h>", "<hip/hip_cooperative_groups.h>")
    return re.sub(r"cuda([A-Z]\w*)", lambda name: HIP_NAMES.get(name[0], "hip" + name[1]), text)


def with_hips_launch_errors(output):
    """HIP calls a bad shape an invalid configuration; too much shared memory stays a bad value."""
    return re.sub(
        r"^(count<<<(?!1, 32, ).*|hip(?:PeekAt|Get)LastError\(\)) -> 1 .*",
        r'\1 -> 9 hipErrorInvalidConfiguration "invalid configuration argument"',
        output,
        flags=re.MULTILINE,
    )


def check(result, name, expected):
    assert result.stdout == expected, result.stderr
    if name == "api_sticky_null_store":
        assert result.returncode == 120
    elif not name.startswith("api_"):
        assert result.returncode == 0, result.stderr
    else:  # these misuse the runtime on purpose
        assert result.returncode == (120 if result.findings() else 0), result.stderr


@pytest.mark.parametrize("name", SUPPORTED)
def test_cuda(warplab, name):
    check(warplab.run(FOLDER / f"{name}.cu"), name, (FOLDER / f"{name}.expected").read_text())


@pytest.mark.parametrize("name", SUPPORTED)
def test_cuda_on_the_newest_clang(warplab, name):
    result = warplab.run(FOLDER / f"{name}.cu", env={"WARPLAB_CLANG": NEWEST_CLANG})
    check(result, name, (FOLDER / f"{name}.expected").read_text())


@pytest.mark.parametrize("name", [name for name in QUICK if not name.startswith("api_")])
def test_cuda_without_checks(warplab, name):
    result = warplab.run(FOLDER / f"{name}.cu", "--no-check")
    check(result, name, (FOLDER / f"{name}.expected").read_text())


@pytest.mark.parametrize("name", QUICK)
def test_hip(warplab, name):
    source = warplab.folder / f"{name}.hip"
    source.write_text(to_hip((FOLDER / f"{name}.cu").read_text()))
    expected = to_hip((FOLDER / f"{name}.expected").read_text())
    if name == "api_launch_errors":
        expected = with_hips_launch_errors(expected)
    check(warplab.run(source, "--device", "h100"), name, expected)
