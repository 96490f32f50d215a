import textwrap

import pytest

from reproducers.reading import read_script, version_branch_warning, with_script
from tests.support.reading import TIMED, fenced, read

OTHER = TIMED.replace("ones", "zeros")


@pytest.mark.parametrize(
    "body",
    [
        fenced(TIMED, "julia"),
        f"~~~py\n{TIMED}~~~",
        f"Here: ```python\n{TIMED.rstrip()}```\nThanks",
        f"```python {TIMED}```",
        f"```python\n{TIMED}\n## Output\n0.5",
        f"```python\n{TIMED}```bash\n$ python a.py\n```",
        f"````\n{TIMED}````",
        f"``\n{TIMED}``",
        f"'''\n{TIMED}'''",
        f"<details><summary>Code</summary>\n{fenced(TIMED)}</details>",
        "".join(f"`{line}`\n" for line in TIMED.splitlines()),
        textwrap.indent(fenced(TIMED), "> "),
        textwrap.indent(TIMED, "\t"),
        fenced(TIMED.replace("import numpy", "import\u00a0numpy")),
        fenced("".join(f"{i} {line}\n" for i, line in enumerate(TIMED.splitlines(), 1))),
        fenced(textwrap.indent(TIMED, "    ").lstrip()),
        fenced(
            f"$ python a.py\n{TIMED}0.53\narray([1., 1.])\nTotal time = 3 s\nn=10, t=0.5\nf(3) -> 2"
        ),
        fenced(f"{TIMED}\nOutput with the new one:\n{TIMED}"),
        f"<!-- For example:\n{fenced(OTHER)}-->\n{fenced(TIMED)}",
        fenced(TIMED) + "My workaround:\n" + fenced(OTHER),
        fenced(TIMED) + "The slow line is\n" + fenced("np.ones(9)"),
        fenced(TIMED) + "It comes down to\n" + fenced("def ones(self):\n    return self._fill(a)"),
        fenced("import numpy; print(numpy.__version__)") + fenced(TIMED),
    ],
)
def test_finds_the_script_and_nothing_else(body):
    found = read(body)
    assert (found.script, found.problem) == (TIMED, None)


@pytest.mark.parametrize(
    "block",
    [
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n'
        '    import numpy as np\n  File "b.py", line 2, in f\n    np.ones(3)\nMemoryError',
        '{"rows": [1, 2], "took": 0.5}',
        "name: env\ndependencies:\n  - numpy=1.2",
        "USE_BLAS = 1\nUSE_CUDA = 0",
        "pip install numpy\npython -m pytest",
        "#include <stdio.h>\nint main() {\n  run(3);\n}",
        "import sys, numpy\nprint(numpy.__version__, sys.version)",
        "library(dplyr)\nx <- rnorm(10)",
        "import org.apache.mxnet.NDArray\nval x = NDArray.ones(3)",
        "result = np.dot(weights, batch)",
        "import numpy as np\n<< your code here >>",
    ],
)
def test_makes_up_no_script(block):
    found = read(fenced(block))
    assert found.script is None
    assert found.problem


def test_valid_code_is_kept_exactly():
    code = (
        'import numpy as np\ntext = """\nnot code\n\t1.5 s\n"""\n[np.ones(i) for i in range(3)]\n'
        "x: int\nif x := 3:\n    y = 1 + \\\n2\n# a comment\nelse:\n    pass\n-np.e\n"
    )
    assert read(fenced(code)).script == code


@pytest.mark.parametrize(
    "line", ["class Box[T]: item: T", "type Pair = tuple", 'print(f"{np.__dict__["e"]}")']
)
def test_syntax_of_a_newer_python_is_no_fault(line):
    found = read(fenced(TIMED + line))
    assert (found.script, found.problem) == (f"{TIMED}{line}\n", None)


def test_setup_helper_and_timing_are_joined():
    found = read(
        fenced("import numpy as np\na = make(3)")
        + "where\n"
        + fenced("def make(n):\n    return np.ones(n)")
        + "and then `%timeit a.sum()` is slow."
    )
    assert found.problem is None
    assert found.script.index("def make") < found.script.index("a = make(3)")
    assert "a.sum()" in found.script


def test_the_call_that_starts_a_timing_function_is_kept():
    bench = "import timeit, numpy\ndef bench(n):\n    print(timeit.timeit(numpy.e, number=n))"
    assert read(fenced(bench) + "then" + "\n" + fenced("bench(9)")).script.endswith("bench(9)\n")


def test_setup_and_timing_may_both_stand_in_a_sentence():
    found = read("With `a = np.ones(9)`, `%timeit a.sum()` is slow.")
    assert found.problem is None
    assert "a = np.ones(9)" in found.script


def test_a_reply_supplies_or_replaces_the_script():
    assert read("It is slow.", replies=(fenced(TIMED),)).script == TIMED
    assert read(fenced(TIMED), replies=("Smaller:\n" + fenced(OTHER),)).script == OTHER
    assert read(fenced(TIMED), replies=("A workaround:\n" + fenced(OTHER),)).script == TIMED
    assert read(fenced(TIMED), replies=(textwrap.indent(fenced(OTHER), "> "),)).script == TIMED


def test_a_cell_that_failed_is_left_out():
    session = (
        ">>> import numpy as np\n>>> np.one(3)\nTraceback (most recent call last):\n>>> np.e()"
    )
    assert read(fenced(session)).script == "import numpy as np\nnp.e()\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print 'a', 1  # why", "print('a', 1)  # why"),
        ("print 'a %d' % (\n    1),", "print('a %d' % (\n    1), end=\" \")"),
        ("if t: print t; print", "if t: print(t); print()"),
        ("import sys; print >>sys.stderr, 'a'", "import sys; print('a', file=sys.stderr)"),
        ("s = 'print x'; print s", "s = 'print x'; print(s)"),
        ("try: pass\nexcept OSError, e: pass", "try: pass\nexcept OSError as e: pass"),
        ("é = list(xrange(3))", "é = list(range(3))"),
        ("time.clock()", "time.process_time()"),
    ],
)
def test_python_2_is_repaired_and_noted(old, new):
    found = read(fenced(TIMED + old))
    assert found.script == f"{TIMED}{new}\n"
    assert any("Python 3" in note for note in found.notes)


def test_missing_imports_follow_convention_and_use():
    code = "from __future__ import division\nt = time()\npd.Series(np.ones(3))\nrandom.seed(1)\n"
    found = read(fenced(code), "pandas")
    assert found.script.splitlines()[1:5] == [
        "import numpy as np",
        "import pandas as pd",
        "import random",
        "from time import time",
    ]
    assert found.imports == ("numpy", "pandas")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("for i in range(3)\n    pass", "Line 6 of the script, `for i in range(3)`"),
        ("print(np.ones(3)", "was never closed"),
        ("np.ones(size)", "Line 6 of the script uses `size`"),
        ("x = " + "(" * 500 + ")" * 500, "too many nested"),
        ("x = " + "-" * 9000 + "1", "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_script_beyond_repair_gets_its_line_and_reason(line, reason):
    assert reason in read(fenced(TIMED + line)).problem


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("def bench():\n    np.ones(3)", "calls it nowhere"),
        ("class Suite:\n    def time_ones(self):\n        np.ones(3)", "`Suite`"),
        ("import threading as t\nt.Thread(target=np.ones, daemon=True).start()", "children"),
        ("import uvicorn\nuvicorn.run(np)", "never exits"),
        ("while True:\n    np.ones(3)", "never ends"),
        ("def bench():\n    np.ones(3)\nif __name__ == '__main__':\n    bench()", None),
        ("def unused():\n    pass\nnp.ones(3)", None),
        ("import threading as t\nt.Thread(target=print, daemon=True).start()\nnp.ones(3)", None),
        ("while True:\n    if np.ones(1):\n        break", None),
    ],
)
def test_says_why_nothing_will_be_measured(code, why):
    idle = read_script(f"import numpy as np\n{code}\n", "numpy").idle
    assert why in idle if why else idle is None


def test_a_maintainers_script_replaces_the_script_and_its_notes():
    broken = read("1.2.0 and 1.3.0\n" + fenced(TIMED + "print np.ones(size)"))
    mended = with_script(broken, ">>> import numpy as np\n>>> np.ones(3)\narray([1.])", "numpy")
    assert (mended.script, mended.problem) == ("import numpy as np\nnp.ones(3)\n", None)
    assert mended.versions == ("1.2.0", "1.3.0")
    assert not any("Python 2" in note for note in mended.notes)


def test_a_mistake_in_a_file_is_not_dropped_as_output():
    assert "Line 2" in read_script("import numpy\nnumpy ones\nnumpy.ones(3)\n", "numpy").problem


def test_requirements_are_index_names_only():
    header = (
        '# /// script\n# dependencies = [\n#   "numpy==1.2", "rich>=13",\n'
        '#   "x @ https://example.org/x.whl", "--pre", 3]\n# ///\n'
    )
    pip = (
        "pip install -i https://example.org -r deps.txt ./here a.whl git+https://example.org/a "
        "'dask[array]' scipy==1.1\npython -m pip install scipy==1.2"
    )
    found = read(fenced(pip, "sh") + fenced(header + TIMED))
    assert found.requirements == ("rich>=13", "dask[array]", "scipy")


@pytest.mark.parametrize(
    ("test", "installed", "warns"),
    [
        ("mx.__version__ == '2.0.0'", "2.0.0beta1", True),
        ("v != '1.6'", "1.6.0", True),
        ("v in ('1.7.0', '1.8.0')", "1.7.0.post2", True),
        ("v == '2.0.0'", "2.0.0", False),
        ("v == '2.0.0'", "1.6.0", False),
        ("v.startswith('2.0')", "2.0.0beta1", False),
        ("np.__version__ == '2.0.0'", "2.0.0beta1", False),
    ],
)
def test_warns_of_a_branch_on_another_spelling(test, installed, warns):
    script = f"import mxnet as mx, numpy as np\nv = mx.__version__\nif {test}:\n    pass\n"
    warning = version_branch_warning(script, installed, "mxnet")
    assert f"calls itself `{installed}`" in warning if warns else warning is None


@pytest.mark.parametrize(
    "remark",
    ["@someone", "old - new", "version = 1.20.0", "np.ones(9) is slow", "macOS (M1)", "try:"],
)
def test_a_remark_beside_the_code_is_not_part_of_it(remark):
    for body in (f"{remark}\n\n{TIMED}", f"{TIMED}\n{remark}"):
        assert read(body).script == TIMED


def test_both_line_numbers_of_a_fault_count_the_timing_helpers():
    found = read(fenced("import numpy as np\ndef f():\nnp.ones(9)\n%timeit f()"))
    line = found.script.split("\n").index("def f():") + 1
    assert f"Line {line + 1} " in found.problem
    assert f"on line {line}." in found.problem
