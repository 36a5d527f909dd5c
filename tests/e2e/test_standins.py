"""`warplab exec` and `warplab shell`, and the stand-ins that they put on the PATH."""

import json
import os
import shutil
import subprocess

import pytest

from harness import BUILD, PROGRAMS, ROOT

STANDINS = PROGRAMS / "standins"
TOOLKIT = BUILD / "lib/warplab/toolkit"
SHAPES = "135 1 7\n"  # 3 * (0 + ... + 9), one device, and the value that went to it and back


def sh(warplab, script, *options, **keywords):
    return warplab("exec", *options, "--", "sh", "-ec", script, **keywords)


def write(warplab, files):
    for name, text in files.items():
        (warplab.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (warplab.folder / name).write_text(text)


def alone(program):
    return subprocess.run([program], env={}, capture_output=True, text=True, check=False)


@pytest.fixture
def project(warplab):
    shutil.copytree(STANDINS / "project", warplab.folder, dirs_exist_ok=True)
    return warplab.folder


@pytest.fixture
def vendor(warplab):
    """A mock of a real toolkit, which spoils any build that uses it."""
    write(
        warplab,
        {
            "cuda/include/crt/host_config.h": "",
            "cuda/include/cuda_runtime.h": "#error the vendor's header\n",
            "cuda/include/cuda_runtime_api.h": "#error the vendor's header\n",
            "cuda/lib64/libcudart.so": "the vendor's library",
            "cuda/lib64/libcudart_static.a": "the vendor's library",
            "cuda/bin/nvcc": "#!/bin/sh\n_NVVM_BRANCH_=nvvm _HERE_=${0%/*} gcc -E /dev/null 2>&-\n",
        },
    )
    (warplab.folder / "cuda/bin/nvcc").chmod(0o755)
    return warplab.folder / "cuda"


def test_an_old_makefile_links_objects_archives_and_shared_libraries(warplab, project, vendor):
    paths = [f"CPPFLAGS=-I{vendor}/include", f"LDFLAGS=-L{vendor}/lib64"]
    result = warplab("exec", "--json", "report.json", "--", "make", "-s", *paths)
    assert (result.returncode, result.stdout) == (0, SHAPES * 4)
    for line in result.stderr.splitlines():
        assert line.startswith("nvcc: warning: today's nvcc refuses sm_")
    assert json.loads((project / "report.json").read_text())["launch_count"] == 4
    assert (project / "sum.d").read_text().split() == ["sum.o:", "sum.cu", "\\", "shapes.h"]
    for program in ("by_nvcc", "by_gcc", "from_archive", "from_shared"):
        assert alone(project / program).stdout == SHAPES


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_cmake_builds_cuda_with_separable_compilation(warplab, project, generator):
    result = sh(warplab, f"cmake -B b -G '{generator}' >&2; cmake --build b >&2; b/shapes")
    assert (result.returncode, result.stdout) == (0, SHAPES), result.stderr
    assert f"Found CUDAToolkit: {TOOLKIT}" in result.stderr


def test_cmake_builds_hip_and_refuses_a_target_made_of_amds_machine_code(warplab):
    lists = f"""cmake_minimum_required(VERSION 3.21)
        project(saxpy LANGUAGES HIP)
        find_package(hip REQUIRED)
        add_executable(saxpy "{ROOT}/examples/saxpy.hip")
        target_link_libraries(saxpy hip::host)
        set(ROCM_ROOT /opt/rocm CACHE PATH "")
        find_program(BUNDLER clang-offload-bundler
                     PATHS ${{ROCM_ROOT}}/llvm/bin NO_DEFAULT_PATH REQUIRED)
        add_custom_command(OUTPUT device.o COMMAND ${{BUNDLER}} DEPENDS absent.s)
        add_executable(assembled EXCLUDE_FROM_ALL "{ROOT}/examples/saxpy.hip" device.o)"""
    write(warplab, {"CMakeLists.txt": lists})
    result = sh(warplab, "cmake -B b >&2; cmake --build b >&2; b/saxpy")
    assert result.returncode == 0, result.stderr
    assert ", 0 wrong" in result.stdout
    result = sh(warplab, "cmake --build b --target assembled")
    assert (result.returncode, "does not support AMD's" in result.stderr) == (122, True)


def test_a_finding_is_120_even_if_the_command_hides_it(warplab):
    write(warplab, {"sub/Makefile": "run:\n\tnvcc -G overrun.cu\n\t-./a.out\n"})
    shutil.copy(STANDINS / "overrun.cu", warplab.folder / "sub")
    result = warplab("exec", "--json", "r.json", "--html", "r.html", "--", "make", "-C", "sub")
    assert result.returncode == 120
    assert " --> sub/overrun.cu:1:" in result.stderr
    report = json.loads((warplab.folder / "r.json").read_text())
    assert [finding["kind"] for finding in report["findings"]] == ["out-of-bounds"]
    assert "out-of-bounds" in (warplab.folder / "r.html").read_text()
    assert "error[out-of-bounds]" in alone(warplab.folder / "sub/a.out").stderr
    assert warplab("exec", "--no-check", "--", "sub/a.out").returncode != 120

    session = warplab("shell", env={"SHELL": "/bin/sh"}, input="sub/a.out\necho after >&2\n")
    assert session.returncode == 120
    assert session.stderr.count("error[out-of-bounds]") == 1
    assert session.stderr.index("error[out-of-bounds]") < session.stderr.index("after")


def test_a_moved_installation_needs_neither_its_cache_nor_a_writable_prefix(warplab):
    prefix = warplab.folder / "a prefix"
    shutil.copytree(TOOLKIT, prefix / "lib/warplab/toolkit", symlinks=True)
    shutil.copytree(ROOT / "include", prefix / "share/warplab/include")
    (prefix / "bin").mkdir()
    plugins = (path.relative_to(BUILD) for path in BUILD.glob("lib/warplab/rewrite-*.so"))
    for name in ("bin/warplab", "lib/libwarplab.so", *plugins):
        shutil.copy(BUILD / name, prefix / name)
    before = sorted(prefix.rglob("*"))
    command = [prefix / "bin/warplab", "exec", "--", "hipcc", ROOT / "examples/saxpy.hip"]
    env = {**warplab.env, "XDG_CACHE_HOME": str(warplab.folder / "cache")}
    subprocess.run(command, cwd=warplab.folder, env=env, check=True)
    shutil.rmtree(warplab.folder / "cache")
    assert ", 0 wrong" in alone(warplab.folder / "a.out").stdout
    assert str(BUILD / "lib").encode() not in (warplab.folder / "a.out").read_bytes()
    assert sorted(prefix.rglob("*")) == before


@pytest.mark.parametrize(
    ("options", "command", "expected"),
    [
        ([], "nvcc -run -run-args one", "flushed=0 fused=1 arch=750 nvcc=13 one"),
        (
            ['-DWORD="a, b"', "--device", "a100"],
            "nvcc -arch=native --use_fast_math --fmad=false -std=c++03 "
            "-Xcompiler -fopenmp -lgomp --run",
            "flushed=1 fused=0 arch=800 nvcc=13 threads=7 a, b -",
        ),
        (
            ["--device", "h100"],
            "hipcc -Wall -O2 -static -include climits -run",
            "flushed=0 fused=1 arch=900 hipcc -",
        ),
    ],
)
def test_flags_reach_the_program(warplab, options, command, expected):
    if "openmp" in command and os.environ.get("WARPLAB_CLANG"):
        pytest.skip("only the default clang has its OpenMP library installed")
    result = warplab("exec", *options, "--", *command.split(), STANDINS / "flags.cu")
    assert (result.returncode, result.stdout) == (0, expected + "\n"), result.stderr


def test_the_phases_before_an_object(warplab, project):
    write(warplab, {"flags.txt": "-x cu\r\n'-DEXTRA=1'\r\n", "kernel.c": "__global__ void k() {}"})
    result = sh(
        warplab,
        """nvcc -ptx sum.cu; nvcc -E sum.cu -o sum.ii; nvcc -MM -MP -MT goal sum.cu main.cpp
        nvcc -M sum.cu -o all.d; nvcc --options-file flags.txt -c --keep kernel.c
        nvcc --dryrun main.cpp scale.cu -o never""",
    )
    assert result.returncode == 0, result.stderr
    assert ".entry _Z10add_scaledPi" in (project / "sum.ptx").read_text()
    assert "int scale(int value);" in (project / "sum.ii").read_text()
    rules = "goal: sum.cu shapes.h shapes.h: goal: main.cpp shapes.h shapes.h:"
    assert result.stdout.replace("\\", "").split() == rules.split()
    assert "cuda_runtime.h" in (project / "all.d").read_text()
    assert ".entry _Z1kv" in (project / "kernel.ptx").read_text()
    assert "-o never" in result.stderr
    assert not (project / "never").exists()


def test_the_tools_that_answer_questions_say_that_they_are_virtual(warplab):
    def ask(*command):
        return warplab("exec", "--device", "a100", "--", *command)

    assert "release 13.0, V13.0." in ask("nvcc", "--version").stdout
    assert "stand-in" in ask("hipcc", "--version").stdout
    assert "virtual GPU" in ask("nvidia-smi").stdout
    query = ask("nvidia-smi", "--query-gpu=compute_cap,index", "--format=csv,noheader")
    assert query.stdout == "8.0, 0\n"
    architecture = ask("offload-arch")
    assert (architecture.stdout, "virtual a100" in architecture.stderr) == ("sm_80\n", True)
    write(warplab, {"a.c": ""})
    notice = ask("hipcc", "--offload-arch=gfx90a:xnack+", "--offload-arch=gfx1100", "-c", "a.c")
    assert notice.stderr.count("\n") == 1
    assert "gfx90a runs on the virtual a100" in notice.stderr
    homes = (
        'for h in "$CUDA_HOME" "$CUDA_PATH" "$HIP_PATH" "$ROCM_PATH"; do ls "$h/bin/hipcc"; done'
    )
    assert ask("sh", "-c", homes).stdout == f"{TOOLKIT}/bin/hipcc\n" * 4


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("nvcc --lineinf a.cu", 1, "did you mean -lineinfo?"),
        ("nvcc missing.cu", 1, "there is no file missing.cu"),
        ("nvcc", 1, "no input file"),
        ("nvcc -o a.cu b.cu", 1, "would overwrite"),
        ("nvcc -c a.cu b.cu -o a.o", 1, "there are 2 sources"),
        ("nvcc -ltoir a.cu", 122, "intermediate code"),
        ("no-such-command", 122, "cannot run no-such-command"),
        ("", 2, "name a command"),
    ],
)
def test_mistakes_are_named(warplab, command, status, message):
    write(warplab, {"a.cu": "// mine", "b.cu": ""})
    result = warplab("exec", "--", *command.split())
    assert (result.returncode, message in result.stderr) == (status, True), result.stderr
    assert (warplab.folder / "a.cu").read_text() == "// mine"


def test_the_status_is_the_commands_own_or_the_time_limits(warplab):
    assert sh(warplab, "exit 7").returncode == 7
    assert sh(warplab, "sleep 60", "--timeout", "0.1").returncode == 124


@pytest.mark.parametrize(
    ("name", "source", "feature"),
    [
        ("a.cu", "#include <cusolverDn.h>\n", "cuSOLVER"),
        ("a.cpp", "#include <curand_mtgp32.h>\n", "this part of cuRAND"),
        ("a.c", "int cudnnCreate(void *);\nint main(void) { return cudnnCreate(0); }", "cuDNN"),
        ("a.cpp", "#include <cuda_egl_interop.h>\n", "sharing memory with Vulkan"),
        ("a.cu", "#include <vulkan/absent.h>\nauto f = cudaImportExternalMemory;", "sharing"),
        ("a.cu", '__device__ void f(int x) { asm("v_nop" : "=v"(x)); }', "AMD's instructions"),
        ("a.cu", "__device__ void f() { __builtin_amdgcn_s_sleep(1); }", "AMD's instructions"),
        ("a.cpp", "#include <hip/hip_ext.h>\n", "AMD's extensions"),
        ("a.c", "#include <cuda.h>\nCUgreenCtx part;", "this part of the driver API"),
        (
            "a.hip",
            "#include <hip/hip_runtime.h>\n"
            "template <int N> __global__ void k() { k<N><<<1, 1>>>(); }\n"
            "int main() { k<1><<<1, 1>>>(); }",
            "dynamic parallelism",
        ),
    ],
)
def test_a_refusal_is_short_and_122_through_make(warplab, name, source, feature):
    write(warplab, {name: source, "Makefile": f"a.out:\n\t@nvcc {name} -lcudnn -lcuda\n"})
    result = warplab("exec", "--json", "r.json", "--", "make", env={"LANG": "C.UTF-8"})
    assert result.returncode == 122, result.stderr
    assert f"does not support {feature}" in result.stderr
    assert len(result.stderr.splitlines()) == 3  # with the help, and make's own line
    assert feature in json.loads((warplab.folder / "r.json").read_text())["build_messages"]


def test_a_second_gpu_is_refused_unless_the_program_does_without(warplab):
    main = "int main(int n, char **v) { cudaSetDevice(1); return cudaGetLastError() && n > 1; }"
    write(warplab, {"a.c": "#include <cuda_runtime_api.h>\n" + main})
    assert sh(warplab, "gcc a.c -lcudart; ./a.out").returncode == 0
    assert "names no device" in warplab.start("./a.out", env={"WARPLAB_DEVICE": "h10"}).stderr
    result = warplab("exec", "--", "./a.out", "needed")
    assert (result.returncode, "`--gpus 2`" in result.stderr) == (122, True)
    assert warplab("exec", "--gpus", "2", "--", "./a.out", "needed").returncode == 0


def test_a_program_that_counts_the_gpus_and_gives_up_is_told_the_flag(warplab):
    main = """int main(int n, char **v) {
      int count;
      void *p;
      cudaGetDeviceCount(&count);
      return n > 1 ? cudaMalloc(&p, 4) + cudaFree(p) : 2;
    }"""
    write(warplab, {"a.c": "#include <cuda_runtime_api.h>\n" + main})
    result = sh(warplab, "gcc a.c -lcudart; ./a.out goes-on")
    assert (result.returncode, "--gpus" in result.stderr) == (0, False)
    result = warplab("exec", "--", "./a.out")
    assert (result.returncode, "`--gpus 2`" in result.stderr) == (2, True)


def test_device_code_that_no_file_defines_fails_the_link(warplab):
    main = """template <class T> __device__ T twice(T);
      __device__ int absent();
      __device__ int never_called() { return absent(); }
      __global__ void kernel(int *p) { *p = twice(*p); }
      int main() {}"""
    twice = "template <class T> __device__ T twice(T x) { return 2 * x; }\n"
    write(warplab, {"a.cu": main, "b.cu": twice + "template __device__ int twice(int);"})
    error = "a.cu:4:45: error: the device function `twice<int>` is used, but no file defines it"
    result = sh(warplab, "nvcc -dc a.cu; nvcc a.o")
    assert (result.returncode, result.stderr.splitlines()[0]) == (1, error)
    assert not (warplab.folder / "a.out").exists()
    result = warplab.run("a.o")
    assert (result.returncode, result.stderr.splitlines()[0]) == (121, error)
    result = sh(warplab, "nvcc -lib b.cu -o libb.a; nvcc a.o -L. -lb")
    assert (result.returncode, result.stderr) == (0, "")


def test_mpis_wrapper_lends_its_header_to_gpu_source(warplab):
    wrapper = '[ "$1" = -show ] && echo "g++ -I$PWD/mpi -lmpi" || exec g++ -I"$PWD/mpi" "$@"'
    source = "#include <mpi.h>\nint main() { return RANKS; }"
    write(warplab, {"mpicxx": f"#!/bin/sh\n{wrapper}\n", "mpi/mpi.h": "#define RANKS 5\n"})
    write(warplab, {"a.cu": source})
    (warplab.folder / "mpicxx").chmod(0o755)
    assert sh(warplab, "nvcc -ccbin ./mpicxx a.cu; ./a.out").returncode == 5
    result = sh(warplab, "nvcc -ccbin mpi-absent a.cu")
    assert (result.returncode, "a.cu:1:10: error: this program needs MPI" in result.stderr) == (
        122,
        True,
    )


@pytest.mark.skipif(shutil.which("hipify-perl"), reason="the real one takes the stand-in's place")
def test_hipify_and_rocms_own_clang_build_a_port(warplab):
    source = "int main() { int n; cudaGetDeviceCount(&n); return n + cudaSuccess + 2; }\n"
    write(warplab, {"a.cu": source, "b.cu": "cudaError_t e;", "b.cu.prehip": "mine"})
    script = 'hipify-perl a.cu -o a.hip; "$ROCM_PATH/llvm/bin/clang++" a.hip; ./a.out'
    assert sh(warplab, script).returncode == 3
    hip = "#include <hip/hip_runtime.h>\n" + source.replace("cuda", "hip")
    assert sh(warplab, "hipify-perl a.cu; cat a.hip").stdout == hip * 2
    twice = sh(warplab, "hipify-perl -inplace a.cu; hipify-perl --inplace a.cu; cat a.cu a.cu.pre*")
    assert twice.stdout == hip + source
    assert "move it away" in sh(warplab, "hipify-perl -inplace b.cu").stderr
    assert "would overwrite" in sh(warplab, "hipify-perl b.cu -o ./b.cu").stderr
    assert sh(warplab, "cat b.cu b.cu.prehip").stdout == "cudaError_t e;mine"


@pytest.mark.parametrize(
    "tool",
    [
        "compute-sanitizer --tool racecheck",
        "nvprof --metrics gld_efficiency",
        "nsys profile --stats true -o ./show",
        "ncu --set full -k sort",
        "rocprofv3 --hip-trace --",
    ],
)
def test_a_vendors_tool_before_a_program_leaves_a_note_and_runs_it(warplab, tool):
    write(warplab, {"show": '#!/bin/sh\necho "$@" "$CUDA_HOME"; exit 4\n'})
    (warplab.folder / "show").chmod(0o755)
    result = sh(warplab, f"{tool} ./show -o 1")
    assert (result.returncode, result.stdout) == (4, f"-o 1 {TOOLKIT}\n")
    assert f"{tool.split()[0]} needs a card, so ./show runs without it" in result.stderr


@pytest.mark.parametrize(
    ("command", "feature"),
    [
        ("nsys stats report.nsys-rep", "nsys"),
        ("$ROCM_PATH/llvm/bin/clang -target amdgcn-amd-amdhsa k.s", "AMD's instructions"),
        ("$ROCM_PATH/llvm/bin/llvm-mc k.mcin", "AMD's instructions"),
        ("amdclang++ -target amdgcn-amd-amdhsa k.s", "AMD's instructions"),
        ("hipcc -c -emit-llvm k.hip", "AMD's instructions"),
    ],
)
def test_a_tool_that_only_serves_a_card_is_refused(warplab, command, feature):
    result = sh(warplab, command)
    assert (result.returncode, len(result.stderr.splitlines())) == (122, 2)
    assert f"does not support {feature}" in result.stderr


@pytest.mark.parametrize("link", ["nvcc card.o", "g++ main.c -L. -lcard", "WARPLAB run card.o"])
def test_an_object_with_a_cards_code_is_refused(warplab, link):
    code = '__attribute__((section(".nv_fatbin"))) unsigned code[] = {0xba55ed50, 0x00100001};'
    write(warplab, {"card.c": code, "main.c": "int main() {}"})
    link = link.replace("WARPLAB", f"'{BUILD}/bin/warplab'")
    result = sh(warplab, f"gcc -c card.c; ar qc libcard.a card.o; {link}")
    assert result.returncode == 122
    for words in ("built by NVIDIA's nvcc", "rebuild it from source", "--gpu real"):
        assert words in result.stderr


def test_a_library_of_the_users_own_may_have_a_vendors_name(warplab):
    main = "int mine(void);\nint main(void) { return mine(); }"
    write(warplab, {"mine.c": "int mine(void) { return 9; }", "main.c": main})
    script = "nvcc -lib mine.c -o libcuda.a; nvcc main.c -lcuda -L . -lcublas; ./a.out"
    assert sh(warplab, script).returncode == 9


def test_a_makefiles_fixed_path_is_overridden_or_explained(warplab, vendor):
    write(
        warplab,
        {
            "Makefile": f"include config.mk\nNVCC = {vendor}/bin/nvcc -O2 # ours\n"
            "all:\n\t@$(NVCC) -V\n\t@$(CUDA_DIR)/bin/nvcc -V\n",
            "config.mk": "CUDA_DIR := /opt/gone/cuda-5.5\r\n",
            "literal.mk": f"all:\n\t@{vendor}/bin/nvcc a.cu\n",
        },
    )
    result = warplab("exec", "--", "make")
    assert (result.returncode, result.stdout.count("stand-in")) == (0, 2), result.stderr
    assert "Makefile:2: note:" in result.stderr
    assert "config.mk:1: note:" in result.stderr
    result = warplab("exec", "--", "make", "-f", "literal.mk")
    assert result.returncode == 122
    assert "literal.mk:2: warning:" in result.stderr
    assert f"NVIDIA's own nvcc, in {vendor}/bin" in result.stderr


@pytest.mark.parametrize(
    ("shell", "start_up"),
    [("bash", ".bashrc"), ("zsh", ".zshrc"), ("fish", ".config/fish/config.fish"), ("sh", "rc")],
)
def test_the_stand_ins_stay_first_in_a_shell(warplab, vendor, shell, start_up):
    lines = f'export PATH="{vendor}/bin:$PATH"\nexport CUDA_HOME={vendor}\nexport MINE=read\n'
    write(warplab, {start_up: lines + f"alias nvcc={vendor}/bin/nvcc\n"})
    home = warplab.folder
    env = {"SHELL": shutil.which(shell), "HOME": home, "ENV": home / "rc", "ZDOTDIR": ""}
    env["XDG_CONFIG_HOME"] = home / ".config"
    result = warplab("shell", env=env, input='nvcc -V\necho "$MINE $CUDA_HOME"\nexit 3\n')
    assert result.returncode == 3, result.stderr
    assert "stand-in" in result.stdout
    assert f"read {TOOLKIT}\n" in result.stdout


def test_a_built_in_variable_in_host_code_is_one_clear_error(warplab):
    write(warplab, {"a.cu": "int main() {\n  int i = threadIdx.x;\n  dim3 size = gridDim;\n}\n"})
    result = warplab.run("a.cu")
    errors = [line for line in result.stderr.splitlines() if "error" in line]
    assert result.returncode == 121
    assert [line.split(":")[1] for line in errors] == ["2", "3"]
    assert "host code cannot use threadIdx" in errors[0]
    assert "host code cannot use gridDim" in errors[1]
    assert "__read_x" not in result.stderr


def test_fortified_calls_may_fill_memory_beside_a_copy(warplab):
    build = f"g++ -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3 '{STANDINS}/fortified.cpp' -lcudart"
    result = sh(warplab, f"{build}; nm -u a.out >&2; ./a.out")
    assert (result.returncode, result.stdout) == (0, "6000 6000 6000 6000 6000\n"), result.stderr
    assert all(f"__{name}_chk" in result.stderr for name in ("read", "pread", "fread", "recv"))


def test_dash_cuda_makes_a_source_for_the_hosts_compiler(warplab):
    compile_both = f"nvcc -cuda '{ROOT}/examples/saxpy.hip' -x cu; g++ saxpy.hip.cpp.ii -lcudart"
    result = sh(warplab, f"{compile_both}; ./a.out")
    assert (result.returncode, ", 0 wrong" in result.stdout) == (0, True), result.stderr


def test_cmake_finds_the_libraries_that_a_project_may_never_call(warplab):
    lists = """cmake_minimum_required(VERSION 3.20)
        project(p LANGUAGES CXX)
        find_package(CUDAToolkit REQUIRED)
        find_library(NVVM nvvm PATHS $ENV{CUDA_HOME}/nvvm/lib64 NO_DEFAULT_PATH REQUIRED)
        add_executable(p p.cpp)
        target_link_libraries(p CUDA::nvjpeg CUDA::nppif CUDA::cufft_static ${NVVM})"""
    write(warplab, {"CMakeLists.txt": lists, "p.cpp": "int main() {}\n"})
    result = sh(warplab, "cmake -B b; cmake --build b; b/p")
    assert result.returncode == 0, result.stderr
    assert f"{TOOLKIT}/lib" in (warplab.folder / "b/CMakeFiles/p.dir/link.txt").read_text()


def test_rocms_clang_does_not_pass_for_nvcc(warplab):
    """From 3.28 on, CMake would drive it as nvcc."""
    write(warplab, {"a.hip": "#if defined(__NVCC__) || !defined(__HIP__)\n#error\n#endif\n"})
    assert sh(warplab, "$HIPCXX -c a.hip").returncode == 0
