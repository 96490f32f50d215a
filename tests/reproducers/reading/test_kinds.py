"""Kinds of report that are easily misread, each in several shapes."""

from pathlib import Path

import pytest

from reproducers.reading import guess_package, parse_report, read_report
from reproducers.script.preamble import split_preamble
from tests.support.reading import fenced, read

REPORTS = Path(__file__).parent / "fault_reports"


def read_file(name, package=None):
    report = parse_report((REPORTS / f"{name}.md").read_text(encoding="utf-8"))
    return read_report(report, package or guess_package(report))


def own_lines(found):
    assert found.problem is None
    return split_preamble(found)[1].splitlines()


def miss(*values):
    return pytest.param(*values, marks=pytest.mark.xfail(strict=True))


@pytest.mark.parametrize(
    ("name", "number", "ending", "length"),
    [
        ("bare-expression-dropped", 4, "a @ a @ a", 5),
        ("session-line-without-dots", 4, "globals=globals(), number=count))", 4),
        ("helper-used-in-a-method", 11, "out = Job().run()", 11),
        ("top-level-await", 3, "await asyncio.to_thread(toy.work)", 4),
        ("missing-from-import", 4, "LineString([(10.5, 10.5), (12.5, 10.5)])", 8),
        ("timeit-cold-first-call", 10, "): path.intersection(fence())", 10),
        ("inline-data-file", 5, 'open("shape.txt").read()', 9),
        ("code-in-a-sentence", 1, ".intersection(shapely.geometry.box(0, 0, 9, 9))", 1),
    ],
)
def test_the_script_is_kept_whole_with_each_line_in_its_place(name, number, ending, length):
    lines = own_lines(read_file(name))
    assert lines[number - 1].endswith(ending)
    assert len(lines) == length


def test_the_named_block_is_the_file():
    found = read_file("inline-data-file")
    assert found.inline_files == {"shape.txt": "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))\n"}
    assert not any("does not attach" in note for note in found.notes)


def test_an_if_that_is_not_about_the_device_guards_no_gpu():
    assert read_file("if-is-no-gpu-guard").gpu == "needs"


@pytest.mark.parametrize(
    ("body", "timed"),
    [
        ("np.linalg.eig(np.eye(9)) never finishes.", "np.linalg.eig(np.eye(9))"),
        ("To reproduce: `np.ones(9).sum()`.", "np.ones(9).sum()"),
        ("Since 1.20, x = np.arange(9); x.cumsum() is twice as slow", "x.cumsum()"),
        ("`b = np.ones(9)` takes ages", "b = np.ones(9)"),
        ("Repro: `Solver().run('x' * 99)`.", "Solver().run('x' * 99)"),
        ("`np.ones(9)` is slow, as is any `np.ones(...)`.", "np.ones(9)"),
        miss("np.linalg.eig(np.eye(9)) ist viel langsamer", "np.linalg.eig(np.eye(9))"),
    ],
)
def test_a_sentence_gives_what_to_time(body, timed):
    assert own_lines(read(body))[-1].endswith(f"): {timed}")


def test_a_loop_in_a_sentence_runs_as_it_is():
    loop = "while True: np.zeros(3).tobytes()"
    assert own_lines(read("", title=f"`{loop}` leaks"))[-1] == loop


@pytest.mark.parametrize(
    ("lead", "tag"),
    [
        ("It is slow with this `in.csv`:", ""),
        ("To run it, save the rows as in.csv", ""),
        ("in.csv, which takes so long:", "csv"),
        ("where `in.csv` contains", ""),
        miss("The data:", "csv"),
    ],
)
def test_the_prose_before_a_block_names_the_file(lead, tag):
    code = "import numpy, pathlib\nnumpy.loadtxt(pathlib.Path(__file__).parent / 'in.csv')"
    found = read(f"{fenced(code)}{lead}\n{fenced('1,2', tag)}")
    assert found.inline_files == {"in.csv": "1,2\n"}
    assert "write_bytes" in found.script


@pytest.mark.parametrize(
    "code",
    [
        "G = path_graph(900)\ndiameter(G)",
        "class M(BaseModel):\n    a: int\nM(a=1)",
        "%timeit Polygon.from_bounds(0, 0, 1, 1)",
        "import toy\nasync with toy.Client() as c:\n    await c.get()",
        "class M(Schema):\n    a = fields.String()\nM().dump({})",
        "%timeit wkt.loads('POINT (0 0)')",
    ],
)
def test_what_a_trial_run_can_repair_is_kept(code):
    assert len(own_lines(read(fenced(code), "toy"))) == code.count("\n") + 1


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("b = df.sum()\nb.plot()", "df"),
        ("%timeit df.head(5)", "df"),
        ("%timeit data.sum()", "data"),
    ],
)
def test_a_fragment_that_lacks_its_data_is_refused(code, name):
    assert f"never defines `{name}`" in read(fenced(code), "pandas").problem


@pytest.mark.xfail(strict=True)
def test_a_script_that_lost_its_indentation_is_repaired():
    assert read(fenced("import numpy\nfor i in range(9):\nnumpy.ones(i)")).problem is None


@pytest.mark.parametrize("dots", ["   ...: ", " ... : ", "... "])
def test_each_console_marks_a_continued_cell_in_its_own_way(dots):
    cell = f"In[2]: import toy\n{dots}grid = toy.Grid()\n{dots}grid @ grid"
    found = read_report(parse_report(f"# Slow\n\n```\n{cell}\n```\n"), "toy")
    assert found.script == "import toy\ngrid = toy.Grid()\ngrid @ grid\n"


def test_work_that_mentions_a_version_is_still_work():
    code = "import toy\ntoy.work(toy.__version__)\n"
    assert read_report(parse_report(f"# Slow\n\n```python\n{code}```\n"), "toy").script == code


@pytest.mark.parametrize("dump", ["np.show_config()", "print(np.show_runtime())"])
def test_a_dump_of_the_environment_is_not_timed(dump):
    found = read(fenced(f"import numpy as np\n{dump}\nnp.ones(9).sum()"))
    assert found.script == "import numpy as np\npass\nnp.ones(9).sum()\n"
    assert any(dump in note for note in found.notes)


def test_a_line_of_code_may_end_as_part_of_its_sentence():
    found = read("I call\n\n    factor(2**90 - 1),\n\nand it is slow.", "sympy")
    assert "_timeit('factor(2**90 - 1)')" in found.script


def test_a_plot_that_names_no_axes_gets_the_current_ones():
    found = read(fenced("points = range(9)\nfor _ in points:\n    ax.plot(points)"), "matplotlib")
    assert "ax = plt.gca()" in found.script
    assert found.problem is None


def test_brackets_in_prose_are_no_call_of_the_package():
    assert read("The first step(1) is slow, and so is phase(2).").script is None


def test_python_2_backticks_become_repr():
    lines = own_lines(read(fenced("import numpy\nprint `numpy.e` + ',' + `1`\nx = `2`  # `3`")))
    assert lines[1:] == ["print(repr(numpy.e) + ',' + repr(1))", "x = repr(2)  # `3`"]


def test_a_file_that_another_file_names_is_saved_too():
    blocks = [
        "import toy\ntoy.render('a.txt')",
        "# a.txt\ninclude 'b.txt'",
        "# b.txt\nB",
        "# c.txt\nC",
    ]
    found = read("".join(fenced(each, "") for each in blocks), "toy")
    assert any("saves `a.txt`, `b.txt` from" in note for note in found.notes)


def test_a_short_name_means_the_package_under_test_before_any_other():
    found = read(fenced("x = cp.Variable()\ncp.sum(x)"), "cvxpy")
    assert ("import cvxpy as cp" in found.script, found.gpu) == (True, "none")


def test_an_unknown_function_in_backticks_is_not_timed_beside_a_known_one():
    found = read("It is slow since `malloc(9)` is called. `np.ones(9)` takes 2 s.")
    assert "malloc" not in found.script


def test_a_cells_body_without_prompts_is_code_if_a_prompt_follows_it():
    session = "In [2]: %%timeit t = np.arange(9)\nfor _ in t: pass\n   ...: \n1 ms per loop"
    script = "\n".join(own_lines(read(fenced(session))))
    assert (
        script.index("np.arange(9)") < script.index("_timeit(") < script.index("for _ in t: pass")
    )


@pytest.mark.parametrize(
    ("title", "script"), [("Import slowdown", "import numpy\n"), ("Slow", None)]
)
def test_a_report_on_import_time_needs_no_more_script_than_the_import(title, script):
    body = fenced("$ seq 2 | xargs -I -- python3 -X importtime -c 'import numpy' | tail", "")
    assert read(body, "numpy", title).script == script


@pytest.mark.parametrize(
    "body",
    [
        "Here `import numpy.ma` needs 2 s.",
        "While `import numpy` is quick, `from numpy import ma` is not.",
        "I import numpy and load a sheet.",
    ],
)
def test_the_packages_import_stands_for_no_other_work(body):
    assert read(body, "numpy", "Slow import").script is None


def test_a_stray_prompt_makes_no_code_of_a_cells_output():
    session = "In [2]: %%time\n   ...: np.arange(9)\nOut[2]:\nshown(1, 2)\n   ...: "
    assert "shown" not in read(fenced(session)).script


@pytest.mark.parametrize("example", [">>> total(3)\n    3", "In [1]: total(3)\n    Out[1]: 3"])
def test_an_example_in_a_docstring_makes_no_session(example):
    script = f'''import numpy as np
def total(n):
    """
    {example}
    """
    return np.arange(n).sum()
total(10**7)'''
    assert own_lines(read(fenced(script))) == script.splitlines()


def test_an_example_in_a_modules_docstring_makes_no_session():
    script = '"""Sums.\n>>> np.ones(2).sum()\n"""\nimport numpy as np\nnp.ones(10**7).sum()'
    assert own_lines(read(fenced(script))) == script.splitlines()


def test_a_session_may_hold_a_long_string():
    session = '>>> import numpy as np\n>>> text = """1\n... 2"""\n>>> np.array(text.split())'
    assert own_lines(read(fenced(session)))[-1] == "np.array(text.split())"


def test_spyders_call_that_ran_the_script_is_no_part_of_it():
    pasted = "import numpy as np\nnp.ones(9).sum()\nIn [3]: runfile('/home/a/b.py', wdir='/home/a')"
    assert own_lines(read(fenced(pasted))) == ["import numpy as np", "np.ones(9).sum()"]


@pytest.mark.parametrize("ending", ["", '\n"""'])
def test_a_session_after_stray_quotes_is_still_one(ending):
    pasted = f'import numpy as np\n"""\nIn [2]: np.sort(np.ones(9)){ending}'
    assert "np.sort(np.ones(9))" in own_lines(read(fenced(pasted)))


def test_prompts_that_stand_only_below_prints_mark_the_output():
    code = "import numpy\na = numpy.ones(2)\nprint(a)\n>>> [1. 1.]\nprint(a.sum())\n>>> 2.0"
    found = read(fenced(code))
    assert found.problem is None
    assert found.script == "import numpy\na = numpy.ones(2)\nprint(a)\n\nprint(a.sum())\n"
    assert "a.sum()" in read(fenced("import numpy\na = numpy.e\nprint(a)\n>>> a.sum()")).script
