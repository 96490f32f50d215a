"""A script that keeps its own results grows without a leak."""

import pytest

from reproducers.script.collecting import collecting_line, collector_off_line
from reproducers.script.syntax import source_of


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("kept = []\nwhile True: kept.append(toy.make())", 2),
        ("kept = set()\nfor i in many:\n  x = toy.make()\n  kept.add(x)", 4),
        ("kept = {}\nfor i in many: kept[i] = toy.make()", 2),
        ("kept = {}\nfor i in many:\n  for name in few: kept[name] = toy.make()", None),
        ("losses = []\nwhile True: losses.append(float(toy.make()))", None),
        ("def now(): return process.rss\nseen = []\nwhile True: seen.append(now())", None),
        ("def f():\n  for i in few: pass\n  [toy.make() for _ in many]\nf()", 3),
        ("kept = []\ndef f(): kept.append(toy.make())\nwhile True: f()", 2),
        ("def f(): x = [toy.make() for _ in few]\nwhile True: f()", None),
        ("def f():\n  x = [toy.make() for _ in few]\n  while True: toy.use(x)\nf()", None),
        ("def f(): toy.make()\n[f() for _ in many]", None),
        ("while True:\n  kept = []\n  for i in few: kept.append(toy.make())", None),
        ("kept = []\nwhile True: kept.append(toy.make()); kept.pop()", None),
        ("kept = deque(maxlen=9)\nwhile True: kept.append(toy.make())", None),
        ("total = 0\nwhile True: total += toy.loss()", 2),
        ("total = 0\nwhile True: total += toy.loss().item()", None),
        ("total = 0\nwhile True: total = total + toy.loss()", 2),
        ("total = 0\nwhile True: total += toy.make().size(0)", None),
        ("kept = []\nwhile True: kept = kept + [toy.make()]", 2),
        ("kept = {'a': []}\nwhile True: kept['a'].append(toy.make())", 2),
        ("kept = Queue()\nwhile True: kept.put(toy.make())", 2),
        ("kept = Queue()\nwhile True: kept.put(toy.make()); kept.get()", None),
        ("@lru_cache(None)\ndef f(i): return toy.make()\nfor i in many: f(i)", 1),
        ("@functools.cache\ndef f(i): return toy.make()\nfor i in many: f(i)", 1),
        ("@lru_cache(99)\ndef f(i): return toy.make()\nfor i in many: f(i)", None),
        ("@cache\ndef f(i): return toy.make()\nfor i in many: f(1)", None),
        ("@cache\ndef f(i): return toy.make()\nfor i in many: f(i=name)", None),
        ("@cache\ndef f(i): return toy.make()\nfor i in many: f(i); f.cache_clear()", None),
        ("while True:\n  total = 0\n  total += toy.loss()", None),
        ("out = toy.make()\nwhile True: out = toy.concat([out, toy.make()])", 2),
        ("while True: out = toy.concat([a, b])", None),
        (
            "class T:\n  def __init__(s): s.kept = []\n  def step(s): s.kept.append(toy.make())\n"
            "t = T()\nwhile True: t.step()",
            3,
        ),
        ("kept = toy.Bag()\nwhile True: kept.add(toy.make())", None),
        ("seen = []\nwhile True: toy.make(); seen.append(process.memory_info().rss)", None),
    ],
)
def test_only_what_outlives_the_last_loop_counts(script, line):
    source = source_of(script)
    assert collecting_line(source, source.body[-1].lineno) == line


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("import gc\ngc.disable()\nwhile True: toy.make()", 2),
        ("gc.disable()\ngc.enable()\nwhile True: toy.make()", None),
        ("gc.disable()\nwhile True: toy.make(); gc.collect()", None),
        ("toy.disable()\nwhile True: toy.make()", None),
    ],
)
def test_garbage_piles_up_only_if_nothing_collects_it(script, line):
    assert collector_off_line(source_of(script)) == line
