def test_the_c_example_wastes_its_flux(box):
    heat = box.compile("examples/c/heat.c")
    for step in ("simulate", "peak"):
        box.traced(step, [heat, step])
    report = box.report()
    assert report.edges == {("simulate", "peak")}
    assert report.subjects("unused-output", severity="warning") == {"rod.h5:/flux"}
