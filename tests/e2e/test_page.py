"""--html, as a reader meets it in a browser. Expected figures are worked out from the programs."""

import functools
import os
import re

import pytest

from harness import PROGRAMS, ROOT, marked_lines

TRANSPOSE, CASES = PROGRAMS / "page/transpose.cu", PROGRAMS / "page/cases.cu"
LARGEST_BYTES = 2_000_000
PROFILED = ["summary", "source", "lanes", "threads", "timeline", "kernels", "roofline"]
HOSTILE = "</script><!--<script>\"'&amp;<img src=x onerror=alert(1)>"


def write_page(warplab, *arguments, status=0, args=()):
    page = warplab.folder / f"page-{len(list(warplab.folder.glob('*.html')))}.html"
    # Or a busy machine's pauses would squeeze the timeline's bars until they overlap.
    result = warplab.run(*arguments, "--html", page, args=args, env={"WARPLAB_STEADY_CLOCK": 1})
    assert result.returncode == status, result.stderr
    assert page.stat().st_size < LARGEST_BYTES
    page.read_text(encoding="utf-8")
    return page


@pytest.fixture(scope="module")
def pages(module_warplab):
    @functools.cache
    def page(case):
        if case == "transpose":
            return write_page(module_warplab, TRANSPOSE)
        if case == "race":
            return write_page(module_warplab, ROOT / "examples/histogram_race.cu", status=120)
        return write_page(module_warplab, CASES, args=[case])

    return page


def row(source, mark):
    (number,) = marked_lines(source, f"// {mark}")
    return f"#line-{number}"


def sections(browser):
    return browser.each("section", "e.id")


def results(browser):
    """The results of the index arithmetic, by name."""
    pairs = browser.each(".term.result", "[e.lastChild.textContent, e.firstChild.textContent]")
    return {name: int(value.replace(",", "")) for name, value in pairs}


def turns(browser):
    """The bank and the pass of each word drawn."""
    places = browser.each("#lanes .turn", "[+e.dataset.bank, +e.dataset.row]")
    return sorted(map(tuple, places))


def test_heat_and_advice_lead_to_the_strided_store(pages, browser):
    browser.open(pages("transpose"))
    assert sections(browser) == PROFILED
    assert browser.text(".verdict .headline") == "No bugs found in this run"
    assert browser.each(".tips .tag")[:2] == ["uncoalesced", "bank-conflict"]
    assert browser.each(".listing .own") == TRANSPOSE.read_text().splitlines()
    assert browser.each("[aria-selected=true]", "'#' + e.id") == [row(TRANSPOSE, "COLUMN")]
    browser.choose("#source select", "tiled<0>")
    assert browser.text(f"{row(TRANSPOSE, 'COLUMN')} .heat") == ""
    shares = [int(text[:-1]) for text in browser.each(".heat") if text[:1].isdigit()]
    assert 95 <= sum(shares) <= 103
    assert browser.text(f"{row(TRANSPOSE, 'BANKS')} .heat") == f"{max(shares)}%"
    for section in ("summary", "source", "timeline", "kernels", "roofline"):
        assert "estimated" in browser.text(f"#{section}")


def test_lanes_of_the_transposes(pages, browser):
    browser.open(pages("transpose"))
    assert "32 sectors where 4 would do" in browser.text("#lanes .headline")
    assert len(browser.each("#lanes .sector")) == 32
    browser.click("#lanes .lane[data-pick='3']")
    assert "offset 12,288: sector 12,288 / 32 = 384" in browser.text("#lanes p.readout")
    browser.click(row(TRANSPOSE, "ROW"))
    assert "4 sectors, the fewest possible" in browser.text("#lanes .headline")
    assert len(browser.each("#lanes .sector")) == 4
    browser.click(row(TRANSPOSE, "BANKS"))
    assert turns(browser) == [(0, turn) for turn in range(32)]
    assert "".join(browser.each("#lanes mark")) == "tile[threadIdx.x][threadIdx.y]"
    browser.choose("#lanes select", "shared load · 1 pass · tiled<1>")
    assert turns(browser) == [(bank, 0) for bank in range(32)]


def test_lanes_of_other_patterns(pages, browser):
    browser.open(pages("patterns"))
    for mark, words, expected in [
        ("TWO-WAY", "2 passes where 1", [(b, w) for b in range(0, 32, 2) for w in range(2)]),
        ("BROADCAST", "1 pass, with no", [(bank, 0) for bank in range(4)]),
        ("WIDE", "4 passes where 2", [(b, w) for b in range(0, 32, 4) for w in range(4)]),
        ("ATOMIC", "16 passes where 1", [(b, w) for b in range(2) for w in range(16)]),
    ]:
        browser.click(row(CASES, mark))
        assert words in browser.text("#lanes .headline")
        first_bank = turns(browser)[0][0]
        assert [(bank - first_bank, turn) for bank, turn in turns(browser)] == expected
    browser.click(row(CASES, "FIELD"))
    assert "moves 384 bytes and uses 128" in browser.text("#lanes")
    browser.click(row(CASES, "GUARDED"))
    assert len(browser.each("#lanes .lane.idle")) == 12
    assert len(browser.each("#lanes .wire")) == 20


def test_index_arithmetic_in_one_two_and_three_dimensions(pages, browser):
    browser.open(pages("shapes"))
    browser.choose("#threads select", "<<<3, 100>>>")
    browser.click(".block[data-pick='2']")
    browser.click(".thread[data-pick='97']")
    assert results(browser) == {"i": 297, "warp": 3, "lane": 1}
    assert len(browser.each("#threads .idle")) == 28

    browser.choose("#threads select", "300 × 200")
    browser.type("[aria-label='blockIdx.x']", "9999")
    browser.type("[aria-label='blockIdx.y']", "150")
    browser.click(".thread[data-pick='53']")
    x, y = 299 * 16 + 5, 150 * 16 + 3
    assert results(browser) == {"x": x, "y": y, "i": y * 4800 + x, "t": 53, "warp": 1, "lane": 21}

    browser.choose("#threads select", "5 × 4 × 3")
    index = (5 * 12 + 7) * 35 + 20
    browser.type("#find-index", str(index))
    assert browser.text(".arithmetic h3") == "Thread (6, 1, 1) of block (2, 2, 2)"
    assert results(browser) == {"x": 20, "y": 7, "z": 5, "i": index, "t": 34, "warp": 1, "lane": 2}
    browser.type("#find-index", "2520")
    assert browser.text("#threads [role=status]") == "i goes from 0 to 2,519"


def test_the_largest_grid_is_counted_exactly(pages, browser, tmp_path):
    """No emulator could run it, so its shape is written into another launch's page."""
    largest = '"grid":[2147483647,65535,65535]'
    page = tmp_path / "largest.html"
    page.write_text(pages("shapes").read_text().replace('"grid":[5,4,3]', largest))
    browser.open(page)
    browser.choose("#threads select", "65,535")
    for card in (1, 2):
        browser.focus(f"#threads .split > :nth-child({card}) .figure")
        browser.press("End")
    assert results(browser)["i"] == 2147483647 * 65535 * 65535 * 42 - 1
    assert "too large for an int" in browser.text(".arithmetic")


def test_timeline_and_roofline(pages, browser):
    browser.open(pages("streams"))
    assert browser.each(".streams .plain") == ["default"] + [f"stream {n}" for n in range(1, 5)]
    for look, count in {"upload": 4, "kernel": 8, "download": 4, "other": 1}.items():
        assert len(browser.each(f".streams .work.{look}")) == count
    assert "Work overlaps" in browser.text("#timeline")
    browser.click(".streams .work.download")
    assert "device to host · stream 1" in browser.text("#timeline .readout")
    assert "524 kB, pinned" in browser.text("#timeline .readout")
    # 200 fused multiply-adds for 4 bytes read and 4 written; and one for the same.
    assert "polynomial does 50 operations per byte" in browser.text("#roofline .readout")
    browser.click("#roofline .point:not(.chosen)")
    assert re.match(r"scale does 0.25 .* memory roof", browser.text("#roofline .readout"))
    assert browser.text("#kernels h3").startswith("scale")


def test_tensor_cores_are_counted_and_plotted(pages, browser):
    browser.open(pages("tensor"))
    operations = 60 * 2 * 16**3
    browser.click(row(CASES, "TENSOR"))
    for place in (".line-panel", "#kernels"):
        assert f"Tensor-core operations{operations:,}" in browser.text(place)
    # It reads 16 x 16 halves, and writes as many floats.
    assert f"does {operations // (256 * 6)} operations per byte" in browser.text(
        "#roofline .readout"
    )
    assert "tensor cores" in browser.text("#roofline .readout")
    assert "uncoalesced" not in browser.each(".tips .tag")


def test_keyboard_reaches_and_works_every_part(pages, browser):
    browser.open(pages("streams"))

    def tab_to(selector):
        for _ in range(30):
            browser.press("Tab")
            if browser.each(f"{selector}:focus"):
                assert browser.each(":focus", "getComputedStyle(e).outlineStyle") == ["solid"]
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#theme")
    light = browser.each("body", "getComputedStyle(e).backgroundColor")
    browser.press("Enter")
    assert browser.each("body", "getComputedStyle(e).backgroundColor") != light
    tab_to(".listing")
    browser.press("Home", "ArrowDown", "ArrowDown")
    assert browser.text(".line-panel h3") == "Line 3"
    tab_to("#lanes .figure")
    browser.press("End", "ArrowLeft")
    assert browser.text("#lanes p.readout").startswith("Lane 30 ")
    for keys in (["End", "ArrowLeft"], ["Home", "ArrowDown"], ["ArrowRight"]):
        tab_to("#threads .figure")
        browser.press(*keys)
    assert results(browser) == {"i": 510 * 256 + 33, "warp": 1, "lane": 1}
    tab_to("#timeline .figure")
    browser.press("End", "ArrowUp")
    assert "device to host · stream 3" in browser.text("#timeline .readout")
    (before,) = browser.each(".cursor", "e.getBBox().width")
    browser.press("+")
    assert browser.each(".cursor", "e.getBBox().width")[0] > 1.5 * before
    tab_to("#kernels button")
    browser.press("ArrowDown")
    assert browser.text("#kernels h3").startswith("scale")
    tab_to("#roofline .figure")
    browser.press("ArrowUp")
    assert browser.text("#roofline .readout").startswith("polynomial")


def test_finding_is_shown_at_its_line(pages, browser):
    browser.open(pages("race"))
    assert browser.text(".verdict .headline") == "1 error found"
    assert browser.text(".finding .tag") == "error[race]"
    assert "".join(browser.each("[aria-selected=true] mark")) == "bins[i % 16]"
    assert browser.each("[aria-selected=true] .sign", "e.ariaLabel") == ["error"]


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_theme_is_legible_and_fits_any_screen(pages, browser, theme):
    for case, width in [("race", 320), ("shapes", 320), ("transpose", 768), ("streams", 1920)]:
        browser.open(pages(case), width=width, theme=theme)
        assert browser.evaluate("document.documentElement.scrollWidth") == width

    def brightness(name):
        read = f"(e.style.color = 'var(--{name})', getComputedStyle(e).color)"
        return luminance(browser.each("h1", read)[0]) + 0.05

    assert (brightness("page") > 0.5) == (theme == "light")
    for ink in ("ink", "soft", "accent", "hot", "bad", "warn", "good", "violet"):
        for paper in ("page", "card", "well"):
            darker, lighter = sorted([brightness(ink), brightness(paper)])
            assert lighter / darker >= 4.5, (ink, paper)


def test_names_and_source_stay_text(warplab, browser):
    folder = warplab.folder / os.fsdecode(b"<!--<script> <")
    folder.mkdir()
    name = folder.name + os.fsdecode(b"/script><b>'&amp; caf\xe9.cu")
    lines = [
        f"// {HOSTILE}".encode(),
        b"// caf\xe9 \xff\xc3 \x1b \xe2\x80\xae \xf0\x9f\x99\x82",
        b"template <class T> __global__ void k(T *p) {",
        b"\t/* \xf0\x9f\x99\x82\xe9 */ p[threadIdx.x] = 1;",
        b"}",
        b"struct b { __device__ b(int v) : v(v) {} int v; };",
        b"int main() { b *p; cudaMalloc(&p, 16); k<<<1, 5>>>(p); cudaFree(p); }",
    ]
    (warplab.folder / name).write_bytes(b"\r\n".join(lines))
    browser.open(write_page(warplab, name, status=120))
    assert browser.text("h1") == "script><b>'&amp; café.cu"
    assert browser.evaluate("document.title").startswith(browser.text("h1"))
    assert browser.text(".finding a") == "<!--<script> </script><b>'&amp; café.cu:4"
    shown = browser.each(".listing .own")
    assert shown[:2] == [f"// {HOSTILE}", "// café ÿÃ \ufffd \ufffd 🙂"]
    assert len(shown) == len(lines)
    assert "".join(browser.each("#line-4 mark")) == "p[threadIdx.x]"
    assert browser.text("#kernels h3").startswith("k<b>")
    assert (len(browser.each("script")), browser.each("img, b")) == (2, [])


def test_compile_error(warplab, browser):
    (warplab.folder / "broken.cu").write_text(
        f"int main() {{\n  return missing; // {HOSTILE}\n}}\n"
    )
    browser.open(write_page(warplab, "broken.cu", status=121))
    assert sections(browser) == ["summary", "findings", "source"]
    assert browser.text(".verdict .headline") == "The program did not build"
    assert HOSTILE in browser.text("#findings pre")
    assert "missing" in browser.text("#line-2 .label")


def test_crash_no_launch_and_no_checks(warplab, browser):
    browser.open(write_page(warplab, CASES, args=["crash"], status=139))
    assert browser.text(".verdict .headline") == "The program crashed"
    assert sections(browser) == PROFILED
    browser.open(write_page(warplab, CASES))
    assert browser.text(".verdict .headline") == "No kernel was launched"
    assert sections(browser) == ["summary", "source"]
    browser.open(write_page(warplab, CASES, "--no-check", args=["huge"]))
    assert browser.text(".verdict .headline") == "Not checked for bugs"
    browser.type("#find-index", str(2**24 - 1))
    assert browser.text(".arithmetic h3") == "Thread 255 of block 65535"


def test_thousands_of_launches(pages, browser):
    browser.open(pages("many"))
    assert "5,000 launches" in browser.text("#summary")
    assert "2,000 of the 5,001 copies and kernels" in browser.text("#timeline")


def test_several_files_of_which_one_is_huge(warplab, browser):
    filler = f"// {'<' * 90}\n" * 20_000
    kernel = "__global__ void far(int *p) { p[32 * threadIdx.x] = 1; }\n"
    (warplab.folder / "far.cuh").write_text(filler + kernel + filler)
    (warplab.folder / "helper.c").write_text("int helper(void) { return 0; }\n")
    (warplab.folder / "main.cu").write_text(
        '#include "far.cuh"\n'
        "int main() { int *p; cudaMalloc(&p, 4096); far<<<1, 32>>>(p); return cudaFree(p); }\n"
    )
    browser.open(write_page(warplab, "main.cu", "helper.c"))
    assert browser.each("#source option") == ["main.cu", "helper.c", "far.cuh"]
    assert browser.text("#line-20001[aria-selected=true] .own") == kernel.strip()
    assert "of the 40,001 lines of this file" in browser.text("#source")
    browser.choose("#source select", "helper.c")
    assert browser.each(".listing .own") == ["int helper(void) { return 0; }"]


@pytest.mark.parametrize("case", ["transpose", "patterns", "shapes", "race"])
def test_no_choice_leaves_a_hole_in_the_page(pages, browser, case):
    browser.open(pages(case))
    holes = "document.querySelector('main').outerHTML.match(/NaN|undefined|Infinity|∞/g) ?? []"
    choose = "(e.parentNode.value = e.value, e.parentNode.dispatchEvent(new Event('change')))"
    assert not any(browser.each("option", f"({choose}, {holes})"))
    assert not any(browser.each(".listing .row, main button", f"(e.click(), {holes})"))


def test_refused_header_is_marked(warplab, browser):
    (warplab.folder / "blas.cu").write_text("#include <cusolverDn.h>\nint main() {}\n")
    browser.open(write_page(warplab, "blas.cu", status=122))
    assert "cuSOLVER" in browser.text("#line-1 .label")


@pytest.mark.parametrize("output", [["k.cuh"], ["out", "--json", "out"], ["missing/a.html"]])
def test_page_overwrites_nothing_of_value(warplab, output):
    assert warplab("run", CASES, "--html", *output).returncode == 2
    assert list(warplab.folder.iterdir()) == []


def test_lab(warplab, browser):
    browser.open(write_page(warplab, "vector_add", "--solution", args=["n=1000"]))
    assert browser.text("h1") == "vector_add"
    assert sections(browser) == PROFILED
    assert "[i]" in browser.text("[aria-selected=true] .own")
