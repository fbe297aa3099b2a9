"""An installation works wherever it is moved, and serves other projects' builds."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from sandbox import LIBRARIES, PREFIX, SOURCE, Sandbox

BUILD = PREFIX.parent
PROGRAM = """
#include <dayu/task.h>
int main(void) { dayu_task_begin("step"); return !dayu_task_current(); }
"""


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """A full installation, made under a relative name and then moved to one with a space."""
    box = Sandbox(tmp_path_factory.mktemp("moved"))
    if (BUILD / "cmake_install.cmake").exists():
        box.run(["cmake", "--install", BUILD, "--prefix", "first"])
    else:
        shutil.copytree(PREFIX, box / "first", symlinks=True)
    yield (box / "first").rename(box / "second place")
    shutil.rmtree(box.folder)


def trace(box, prefix):
    script = "import dayu\nwith dayu.task('write'): h5py.File('a.h5', 'w')['x'] = np.arange(9)"
    box.run([prefix / "bin/dayu-run", "--dir", box.trace, "--", *box.command(script)])


def test_the_promised_paths_are_there(moved):
    for path in ("bin/dayu-run", "bin/dayu-analyze", "include/dayu/task.h", "lib/dayu/python/dayu"):
        assert (moved / path).exists()
    assert [path.name for path in (moved / "lib/dayu/plugin").iterdir()] == ["libdayu_vol.so"]


def test_traces_reports_and_draws_after_a_move(box, moved):
    trace(box, moved)
    analyzer = moved / "bin/dayu-analyze"
    report = json.loads(box.run([analyzer, "report", box.trace, "--format", "json"]).stdout)
    assert "write" in [task["name"] for task in report["tasks"]]
    for name, start in (("a.svg", b"<?xml"), ("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")):
        assert box.run([analyzer, "graph", box.trace, "--output", name]).stderr == ""
        assert (box / name).read_bytes().startswith(start)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_opens_nothing_of_the_checkout_or_its_environment(box, moved):
    if not (moved / "lib/dayu/runtime").exists():
        pytest.skip("this build uses libraries outside the checkout, and carries none")
    trace(box, moved)
    for words in (["graph", box.trace, "--output", "a.png"], ["report", box.trace, "--verify"]):
        watch = ["strace", "-f", "-z", "-e", "trace=open,openat", "-o", "calls"]
        box.run([*watch, moved / "bin/dayu-analyze", *words], LD_LIBRARY_PATH="")
        opened = [Path(path).resolve() for path in re.findall(r'"(/[^"]*)"', (box / "calls").read_text())]
        # Fontconfig also lists the rules that it does not apply, if their folder is there.
        opened = [path for path in opened if "conf.avail" not in path.parts]
        assert any(path.is_relative_to(moved / "lib/dayu/runtime") for path in opened)
        assert [path for path in opened if {SOURCE, LIBRARIES.resolve()} & set(path.parents)] == []
    assert re.search(r"^graphviz .*: EPL", (moved / "lib/dayu/runtime/README").read_text(), re.MULTILINE)


def test_a_traced_program_gets_nothing_that_is_carried(box, moved):
    script = box.command("print(os.environ, open('/proc/self/maps').read())")
    done = box.run([moved / "bin/dayu-analyze", "doctor", "--", *script])
    assert "libdayu_vol.so" in done.stderr and "dayu/runtime" not in done.stderr


def test_the_doctor_finds_a_missing_part(box):
    shutil.copytree(PREFIX, box / "broken", ignore=shutil.ignore_patterns("libdayu_vol.so"))
    done = box.run(["broken/bin/dayu-analyze", "doctor", "--fail-on", "warning", "--", "true"], status=1)
    assert "libdayu_vol.so is missing" in done.stdout


def assert_finds_the_tracer(box, prefix, program):
    box.run([program], status=1)
    box.run([prefix / "bin/dayu-run", program])


def test_the_cmake_package(box, moved):
    (box / "use.c").write_text(PROGRAM)
    (box / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.20)
        project(use C)
        find_package(dayu 0.1 REQUIRED)
        add_executable(use use.c)
        target_link_libraries(use dayu::task)
    """)
    box.run(["cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={moved}"])
    box.run(["cmake", "--build", "build"])
    assert_finds_the_tracer(box, moved, box / "build/use")


def test_the_pkg_config_file(box, moved):
    (box / "use.c").write_text(PROGRAM)
    flags = box.run(["pkg-config", "--cflags", "--libs", "dayu"], PKG_CONFIG_PATH=moved / "lib/pkgconfig")
    box.run(["cc", "use.c", "-o", "use", *shlex.split(flags.stdout)])
    assert_finds_the_tracer(box, moved, box / "use")


def test_the_python_package_installs_with_pip(box):
    shutil.copytree(SOURCE / "connector/python", box / "source")
    offline = ["--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    box.run([sys.executable, "-m", "pip", "install", *offline, "--target", "site", "./source"])
    script = "import dayu; print(dayu.__file__, dayu.tracing())"
    assert (
        box.traced("a", script, PYTHONPATH=box / "site").stdout == f"{box / 'site/dayu/__init__.py'} True\n"
    )


def test_the_module_file(box, moved):
    modulecmd = shutil.which("modulecmd")
    if not modulecmd:
        pytest.skip("needs Environment Modules")
    script = 'eval "$("$0" bash load dayu)"; command -v dayu-run; echo "[$HDF5_PLUGIN_PATH]"'
    done = box.run(["bash", "-c", script, modulecmd], MODULEPATH=moved / "share/dayu/modulefiles")
    assert done.stdout == f"{moved}/bin/dayu-run\n[]\n"


def test_every_package_has_the_programs_version(box):
    version = box.run(["dayu-run", "--version"]).stdout.split()[1]
    for path in (
        "connector/python/pyproject.toml",
        "packaging/conda/recipe.yaml",
        "packaging/spack/package.py",
    ):
        assert re.search(rf'version\W+{re.escape(version)}"', (SOURCE / path).read_text()), path


def test_a_build_for_compute_nodes_needs_no_library_of_the_analyzer(box):
    options = ["-DDAYU_BUILD_ANALYZER=OFF", "-DDAYU_BUILD_TESTS=OFF", f"-DCMAKE_PREFIX_PATH={LIBRARIES}"]
    box.run(["cmake", "-S", SOURCE, "-B", "build", "-G", "Ninja", *options])
    assert not re.search("GLIB|GRAPHVIZ|JANSSON|CMOCKA", (box / "build/CMakeCache.txt").read_text())


def test_make_says_what_to_install_without_conda(box):
    for name in ("Makefile", "environment.yml"):
        shutil.copy(SOURCE / name, box.folder)
    done = box.run([shutil.which("make")], status=2, PATH=box.folder, CONDA_EXE="", MAMBA_EXE="")
    assert "install micromamba, mamba or conda" in done.stderr
