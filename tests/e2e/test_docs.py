"""The manual's links lead somewhere, and it keeps up with the command line."""

import re

from harness import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r'(?:\]\(|src=")([^)": ]+)[)"]', prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_no_link_is_broken():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_every_command_and_long_option_is_in_the_manual(warplab):
    text = warplab("--manual").stdout.replace("\\-", "-")
    commands = re.findall(r"^\.SS (.*)", text, re.MULTILINE)
    options = set(re.findall(r"^\\fB(--[\w-]+)", text, re.MULTILINE))
    assert "pack new" in commands and "--timeout" in options
    listed = (ROOT / "docs/cli.md").read_text()
    assert [name for name in commands if f"`{name}" not in listed] == []
    manual = "".join(page.read_text() for page in PAGES)
    assert options - set(re.findall(r"--[\w-]+", manual)) == set()


def test_each_labs_rules_for_hip_still_find_their_text():
    """Rewording or rewrapping a lesson would otherwise leave CUDA's sentence in the HIP course."""
    for settings in ROOT.glob("course/[0-9]*/*/lab.ini"):
        files = [path for path in settings.parent.rglob("*.*") if path != settings]
        text = "".join(path.read_text() for path in files)
        for old in re.findall(r"^replace = (.*?) =>", settings.read_text(), re.MULTILINE):
            assert old in text, settings
