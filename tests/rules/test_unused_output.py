"""Each row of unused-output's table of verdicts, and the cases that must not be called unused."""

import signal

import pytest
from findings import label
from steps import BYTES, DERIVE, READ, WRITE


def verdicts(box, *flags):
    return box.report(*flags).verdicts("unused-output")


def test_the_last_stage_leaves_presumed_results(box):
    box.traced("make", WRITE, "a.h5", "x")
    box.traced("derive", DERIVE, "a.h5", "x", "b.h5")
    report = box.report()
    assert report.findings("unused-output") == []
    assert [(result["file"], result["dataset"]) for result in report["results"]] == [
        (str(box / "b.h5"), "/x")
    ]
    assert "b.h5, presumably" in box.analyze("report", box.trace).stdout


def test_a_sibling_of_used_data_is_a_likely_warning_with_its_evidence(box):
    box.traced("make", WRITE, "a.h5", "used", "group/idle")
    box.traced("use", 'f = h5py.File("a.h5"); f["used"][0]; f["group/idle"].shape; f.visit(print)')
    report = box.report()
    (finding,) = report.findings("unused-output")
    assert report.verdicts("unused-output") == {"a.h5:/group/idle": "warning likely"}
    assert (finding["tasks"], finding["bytes"]) == (["make#1"], BYTES)
    assert finding["seconds"] > 0 and "use read a.h5:/used" in finding["evidence"][0]
    assert any("cp" in sentence for sentence in finding["unseen"]) and not report["plain_files_traced"]


def test_a_result_added_to_its_input_file_is_no_warning(box):
    box.traced("make", WRITE, "a.h5", "x")
    box.traced("check", READ, "a.h5", "x")
    box.traced("add", 'f = h5py.File("a.h5", "r+"); f["y"] = f["x"][...] * 2')
    assert verdicts(box) == {}


def test_small_data_attributes_and_coordinates_are_never_reported(box):
    box.traced(
        "make",
        """
        with h5py.File("a.h5", "w", libver="latest") as f:
            f["x"], f["small"], f["axis"] = rng.random(20000), rng.random(8000), np.arange(20000.0)
            f["axis"].make_scale()
            f.attrs["large"] = rng.random(20000)
        """,
    )
    box.traced("use", READ, "a.h5", "x")
    assert verdicts(box) == {}
    assert verdicts(box, "--set", "unused-output.min-bytes=1k") == {"a.h5:/small": "warning likely"}


def test_data_that_its_writer_reads_back_is_scratch(box):
    box.traced("make", 'f = h5py.File("tmp.h5", "w"); f["x"] = rng.random(20000); f["x"][...]')
    (finding,) = box.report().findings("unused-output")
    assert (finding["severity"], finding["reason"]) == ("note", "scratch")
    assert "node-local" in finding["advice"]


@pytest.mark.parametrize(
    "destroy, evidence",
    [
        ('h5py.File("a.h5", "w").close()', "replaced its file"),
        ('del h5py.File("a.h5", "r+")["g/x"]', "deleted it"),
        ('del h5py.File("a.h5", "r+")["g"]', "deleted it"),
        ('h5py.File("a.h5", "r+")["g/x"][...] = 0', "overwrote it"),
        ('os.remove("a.h5")', "removed its file"),
    ],
)
def test_data_destroyed_unread_is_certain(box, destroy, evidence):
    box.traced("make", WRITE, "a.h5", "g/x")
    box.launched("destroy", destroy)
    (finding,) = box.report().findings("unused-output")
    assert (finding["severity"], finding["confidence"], finding["tasks"]) == (
        "warning",
        "certain",
        ["make#1"],
    )
    assert evidence in finding["evidence"][0]


def test_a_second_link_keeps_a_dataset_alive(box):
    box.traced("make", WRITE, "a.h5", "g/x")
    box.traced("relink", 'f = h5py.File("a.h5", "r+"); f["y"] = f["g/x"]; del f["g"]')
    report = box.report()
    assert report.findings("unused-output") == []
    assert [result["dataset"] for result in report["results"]] == ["/y"]


def test_a_file_replaced_again_and_again_is_one_checkpoint(box):
    box.traced(
        "simulate",
        """
        for step in range(5):
            with h5py.File("state.h5", "w") as f:
                f["x"] = rng.random((128, 128))
        """,
    )
    (finding,) = box.report().findings("unused-output")
    assert (finding["severity"], finding["reason"], finding["bytes"]) == ("note", "checkpoint", 4 * BYTES)


def test_results_moved_away_unseen_are_not_called_replaced(box):
    box.traced(
        "simulate",
        """
        for step in range(2):
            with h5py.File("next.tmp", "w") as f:
                f["x"] = rng.random((128, 128))
            os.rename("next.tmp", f"step{step}.h5")
        """,
    )
    assert box.report().findings("unused-output", severity="warning") == []


@pytest.mark.parametrize(
    "keep", ["b.h5", "*.h5:/x", "b.*:x", "./b.h5", "{folder}/b.h5", "{name}/b.h5", "{folder}/:/x"]
)
def test_keep_makes_all_else_certain(box, keep):
    box.traced("make", 'h5py.File("a.h5", "w")["y"] = h5py.File("b.h5", "w")["x"] = rng.random(20000)')
    keep = keep.format(folder=box.folder, name=box.folder.name)
    assert verdicts(box, "--keep", keep) == {"a.h5:/y": "warning certain"}


def test_a_mistyped_keep_condemns_nothing(box):
    box.traced("make", WRITE, "result.h5", "x")
    done = box.analyze("report", box.trace, "--keep", "reslut.h5", "--fail-on", "warning")
    assert "--keep reslut.h5 matches nothing" in done.stderr


@pytest.mark.parametrize(
    "refer",
    [
        'layout = h5py.VirtualLayout((128, 128), "f8")\n'
        'layout[:] = h5py.VirtualSource("part.h5", "g/x", (128, 128))\n'
        'h5py.File("index.h5", "w").create_virtual_dataset("x", layout)',
        'h5py.File("index.h5", "w")["x"] = h5py.ExternalLink("part.h5", "/g/x")',
        'h5py.File("index.h5", "w")["x"] = h5py.ExternalLink("part.h5", "/g")',
    ],
    ids=["virtual", "external", "external-group"],
)
def test_what_a_result_refers_to_is_kept(box, refer):
    box.traced("make", WRITE, "part.h5", "g/x", "other")
    box.traced("index", refer)
    assert verdicts(box, "--keep", "index.h5") == {"part.h5:/other": "warning certain"}


def test_side_outputs_and_what_later_stages_skip_are_possible_notes(box):
    box.traced("make", 'h5py.File("a.h5", "w")["x"] = h5py.File("log.h5", "w")["x"] = rng.random(20000)')
    box.traced("stray", WRITE, "stray.h5", "x")
    box.traced("use", READ, "a.h5", "x")
    report = box.report()
    assert report.verdicts("unused-output") == {"log.h5:/x": "note possible", "stray.h5:/x": "note possible"}
    assert {finding["reason"] for finding in report.findings("unused-output")} == {
        "side-output",
        "left-behind",
    }


def test_a_killed_reader_leaves_doubt(box):
    box.traced("make", WRITE, "a.h5", "first", "second")
    box.traced("use", 'h5py.File("a.h5")["first"][...]; os.kill(os.getpid(), 9)', status=-signal.SIGKILL)
    (finding,) = box.report().findings("unused-output")
    assert (finding["severity"], finding["confidence"]) == ("note", "possible")
    assert "use would have read" in finding["unseen"][0]


@pytest.mark.parametrize("failure", ["raise KeyError", "os._exit(1)"])
def test_a_reader_that_failed_leaves_doubt(box, failure):
    box.traced("make", WRITE, "a.h5", "first", "second")
    box.traced("use", f'h5py.File("a.h5")["first"][...]; {failure}', status=1)
    report = box.report()
    assert report.verdicts("unused-output") == {"a.h5:/second": "note possible"}
    assert report["complete"] and "Exited with an error: use." in report["unseen"]


def test_a_damaged_trace_file_leaves_doubt(box):
    box.traced("make", WRITE, "a.h5", "first", "second")
    box.traced("use", READ, "a.h5", "first")
    (box.trace / "lost.sqlite").write_bytes(b"SQLite format 3\0" + bytes(200))
    assert verdicts(box) == {"a.h5:/second": "note possible"}


def test_an_untraced_edit_leaves_doubt(box):
    box.traced("make", WRITE, "a.h5", "first", "second")
    box.run('f = h5py.File("a.h5", "r+"); f["sum"] = f["second"][...] + 1')
    box.traced("use", READ, "a.h5", "first", "sum")
    assert box.report().findings("unused-output", severity="warning") == []


def test_data_only_copied_into_unused_data_is_reported_with_it(box):
    box.traced("make", WRITE, "a.h5", "x")
    box.traced("make", WRITE, "b.h5", "x")
    box.traced(
        "gather",
        """
        with h5py.File("all.h5", "w") as f:
            f["x"] = np.concatenate([h5py.File(name)["x"][...] for name in ("a.h5", "b.h5")])
            f["count"] = 2
        """,
    )
    box.traced("use", READ, "all.h5", "count")
    (finding,) = box.report().findings("unused-output")
    assert {source["file"] for source in finding["copied_from"]} == {str(box / "a.h5"), str(box / "b.h5")}
    assert (finding["bytes"], finding["copied_from_bytes"]) == (2 * BYTES, 2 * BYTES)


def test_like_findings_of_a_stage_read_as_one(box):
    for number in range(3):
        box.traced("make", WRITE, f"part{number}.h5", "used", "idle")
    box.traced("use", 'for number in range(3): h5py.File(f"part{number}.h5")["used"][...]')
    assert len(box.report().findings("unused-output")) == 3
    text = box.analyze("report", box.trace, "--all").stdout
    assert text.count("unused-output") == 1 and "3 alike" in text


def test_like_findings_about_one_dataset_name_their_tasks(box):
    box.traced("make", 'h5py.File("a.h5", "w")["x"] = rng.random((20000, 2))')
    for _ in range(2):
        box.traced("use", 'x = h5py.File("a.h5")["x"]\nfor row in range(20000): x[row]')
    text = " ".join(box.analyze("report", box.trace, "--all", "--only", "small-io").stdout.split())
    assert "2 alike" in text and ("Likewise use#1." in text or "Likewise use#2." in text)


def test_writing_one_member_of_a_compound_replaces_nothing(box):
    box.traced("make", 'h5py.File("a.h5", "w")["x"] = rng.random(40000).view("f8,f8")')
    box.traced("amend", 'h5py.File("a.h5", "r+")["x"]["f0"] = rng.random(20000)')
    box.traced("use", READ, "a.h5", "x")
    report = box.report()
    assert report.edges == {("make", "use"), ("amend", "use")}
    assert not report.findings("unused-output")


def test_the_indexes_of_a_table_are_not_outputs(box):
    box.traced(
        "make",
        """
        import tables
        with tables.open_file("a.h5", "w") as f:
            f.create_table("/", "x", rng.random(40000).view("f8,f8")).cols.f0.create_index()
        """,
    )
    box.traced("use", READ, "a.h5", "x")
    assert verdicts(box) == {}


def test_steps_that_work_on_no_data_are_no_later_stage(box):
    box.launched("make", WRITE, "a.h5", "x")
    box.launched("derive", DERIVE, "a.h5", "x", "b.h5")
    for chore in "rm a.h5", "touch done b.h5", "ls -l > listing.txt", "mkdir old; chmod 444 b.h5":
        box.launched(chore.split()[0], ["sh", "-c", chore])
    report = box.report()
    assert report.findings("unused-output") == []
    assert str(box / "b.h5") in {result["file"] for result in report["results"]}


def test_small_outputs_count_together(box):
    box.traced(
        "make",
        """
        many, few, side = (h5py.File(name, "w") for name in ("many.h5", "few.h5", "side.h5"))
        many["used"], few["used"], few["idle"] = rng.random((3, 100))
        for n in range(200):
            many[f"idle{n}"], side[f"tiny{n}"] = rng.random(100), 1
        for n in range(30):
            with h5py.File(f"part{n}.h5", "w") as f:
                f["used"], f["idle"] = rng.random((2, 500))
        """,
    )
    box.traced(
        "use",
        'for name in "many", "few", *(f"part{n}" for n in range(30)): h5py.File(name + ".h5")["used"][:]',
    )
    found = {
        label(f["objects"][0]).partition(":")[0]: f["bytes"] for f in box.report().findings("unused-output")
    }
    assert found == {"many.h5": 200 * 800, "part0.h5": 30 * 4000, "side.h5": 200 * 8}
