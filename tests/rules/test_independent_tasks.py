from scenes import ANY_SAVING, STEP, play


def independent(report):
    return [{report.stage_of[task] for task in f["tasks"]} for f in report.findings("independent-tasks")]


def test_independent_tasks(placement_report):
    assert independent(placement_report) == [{"third", "aside"}]
    assert placement_report.findings("independent-tasks", confidence="likely")


def test_conflicts_keep_stages_in_turn(box):
    play(
        box,
        """
        create   >a
        add      +a
        add_more +a
        read     <a >c
        rename   ~a >d
        use      <b
        remove   -b >e
        recreate >b
        replace  >b
        """,
    )
    assert independent(box.report(*ANY_SAVING)) == []


def test_a_task_that_runs_beside_them_can_link_two_stages(box):
    step = box.command(STEP)
    relay = f"""
        import subprocess
        def stage(name, *steps):
            subprocess.run({step} + list(steps), env=os.environ | {{"DAYU_TASK": name}}, check=True)
        stage("first", ">a")
        h5py.File("b.h5", "w")["x"] = h5py.File("a.h5")["x"][...] + 1
        stage("second", "<b")
    """
    box.traced("relay", relay)
    report = box.report(*ANY_SAVING)
    assert report.edges == {("first", "relay"), ("relay", "second")}
    assert independent(report) == []


def test_without_plain_files_independence_is_only_possible(box):
    play(box, "one >a \n two >b \n three >c", launched=False)
    report = box.report(*ANY_SAVING)
    assert independent(report) == [{"one", "two", "three"}]
    assert report.findings("independent-tasks", severity="note", confidence="possible")
    assert "Plain files were not traced" in str(report.findings("independent-tasks"))


def test_tasks_of_one_program_may_share_memory(box):
    box.launched(
        "driver",
        """
        import dayu
        for name in "one", "two":
            with dayu.task(name), h5py.File(name + ".h5", "w") as f:
                f["x"] = 1
        """,
    )
    assert independent(box.report(*ANY_SAVING)) == []


def test_a_short_stage_between_them_does_not_hide_two_long_ones(box):
    play(box, "train >model 1.5 \n plot <model >picture \n infer >scores 1.5")
    report = box.report("--set", "independent-tasks.min-seconds=1.5")
    assert independent(report) == [{"train", "infer"}]
