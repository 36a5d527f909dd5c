"""cuRAND. Each `.expected` file is what its program printed on an H100 with cuRAND 10.4, built by
nvcc 13.0.88 with `-arch=sm_90 --extended-lambda`."""

import pytest

from harness import PROGRAMS

FOLDER = PROGRAMS / "curand"


def assert_as_on_the_card(name, output):
    recorded = (FOLDER / f"{name}.expected").read_text().splitlines()
    assert len(output.splitlines()) == len(recorded)
    for line, wanted in zip(output.splitlines(), recorded, strict=True):
        if not wanted.startswith("~"):
            assert line == wanted
            continue
        # A card's floats go through its fast sine and cosine.
        ours, theirs = ([float(x) for x in text.split(":")[-1].split()] for text in (line, wanted))
        assert ours == pytest.approx(theirs, rel=1e-5, abs=1e-5), wanted


def test_kernels_draw_a_cards_numbers(warplab):
    result = warplab.run(FOLDER / "kernels.cu")
    assert_as_on_the_card("kernels", result.stdout)
    assert result.report["findings"] == []


@pytest.mark.parametrize("threads", ["1", "3"])
def test_the_host_api_gives_a_cards_numbers_and_statuses(warplab, threads):
    result = warplab.run("--threads", threads, FOLDER / "host.cu")
    assert_as_on_the_card("host", result.stdout)
    assert {finding["kind"] for finding in result.report["findings"]} == {"api-error"}


def test_a_scrambled_generator_is_refused_only_when_asked_for_numbers(warplab):
    (warplab.folder / "a.cu").write_text("""#include <cstdio>
        #include <curand.h>
        int main() {
          curandGenerator_t generator;
          float number;
          curandCreateGeneratorHost(&generator, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
          printf("%d", curandSetGeneratorOffset(generator, 1));
          return curandGenerateUniform(generator, &number, 1);
        }""")
    result = warplab.run("a.cu")
    assert (result.returncode, result.stdout, "scrambled" in result.stderr) == (122, "0", True)
