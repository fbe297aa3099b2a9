from scenes import MEGABYTES, STEP, play


def test_critical_path(placement_report):
    path = placement_report["critical_path"]
    assert [placement_report.stage_of[task] for task in path["tasks"]] == ["first", "second", "third", "last"]
    assert 1 < path["seconds"] < sum(stage["seconds"] for stage in placement_report["stages"])


def test_stages(placement_report):
    first = placement_report["stages"][0]
    assert (first["name"], first["bytes_read"], first["bytes_written"]) == ("first", MEGABYTES, 5 * MEGABYTES)
    assert 0 < first["io_seconds"] < first["seconds"]


def test_plan(placement_report):
    files = {entry["file"].rsplit("/", 1)[1]: entry for entry in placement_report["plan"]}
    roles = {name: files[f"{name}.h5"]["role"] for name in ("late", "shared", "kept", "result")}
    assert roles == {"late": "input", "shared": "intermediate", "kept": "output", "result": "output"}
    assert placement_report.stage_of[files["late.h5"]["stage_in"]["before"]] == "last"
    assert placement_report.stage_of[files["kept.h5"]["stage_out"]["after"]] == "second"
    assert files["shared.h5"]["stage_in"] is files["shared.h5"]["stage_out"] is None
    assert len(files["shared.h5"]["keep_local"]["tasks"]) == 5
    assert round(placement_report["peak_storage"]["before"] / MEGABYTES) == 10
    assert round(placement_report["peak_storage"]["after"] / MEGABYTES) == 6


def test_the_plan_loses_nothing_that_may_be_a_result(box):
    box.run(STEP, ">edited")
    play(box, "write >source >part >whole +edited")
    box.launched(
        "finish",
        """
        with h5py.File("edited.h5") as edited:
            [dataset[...] for dataset in edited.values()]
        h5py.File("part.h5")["x"][:1000], h5py.File("whole.h5")["x"][...]
        h5py.File("marker.h5", "w").attrs["done"] = True
        source = h5py.File("source.h5")["x"]
        layout = h5py.VirtualLayout(source[...].shape, "f8")
        layout[:] = h5py.VirtualSource(source)
        h5py.File("view.h5", "w").create_virtual_dataset("x", layout)
        """,
    )
    leaving = {entry["file"].rsplit("/", 1)[1] for entry in box.report()["plan"] if entry["stage_out"]}
    assert leaving == {"edited.h5", "part.h5", "marker.h5", "source.h5", "view.h5"}


def test_a_graph_without_findings_keeps_the_critical_path(placement):
    marked = placement.analyze("graph", placement.trace, "--no-findings").stdout
    assert "ritical path" in marked
