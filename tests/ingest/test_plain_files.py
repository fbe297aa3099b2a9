"""Plain files in the graph."""

import signal


def test_a_model_and_a_table_join_the_graph(box):
    box.launched("train", "np.save('model.npy', rng.random(50_000)); np.savetxt('loss.csv', rng.random(9))")
    box.launched("infer", "h5py.File('y.h5', 'w')['y'] = np.load('model.npy', mmap_mode='r')")
    box.launched("plot", ["sh", "-c", "sort < loss.csv > sorted.csv"])
    report = box.report()
    assert report.edges == {("train", "infer"), ("train", "plot")}
    assert report.total("bytes_written", "train", "model.npy") == (box / "model.npy").stat().st_size
    assert report.total("bytes_read", "plot", "loss.csv") == (box / "loss.csv").stat().st_size


def test_each_reader_depends_on_the_bytes_that_it_read(box):
    box.launched("first", ["sh", "-c", "echo aaaa > log"])
    box.launched("second", ["sh", "-c", "echo bbbb >> log"])
    box.launched("head", ["dd", "if=log", "bs=5", "count=1"])
    box.launched("cut", ["truncate", "-s", "5", "log"])
    box.launched("extend", ["truncate", "-s", "10", "log"])
    box.launched("all", ["cat", "log"])
    assert box.report().edges == {("first", "head"), ("first", "all")}


def test_a_file_deleted_unread(box):
    box.launched("dump", ["sh", "-c", "seq 100000 > dump.txt"])
    box.launched("clean", ["rm", "dump.txt"])
    assert box.report().verdicts("unused-output") == {"dump.txt": "warning certain"}


def test_tasks_that_share_a_log_do_not_replace_each_others_lines(box):
    talk = (
        "awk 'BEGIN { for (i = 0; i < 20000; i++) { print i; if (i % 5000 == 0) system(\"sleep 0.02\") } }'"
    )
    script = f"DAYU_TASK=a {talk} & DAYU_TASK=b {talk}; wait"
    box.launched("job", ["sh", "-c", f"({script}) > log"])
    assert not box.report().findings("unused-output", severity="warning")


def test_a_writer_that_cannot_be_traced(box):
    box.launched("make", ["sh", "-c", "LD_PRELOAD= seq 100 > numbers"])
    box.launched("use", ["cat", "numbers"])
    assert box.report().edges == {("make", "use")}


def test_a_killed_stdio_reader_still_counts(box):
    box.launched("make", ["sh", "-c", "seq 100 > numbers"])
    code = """
        import ctypes
        libc = ctypes.CDLL(None)
        libc.fopen.restype = ctypes.c_void_p
        libc.fgetc(ctypes.c_void_p(libc.fopen(b"numbers", b"r")))
        os.kill(os.getpid(), 9)
    """
    box.launched("use", code, status=-signal.SIGKILL)
    assert box.report().edges == {("make", "use")}


def test_files_that_serve_as_memory_are_not_called_unread(box):
    code = """
        import tempfile
        file, name = tempfile.mkstemp(dir=".")
        os.unlink(name)
        os.write(file, bytes(100_000))
        np.memmap("spill", mode="w+", shape=100_000)[:] = 1
        os.unlink("spill")
    """
    box.launched("compute", code)
    assert not box.report().findings("unused-output", severity="warning")
