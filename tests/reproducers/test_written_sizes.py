import pytest

from reproducers.reproducer import Reproducer
from reproducers.script.parameters import with_values
from reproducers.written_sizes import written_sizes


def sizes(code):
    return list(written_sizes(Reproducer(script=code)))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("rows = 50\ntoy.walk(rows, 10**4, 3)", [("10**4", 10_000), ("rows", 50)]),
        ("toy.walk(int(1e3), seed=4242, chunksize=100)", [("int(1e3)", 1000)]),
        ("toy.parse('x' * 500)", [("500", 500)]),
        ("def f(n): toy.walk(n)\nf(70)", [("n", 70)]),
        ("for i in range(40): toy.add(x=i)", [("40", 40)]),
        ("workers = 32\ntoy.run(workers)\nrandom.seed(1234)\ntime.sleep(20)", []),
        ("k = 24\ntoy.scan(1 << 20, 2**k, k * k)", []),
        ("toy.scan(np.eye(100))", []),
        ("x = np.eye(100)", []),
        ("toy.scan(toy.grid(32))", []),
        ("g = nx.complete_graph(100)\ntoy.scan(g)", []),
        ("toy.grid(32).scan()", []),
        ("def make(): return toy.grid(32)\ntoy.scan(make())", []),
        ("x = np.random.rand(100)\ntoy.scan(x)", [("100", 100)]),
        ("out = toy.walk(100)\nprint(out)", [("100", 100)]),
        ("print(timeit(lambda: toy.walk(100), number=1))", [("100", 100)]),
        ("for _ in range(50): seen.append(1); toy.scan(seen)", []),
        ("for _ in range(50): text += 'x'; toy.scan(text)", []),
        ("for _ in range(50): seen.append(1)\ntoy.scan(seen)", [("50", 50)]),
        ("p = toy.points(32)\nfor a in p:\n    for b in p: toy.dist(a, b)", []),
        ("p = toy.points(32)\n[toy.dist(a, b) for a in p for b in p]", []),
        ("x = toy.rand(200)\ntoy.f(x[:, None] - x)", []),
        ("for _ in range(500): out = out + (toy.f(),)", []),
        ("for i in range(24): toy.scan(2**i)", []),
        ("for i in range(24): toy.scan(i)", []),
        ("toy.scan(product(range(50), repeat=2))", []),
    ],
)
def test_which_numbers_may_be_sizes(code, expected):
    assert [(each.text, each.value) for each in sizes(f"import toy\n{code}\n")] == expected


def test_a_variable_of_the_scripts_own_keeps_its_value_elsewhere():
    first, _ = sizes("import math\nsize = 20\ncells = len(range(size)) * len(range(size))\n")
    exec(with_values(first.reproducer, {first.name: "5"}).script, names := {})
    assert names["cells"] == 100


def test_a_number_gets_a_variable_and_every_line_keeps_its_place():
    [found] = sizes("from math import (\n    pi,\n)\ndef f():\n    return len(range(200))\n")
    script = with_values(found.reproducer, {found.name: "25"}).script
    exec(script, names := {})
    assert (names["f"](), found.line, names["f"].__code__.co_firstlineno) == (25, 5, 4)
