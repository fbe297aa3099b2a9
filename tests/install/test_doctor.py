"""`dayu-analyze doctor` names each reason why a real program is not traced."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from old_hdf5 import system_flags
from sandbox import LIBRARIES, PREFIX, SOURCE

WRITER = "tests/install/writer.c"
PLUGINS = PREFIX / "lib/dayu/plugin"


def doctor(box, *command, flags=(), **variables):
    """The messages that are not "ok", and those that are, each by its code."""
    done = box.analyze("doctor", "--format", "json", *flags, "--", *command, **variables)
    checks = json.loads(done.stdout)["checks"]
    assert all(
        check["advice"] or check["code"] == "tracer-warning"
        for check in checks
        if check["verdict"] == "warning"
    )
    problems = {check["code"]: check["message"] for check in checks if check["verdict"] != "ok"}
    return problems, {check["code"]: check["message"] for check in checks if check["verdict"] == "ok"}


def test_a_sound_installation_has_no_warnings(box):
    text = box.analyze("doctor", "--fail-on", "note").stdout
    assert "Graphviz draws" in text and text.endswith("No warnings.\n")
    assert list(box.folder.iterdir()) == []


def test_says_what_was_traced_and_leaves_no_trace(box):
    (box / "scratch").mkdir()
    script = box.command("print('noise'); h5py.File('a.h5', 'w')['x'] = np.zeros(128)")
    problems, fine = doctor(box, *script, TMPDIR=box / "scratch")
    assert problems == {}
    assert "1 HDF5 file: 0 reads and 1 write of datasets, 1" in fine["traced"]
    assert "HDF5 1.14" in fine["hdf5-version"]
    assert sorted(path.name for path in box.folder.rglob("*")) == ["a.h5", "scratch", "script0.py"]


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"HDF5_VOL_CONNECTOR": "dayu"}, "plugin-not-on-path"),
        ({"HDF5_VOL_CONNECTOR": "dayu", "HDF5_PLUGIN_PATH": PREFIX / "lib"}, "plugin-not-on-path"),
        ({"HDF5_VOL_CONNECTOR": "dayu", "HDF5_PLUGIN_PATH": f"/gone:{PLUGINS}"}, "missing-plugin-folder"),
        ({"HDF5_VOL_CONNECTOR": "DaYu"}, "connector-misspelt"),
        ({"HDF5_VOL_CONNECTOR": "DaYu task=a"}, "connector-misspelt"),
        ({"HDF5_VOL_CONNECTOR": "async under_vol=0"}, "other-connector"),
        ({"DAYU_DIRS": "trace"}, "unknown-variable"),
        ({"DAYU_DIR": "/proc/sys/trace"}, "unwritable-folder"),
        ({"HDF5_VOL_CONNECTOR": "dayu dir=/dev/null/t", "HDF5_PLUGIN_PATH": PLUGINS}, "unwritable-folder"),
    ],
)
def test_finds_a_fault_of_the_environment(box, variables, code):
    assert list(doctor(box, **variables)[0]) == [code]


def test_only_fail_on_changes_the_status(box):
    box.analyze("doctor", HDF5_VOL_CONNECTOR="dayu")
    box.analyze("doctor", "--fail-on", "warning", HDF5_VOL_CONNECTOR="dayu", status=1)
    box.analyze("doctor", "--fail-on", "warning", DAYU_DIRS="only a note")


@pytest.mark.parametrize(
    ("wrapper", "code"),
    [
        (["env", "-i"], "variables-lost"),
        (["sh", "-c", 'unset HDF5_VOL_CONNECTOR; "$@"; true', "sh"], "variables-lost"),
        (["env", "HDF5_VOL_CONNECTOR=native"], "connector-replaced"),
        (["env", "HDF5_PLUGIN_PATH=/usr"], "plugin-not-on-path"),
        (["env", "DAYU_DIR=elsewhere"], "other-folder"),
    ],
)
def test_finds_variables_that_a_wrapper_changed(box, wrapper, code):
    problems, fine = doctor(box, *wrapper, box.compile(WRITER), "a.h5")
    assert "writer" in problems[code]
    assert "traced" not in fine


def test_finds_the_one_untraced_child_of_a_thread(box):
    script = """
        import subprocess, threading
        h5py.File("a.h5", "w")["x"] = [1]
        threading.Thread(target=subprocess.run, args=[[sys.argv[1], "b.h5"]], kwargs={"env": {}}).start()
    """
    problems, fine = doctor(box, *box.command(script, box.compile(WRITER)))
    assert list(problems) == ["variables-lost"] and "reach writer" in problems["variables-lost"]
    assert "1 HDF5 file" in fine["traced"]


def test_finds_a_connector_that_the_program_sets(box):
    problems, _ = doctor(box, box.compile(WRITER, "-DOWN_CONNECTOR"), "a.h5")
    assert "H5Pset_vol" in problems["own-connector"]


def test_sources_members_and_large_attributes_are_not_taken_for_another_connector(box):
    box.run("h5py.File('source.h5', 'w')['x'] = np.arange(999)")
    script = """
        layout = h5py.VirtualLayout((999,), "i8")
        layout[:] = h5py.VirtualSource("source.h5", "x", (999,))
        with h5py.File("view.h5", "w") as file:
            file.create_virtual_dataset("v", layout)[:]
        with h5py.File("family%d.h5", "w", driver="family", memb_size=4096) as file:
            file["x"] = np.arange(9999)
        with h5py.File("notes.h5", "w") as file:
            file.attrs["text"] = "x" * 99999
    """
    assert doctor(box, *box.command(script))[0] == {}


def test_finds_a_program_that_clears_the_variable_itself(box):
    script = "import os; del os.environ['HDF5_VOL_CONNECTOR']; import h5py; h5py.File('a.h5', 'w')['x'] = 1"
    assert list(doctor(box, "python", "-c", script)[0]) == ["connector-not-loaded"]


def test_a_copy_of_a_file_is_not_taken_for_another_connector(box):
    box.run([box.compile(WRITER), "a.h5"])
    problems, _ = doctor(box, *box.command("import shutil; shutil.copy('a.h5', 'b.h5')"))
    assert list(problems) == ["plain-access"]


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"])
def test_finds_netcdf3_files(box, kind):
    script = f"import netCDF4; netCDF4.Dataset('old.nc', 'w', format='{kind}').close()"
    problems, _ = doctor(box, "python", "-c", script)
    assert list(problems) == ["netcdf-3"] and "old.nc" in problems["netcdf-3"]


def test_says_when_there_was_no_hdf5_io(box):
    assert "none of its programs loaded HDF5" in doctor(box, "true")[0]["no-hdf5-io"]
    assert "opened no HDF5 file" in doctor(box, "python", "-c", "import h5py")[0]["no-hdf5-io"]
    assert list(doctor(box, "true", flags=["--no-watch"])[0]) == ["no-hdf5-io", "not-watched"]


def test_tells_of_a_command_that_fails(box):
    problems, _ = doctor(box, "no-such-program")
    assert list(problems) == ["command-failed"] and "not found" in problems["command-failed"]
    assert "status 3" in doctor(box, "sh", "-c", "exit 3")[0]["command-failed"]
    assert "Killed" in doctor(box, "sh", "-c", "kill -9 $$")[0]["command-failed"]


def test_an_interrupted_command_is_still_diagnosed(box):
    script = box.command("""
        import signal, time
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job starts with it ignored
        h5py.File("a.h5", "w")["x"] = 1
        print(flush=True)
        time.sleep(60)
    """)
    with subprocess.Popen(
        ["dayu-analyze", "doctor", "--", *script],
        cwd=box.folder,
        env=box.environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert "Traced 1 HDF5 file" in process.communicate(timeout=30)[0]


def compile_with_system_hdf5(box, static):
    box.run(["cc", "-s", SOURCE / WRITER, "-o", "old", *system_flags(static)])
    return box / "old"


@pytest.mark.parametrize("static", [False, True])
def test_finds_an_hdf5_that_is_too_old(box, static):
    problems, _ = doctor(box, compile_with_system_hdf5(box, static), "a.h5")
    assert list(problems) == ["hdf5-too-old"]
    assert ("statically linked" in problems["hdf5-too-old"]) == static


def test_finds_a_statically_linked_hdf5(box):
    libraries = Path(os.environ.get("STATIC_HDF5", LIBRARIES))
    if not (libraries / "lib/libhdf5.a").exists():
        pytest.skip("needs STATIC_HDF5 to name a prefix with the lib/libhdf5.a of HDF5 1.14 or later")
    flags = [f"-I{libraries}/include", f"-L{libraries}/lib", f"-Wl,-rpath,{libraries}/lib"]
    needed = ["-l:libhdf5.a", "-lcurl", "-lcrypto", "-lsz", "-lz", "-lm"]
    box.run(["cc", SOURCE / WRITER, "-o", "writer", *flags, *needed])
    assert "statically linked" in doctor(box, "./writer", "a.h5")[0]["hdf5-static"]
