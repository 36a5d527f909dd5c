#!/usr/bin/env python3
"""Fetches from conda-forge what warplab does not take from the system. It needs Python's pip.

scripts/fetch.py cccl                     Thrust, CUB and libcu++, into .deps/cccl
scripts/fetch.py FOLDER PACKAGE...        an environment of these packages, as in "clangxx 19.*"

Whatever is already in place is left alone.
"""

from __future__ import annotations

import asyncio
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RATTLER = "py-rattler==0.25.0"  # it runs on Python 3.8, and so on older clusters
# It holds only headers, so every processor takes this one file.
CCCL = 'cccl[sha256="c78b0ba30cfb2e7187cba4bfdbaaab86368093bce7a4bd1820eeb03ce008444e"]'  # 3.2.0
CCCL_FOLDER = Path(__file__).resolve().parents[1] / ".deps/cccl"


def install(packages: list[str], prefix: Path, scratch: Path, platform: str | None = None) -> None:
    """The packages are unpacked in scratch/packages, and installed from there."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    os.environ["PIP_ROOT_USER_ACTION"] = "ignore"  # nothing goes into the system's folders
    if subprocess.run([*pip, "--target", scratch / "python", RATTLER], check=False).returncode:
        sys.exit(
            f"fetch: pip could not install {RATTLER}, which needs Python 3.8 or later, and PyPI"
        )
    sys.path.insert(0, str(scratch / "python"))
    rattler = importlib.import_module("rattler")

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            packages,
            gateway=rattler.Gateway(cache_dir=scratch / "index"),
            platforms=[platform] if platform else None,
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, scratch / "packages", show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors have no class in common
        sys.exit(f"fetch: conda-forge did not supply {', '.join(packages)}: {error}")


def install_cccl(scratch: Path) -> None:
    install([CCCL], scratch / "prefix", scratch, "linux-64")
    (licence,) = scratch.glob("packages/cccl-*/info/licenses/LICENSE")
    shutil.rmtree(CCCL_FOLDER, ignore_errors=True)
    shutil.move(scratch / "prefix/include/cccl", CCCL_FOLDER)
    shutil.copy(licence, CCCL_FOLDER)


def main(arguments: list[str]) -> None:
    is_cccl = arguments == ["cccl"]
    if not is_cccl and len(arguments) < 2:
        sys.exit(__doc__)
    folder = CCCL_FOLDER if is_cccl else Path(arguments[0]).absolute()
    packages = [CCCL] if is_cccl else arguments[1:]
    receipt, wanted = folder / ".fetched", "\n".join(packages)
    if receipt.exists() and receipt.read_text() == wanted:
        return
    print(f"fetch: filling {folder} from conda-forge", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # On the folder's own disk, so that files are linked and not copied.
    with tempfile.TemporaryDirectory(prefix=".fetch-", dir=folder.parent) as scratch:
        if is_cccl:
            install_cccl(Path(scratch))
        else:
            install(packages, folder, Path(scratch))
    receipt.write_text(wanted)


if __name__ == "__main__":
    main(sys.argv[1:])
