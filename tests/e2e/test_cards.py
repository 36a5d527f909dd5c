"""Several cards: --gpus, peers, and what is used on the wrong one."""

import shutil

import pytest

from harness import PROGRAMS, marked_lines

CARDS = PROGRAMS / "cards/cards.cu"


def run(warplab, case, *options, cards=2, **more):
    return warplab.run(CARDS, "--gpus", cards, *options, args=[case], **more)


@pytest.mark.parametrize("tier", ["never", "always"])
def test_two_cards_used_rightly_have_no_finding(warplab, tier):
    result = run(warplab, "right", env={"WARPLAB_COMPILE": tier})
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr
    assert {launch.get("card", 0) for launch in result.report["launches"]} == {0, 1}


@pytest.mark.parametrize("case", ["memory", "revoked"])
@pytest.mark.parametrize("tier", ["never", "always"])
def test_another_cards_memory_is_explained_at_the_access(warplab, case, tier):
    result = run(warplab, case, env={"WARPLAB_COMPILE": tier})
    (finding,) = result.findings()
    assert finding["kind"] == "wrong-card"
    assert finding["message"] == "a kernel on device 1 uses `from`, which is on device 0"
    assert [finding["locations"][0]["line"]] == marked_lines(CARDS, "// reaches")
    assert "Assertion" not in result.stderr


@pytest.mark.parametrize(
    ("case", "kind", "words"),
    [
        ("stream", "api-error", "the stream belongs to device 0, but the launch is on device 1"),
        ("event", "api-error", "the event belongs to device 0, but the stream is on device 1"),
        ("unordered", "stream-race", "the default stream of device 1"),
    ],
)
def test_a_mistake_between_cards_is_explained(warplab, case, kind, words):
    result = run(warplab, case)
    assert (result.kinds(), words in result.stderr) == ([kind], True), result.stderr


def test_the_cards_work_at_the_same_time(warplab):
    result = run(warplab, "overlap", "--profile")
    assert "of these, on device 1" in result.stderr
    first, second = [work for work in result.report["timeline"] if work["bytes"] == 64 << 20]
    assert (first.get("card", 0), second["card"], second["stream"]) == (0, 1, 0)
    assert first["start_ms"] < second["start_ms"] < first["end_ms"]


def test_a_peers_memory_is_timed_over_the_bus(warplab):
    own, remote = run(warplab, "remote", "--profile").report["launches"]
    assert (own["bound"] != "bus", remote["bound"]) == (True, "bus")


@pytest.mark.parametrize(
    ("cards", "visible", "expected"),
    [
        (3, "2,0", "cudaSuccess 0000:03:00.0 0000:01:00.0"),
        (3, "1,7,0", "cudaSuccess 0000:02:00.0"),
        (3, "GPU-3277", "cudaSuccess 0000:03:00.0"),
        (2, "", "cudaErrorNoDevice"),
        (1, "5", "cudaSuccess 0000:01:00.0"),
    ],
)
def test_the_visible_devices_choose_among_several_cards(warplab, cards, visible, expected):
    result = run(warplab, "list", cards=cards, env={"CUDA_VISIBLE_DEVICES": visible})
    assert result.stdout == expected


def test_nvidia_smi_lists_every_card(warplab):
    query = ["nvidia-smi", "--query-gpu=index,count,pci.bus_id", "--format=csv,noheader"]
    result = warplab("exec", "--gpus", 2, "--", *query)
    assert result.stdout == "0, 2, 0000:01:00.0\n1, 2, 0000:02:00.0\n"
    assert warplab("exec", "--gpus", 2, "--", *query, "-i", 1).stdout == "1, 2, 0000:02:00.0\n"
    assert len(warplab("exec", "--gpus", 8, "--", "nvidia-smi", "-L").stdout.splitlines()) == 8


@pytest.mark.skipif(not shutil.which("mpirun"), reason="MPI is not installed")
def test_each_rank_has_a_card_and_passes_its_memory_to_mpi(warplab):
    source = PROGRAMS / "cards/ranks.cu"
    assert warplab("exec", "--", "nvcc", "-ccbin", "mpicxx", source).returncode == 0
    # Through shared memory alone, and on however few cores.
    mpirun = "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader -n 2"

    def ranks(case):
        return warplab("exec", "--", *mpirun.split(), "./a.out", case)

    result = ranks("right")
    assert (result.returncode, result.stdout) == (0, "856\n856\n"), result.stderr
    result = ranks("early")
    assert (result.returncode, "MPI waits for no stream" in result.stderr) == (120, True)
    assert f"ranks.cu:{marked_lines(source, '// sends')[0]}" in result.stderr
    result = ranks("persistent")
    assert (result.returncode, "device memory in MPI_Send_init" in result.stderr) == (122, True)
