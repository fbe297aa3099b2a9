"""Under --tune a program reads, sees and writes what it would untraced."""

import sys

import h5py
import numpy as np
import pytest
from sandbox import SOURCE, Sandbox
from tuning import cures, same_output, tuned

LOADER = """
    import subprocess, time
    def first(name="d.h5", **options):
        with h5py.File(name, **options) as file: return file["x"][0, 0]
    def warm(name="d.h5", **options):
        return [first(name, **options) for _ in range(4)]
    def write(value, **options):
        with h5py.File("d.h5", "r+", **options) as file: file["x"][0, 0] = value
"""


@pytest.fixture
def data(box):
    with h5py.File(box / "d.h5", "w") as file:
        for name in "x", "damaged":
            file.create_dataset(name, data=np.ones((16, 64)), chunks=(8, 64), fletcher32=True)
        offset = file["damaged"].id.get_chunk_info(1).byte_offset
    with open(box / "d.h5", "r+b") as file:
        file.seek(offset)
        file.write(b"damage")


@pytest.mark.parametrize("seed, memory", [(1, "512MiB"), (2, "1MiB")])
def test_two_processes_at_random(box, seed, memory):
    command = [sys.executable, SOURCE / "tests/tune/programs/two_processes.py", seed, 300]
    plain = Sandbox(box / "plain")
    plain.folder.mkdir()
    expected = plain.run(command).stdout
    assert tuned(box, command, flags=["--tune-memory", memory]).stdout.splitlines() == expected.splitlines()
    assert "unable to lock file" in expected
    assert cures(box)["opening"] > 20 and cures(box)["cache"] > 20


def test_errors_ids_and_closing_in_c(box, data):
    shown = same_output(box, [box.compile("tests/tune/programs/reader.c")])
    assert "damaged 9: -1" in shown and "close: -1" in shown
    assert cures(box)["opening"] > 10 and cures(box)["cache"] > 10


def test_two_writes_in_one_second(box, data):
    shim = box.compile("tests/tune/programs/whole_seconds.c", "-shared", "-fPIC")
    code = """
    time.sleep(2.1)
    assert warm() == [1] * 4
    for value in range(2, 12):
        write(value)
        time.sleep(0.03)
        assert warm() == [value] * 4
    """
    tuned(box, LOADER + code, LD_PRELOAD=shim)
    assert cures(box)["opening"] == 2


def test_a_revived_file_is_locked(box, data):
    code = """
    import fcntl
    def is_locked():
        with open("d.h5") as other:
            try: fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError: return True
        return False
    for locking in True, False:
        warm(locking=locking)
        with h5py.File("d.h5", locking=locking): print(is_locked())
        print(is_locked())
    warm()
    with open("d.h5") as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        try: first()
        except BlockingIOError as error: print(error)
    """
    assert same_output(box, LOADER + code).startswith("True\nFalse\nFalse\nFalse\n[Errno 11]")
    assert cures(box)["opening"] >= 6


def test_a_write_without_locks_shows_at_the_next_read(box, data):
    code = """
    with h5py.File("d.h5", locking=False) as file:
        print([file["x"][0, 0] for _ in range(4)])
        edit = "import h5py; h5py.File('d.h5', 'r+', locking=False)['x'][0, 0] = 7"
        subprocess.run([sys.executable, "-c", edit], check=True)
        print(file["x"][0, 0])
    write(1)
    """
    assert same_output(box, LOADER + code).endswith("\n7.0\n")
    assert cures(box)["cache"] == 1


def test_a_write_through_a_lasting_mapping_shows(box):
    with h5py.File(box / "d.h5", "w") as file:
        offset = (
            file.create_dataset("x", data=np.ones((64, 64)), chunks=(64, 64)).id.get_chunk_info(0).byte_offset
        )
    code = f"""
    mapped = np.memmap("d.h5", "f8", "r+", {offset}, (1,))
    for value in 2, 3, 4:
        mapped[0] = value
        time.sleep(0.03)
        assert warm() == [value] * 4
    """
    tuned(box, LOADER + code)
    assert cures(box)["opening"]


def test_links_lead_from_the_folder_of_this_opening(box):
    for number, folder in enumerate("ab"):
        (box / folder).mkdir()
        with h5py.File(box / folder / "target.h5", "w") as file:
            file["x"] = [[number]]
    with h5py.File(box / "a/d.h5", "w") as file:
        file["x"] = h5py.ExternalLink("target.h5", "x")
    (box / "b/d.h5").hardlink_to(box / "a/d.h5")
    code = "    print(*warm('a/d.h5'), *warm('b/d.h5'))"
    assert same_output(box, LOADER + code) == "0 0 0 0 1 1 1 1\n"
    assert cures(box)["opening"]


def test_references_and_strings_lead_to_the_programs_file(box):
    with h5py.File(box / "d.h5", "w") as file:
        file.create_dataset("names", data=["a", "b"], compression="gzip")
        file.create_dataset("links", (2,), h5py.ref_dtype, compression="gzip")[0] = file["names"].ref
    code = """
    for _ in range(4):
        with h5py.File("d.h5") as file: print(file[file["links"][0]][1], file["names"][0])
    """
    same_output(box, code)
    assert cures(box) == {"on": 1, "opening": 2}


@pytest.mark.parametrize("options", ["mode='r+'", "swmr=True", "driver='core'", "driver='stdio'"])
def test_other_openings_are_left_alone(box, data, options):
    tuned(box, LOADER + f"    with h5py.File('d.h5', {options}) as file: warm({options})")
    assert cures(box) == {"on": 1}


def test_a_reader_of_a_file_that_is_being_written_is_left_alone(box, data):
    code = """
    with h5py.File("d.h5", "r+") as file:
        for value in range(3):
            file["x"][0, 0] = value
            assert warm() == [value] * 4
    """
    tuned(box, LOADER + code)
    assert cures(box) == {"on": 1}


def test_closed_files_hold_no_descriptor(box):
    for number in range(40):
        with h5py.File(box / f"{number}.h5", "w") as file:
            file.create_dataset("x", data=np.full((4, 4), number), compression="gzip")
    code = """
    for _ in range(4):
        for number in range(40): assert first(f"{number}.h5") == number
    print([fd for fd in os.listdir("/proc/self/fd") if ".h5" in os.path.realpath("/proc/self/fd/" + fd)])
    """
    assert same_output(box, LOADER + code) == "[]\n"
    assert cures(box)["opening"] == 80


def test_conversions_are_exact(box):
    stored = [">i1", ">u1", ">i2", ">u2", ">i4", ">u4"]
    with h5py.File(box / "d.h5", "w") as file:
        for kind in stored:
            limits = np.iinfo(kind)
            values = np.linspace(limits.min, limits.max, 65536).round()
            plain = getattr(h5py.h5t, f"STD_{kind[1].upper()}{limits.bits}BE")
            file.create_dataset(kind, data=values.astype(kind), dtype=h5py.Datatype(plain))
        file["records"] = np.array([(-3, 7), (5, 9)], ">i2,>u2")
    code = f"""
    import hashlib
    with h5py.File("d.h5") as file:
        for stored in {stored}:
            for kind in "i2 u2 i4 u4 i8 u8 f2 f4 f8 >f8".split():
                print(stored, kind, hashlib.sha1(file[stored].astype(kind)[:]).hexdigest())
        print(file["records"].astype("f8,i8")[:])
    """
    same_output(box, code)
    assert cures(box)["conversion"] >= 20
