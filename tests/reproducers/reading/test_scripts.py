import textwrap

import pytest

from reproducers.reading import on_cpu, read_script, version_branch_warning, with_script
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
    assert (found.script.lstrip("\n"), found.problem) == (TIMED, None)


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
    assert read(fenced(session)).script == "import numpy as np\n\n\nnp.e()\n"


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
    assert found.script.splitlines()[1:6] == [
        "from __future__ import division",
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
        ("def bench(n):\n    np.ones(n)", "never calls `bench`"),
        ("class S:\n    def time_a(self): ...\n    def time_b(self): ...", "`S.time_b`"),
        ("def bench():\n    np.ones(3)", None),
        ("import uvicorn\nuvicorn.run(np)", "never exits"),
        ("while True:\n    np.ones(3)", None),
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


def test_a_fault_is_cited_by_the_reporters_own_lines():
    found = read(fenced("$ ipython\nimport numpy as np\ndef f():\nnp.ones(9)\n%timeit f()"))
    assert "Line 4 " in found.problem
    assert "on line 3." in found.problem


@pytest.mark.parametrize(
    "code",
    [
        "from __future__ import (division,\n    print_function)\nnp.ones(1)",
        "\n$ python\n>>> import numpy\n>>> numpy.ones(\n... 1)\narray([1.])\n>>> 1\n1",
        "%matplotlib inline\n%timeit np.ones(\n    1)\n1 ms per loop\n%time np.e\nprint 'a'",
        "%timeit for i in range(2): np.ones(\n    i)\n%%timeit a = 1\nnp.ones(a)\n1 ms",
        "import torch\ntorch.ones(1).cuda(\n    0\n)\nf = f'cuda:{1}' \\\n    f''",
    ],
    ids=range(5),
)
def test_every_line_keeps_its_number(code):
    found = on_cpu(read(fenced(f"{code}\n{'>>> ' * ('>>>' in code)}last = 1")))
    assert found.problem is None
    compile(found.script, "script", "exec")
    lines = found.script.split("\n")[found.preamble :]
    assert lines.index("last = 1") == code.count("\n") + 1


@pytest.mark.parametrize(
    "line",
    [
        "a @ a @ a",
        "a[a > 0] * 2 + 1",
        "-a",
        "a.T.real",
        "3 in a",
        "[0] * 10**7",
        "{i: a for i in a}",
        "Point(1, 2)",
        "await a.load()",
        "a if a.size else None",
        "b @ c",
    ],
)
@pytest.mark.parametrize("wrap", [fenced, str], ids=["fenced", "unfenced"])
def test_a_bare_expression_is_code_though_output_follows(line, wrap):
    code = (
        f"import time, numpy\na = numpy.ones(9)\nt = time.time()\n{line}\nprint(time.time() - t)\n"
    )
    found = read(wrap(f"{code}took 0.52\n0.52\ndtype: int64\nDone"))
    assert (found.script, found.problem) == (code, None)


def test_an_expression_may_use_the_names_of_another_block():
    assert "a @ a" in read(fenced("import numpy\na = numpy.e") + fenced("a @ a\n3 ms")).script


def test_a_remark_after_code_becomes_a_comment_but_a_printed_label_goes():
    code = "import numpy as np\nprint('np.ones(3) took', 1)\nnp.ones(9)"
    found = read(fenced(f"{code} <- slow here\nnp.ones(3) took 1"))
    assert found.script == f"{code}  # <- slow here\n"


@pytest.mark.parametrize(
    ("session", "code"),
    [
        (">>>for n in (1,\n    2):\n...  f(n,\n  3)\n0.5", "for n in (1,\n    2):\n f(n,\n  3)"),
        (">>> def g():\n    return f()\n\n>>> g()\nf(2)", "def g():\n    return f()\n\ng()"),
        (">>> s = '''a\nb'''\n>>> f(s)\nn = 3", "s = '''a\nb'''\nf(s)"),
        (">>> a = f(1) + \\\n  2\n>>> a\n[1, 2]", "a = f(1) + \\\n  2\na"),
        ("In [2]: a = f(1)\nf(a)\nf(2)\nOut[2]: 3\nf(4)", "a = f(1)\nf(a)\nf(2)"),
    ],
    ids=range(5),
)
def test_a_line_without_a_prompt_is_code_until_something_is_printed(session, code):
    found = read(fenced(f">>> from numpy import ones as f\n{session}"))
    assert found.script == f"from numpy import ones as f\n{code}\n"


@pytest.mark.parametrize(
    "code",
    ["import time\nt = time.time()\nMultiLineString([])", "%timeit MultiLineString([]).buffer(1)"],
)
def test_a_name_that_the_package_may_export_is_left_to_the_trial_run(code):
    found = read(fenced(code), "shapely")
    assert found.problem is None
    assert "MultiLineString([])" in found.script


@pytest.mark.parametrize(
    ("body", "timed"),
    [
        (
            "np.linalg.inv(np.eye(9)).sum() (see above) takes twice as long.",
            "np.linalg.inv(np.eye(9)).sum()",
        ),
        ("After `np.seterr('ignore')`.\nNow `np.ones(9) * 2` is slow", "np.ones(9) * 2"),
        ("With `from numpy import ones` and `a = ones(9)`, `a.sum()` is slow.", "a.sum()"),
        ("Try\n\n`numpy.ones(9)`", "numpy.ones(9)"),
        (fenced("import numpy\na = numpy.ones(9)") + "Then `a @ a` is slow.", "a @ a"),
    ],
    ids=range(5),
)
def test_code_in_a_sentence_is_timed_and_called_a_guess(body, timed):
    found = read(body)
    assert found.script.endswith(f"({timed!r}): {timed}\n")
    assert "seterr" not in found.script
    assert any("from a sentence" in guess for guess in found.guesses)
    assert not any("sentence" in guess for guess in with_script(found, TIMED, "numpy").guesses)


@pytest.mark.parametrize("body", ["`np.sum()` is slow", "np.dot(a, b) is slow", "len([1]) is slow"])
def test_a_sentence_that_only_names_a_function_is_no_script(body):
    assert read(body).script is None


def test_the_choice_among_scripts_is_a_guess():
    guesses = read(fenced(TIMED) + "Or:\n" + fenced(OTHER)).guesses
    assert any("2 different scripts, and number 1" in guess for guess in guesses)


def test_a_timing_whose_import_stands_in_its_setup_text_is_a_script():
    line = "timeit.timeit('numpy.ones(9)', setup='import numpy', number=9)"
    assert line in read(fenced(f">>> {line}\n0.0336", "")).script
