"""WARPLAB_DUMP, on the worked example of the architecture's page."""

import re

from harness import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()


def run_example(warplab, passes):
    source = warplab.folder / "shift.cu"
    source.write_text(re.search(r"```cuda\n(.*?)```", PAGE, re.DOTALL)[1])
    return warplab.run(source, env={"WARPLAB_DUMP": passes})


def test_the_page_names_every_pass_that_can_be_dumped(warplab):
    passes = re.findall(r"^== shift after (.*)", run_example(warplab, "all").stderr, re.MULTILINE)
    assert passes[:3] == ["lower", "order", "ssa"]
    assert [name for name in passes if f"`{name}`" not in PAGE] == []


def test_the_example_ends_as_the_page_says(warplab):
    result = run_example(warplab, "sites")
    assert result.stderr.count("== shift after") == 1
    assert re.search(r"store\.4 \[parameter@0 \+ signed w\d+ \* 4\], w\d+ +# line 3", result.stderr)
    assert result.kinds() == ["race"]
    assert result.findings()[0]["message"] in PAGE
