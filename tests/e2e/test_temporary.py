"""What a killed run leaves in the temporary folder."""

import os
import subprocess

from harness import WARPLAB

WAITS = '#include <stdio.h>\nint main() { puts("up"); fflush(stdout); getchar(); }\n'


def test_the_next_run_removes_only_what_dead_runs_left(warplab):
    temporary = warplab.folder / "tmp"
    (temporary / "warplab-run-abc123").mkdir(parents=True)
    warplab.env["TMPDIR"] = str(temporary)
    (warplab.folder / "waits.cu").write_text(WAITS)
    known = set(temporary.iterdir())

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [WARPLAB, "run", "waits.cu"]
        process = subprocess.Popen(command, cwd=warplab.folder, env=warplab.env, **pipes)
        assert process.stdout.readline() == b"up\n"
        own = set(temporary.iterdir()) - known
        known.update(own)
        assert own
        return process, own

    (alive, _), (killed, left) = start(), start()
    killed.kill()
    killed.communicate()
    model = str(next(iter(left)))[:-6]
    os.symlink(warplab.folder, model + "linked")
    if os.geteuid() == 0:
        os.mkdir(model + "others")
        os.chown(model + "others", 65534, 65534)
    before = set(temporary.iterdir())
    assert left <= before
    assert warplab("devices").returncode == 0
    assert set(temporary.iterdir()) == before - left
    alive.communicate()
    assert alive.returncode == 0
