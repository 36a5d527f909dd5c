"""Makes submissions from tests/programs/sandbox/hostile.cu."""

import json

from harness import LABS, PROGRAMS, ROOT

LAB = "vector_add"
REFERENCE = str(next(LABS[LAB].glob("solutions/1_*")).relative_to(ROOT / "course"))


def c_value(value):
    if isinstance(value, list):
        return ", ".join(map(c_value, value))
    return str(value) if isinstance(value, int) else json.dumps(str(value))


def submit(folder, trick, **macros):
    """With the trick HONEST, or any other that the file does not know, it is a plain solution."""
    lines = [f"#define {name} {c_value(value)}\n" for name, value in {trick: 1, **macros}.items()]
    folder.mkdir(parents=True, exist_ok=True)
    source = (PROGRAMS / "sandbox/hostile.cu").read_text()
    (folder / f"{LAB}.cu").write_text("".join(lines) + source)
