from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.reproducer import Reproducer
from reproducers.result import Difference, Gain
from runners.explaining import call_tree, stacks, wording
from runners.explaining.gains import Profiles, gains, tally

REPRODUCER = Reproducer(script="import lib\nlib.fast()\nlib.slow()\n")
SCRIPT = f"/tmp/reprobot-work/{REPRODUCER.script_path}"


def raw(environment, slow, imports=0):
    site = f"/cache/{environment}/lib/python3.11/site-packages"
    start = "run (/tmp/reprobot-work/.reprobot/_reprobot/main.py:35)"
    return "\n".join(
        [
            f"{start};<module> ({SCRIPT}:1);_load (<frozen importlib._bootstrap>:9) {imports}",
            f"{start};<module> ({SCRIPT}:2);fast ({site}/lib/a.py:4) {100 + slow // 20}",
            f"{start};<module> ({SCRIPT}:3);slow ({site}/lib/a.py:9);sort ({site}/dep.py:1) {slow}",
            f"wait (/cache/{environment}/lib/python3.11/threading.py:3) 5000",
        ]
    )


def profiles(before, after, *, imports=False, slower=True):
    return Profiles(*(stacks.read(t, REPRODUCER, imports=imports) for t in (before, after)), slower)


def moved(before, after, *, module="lib", **how):
    both = profiles(before, after, **how)
    tallies = (tally(side, REPRODUCER, module) for side in (both.before, both.after))
    return [(g.name, g.before, g.after) for g in gains(both, *tallies)]


def rows(**counts):
    """Each name is a stack below the script, with a letter for each function."""
    return "\n".join(
        ";".join([f"<module> ({SCRIPT}:3)", *(f"{f} (lib.py:1)" for f in name)]) + f" {count}"
        for name, count in counts.items()
    )


def chains(found):
    return ["".join(frame.function for frame in path.frames[1:]) for path in found]


def test_only_what_grew_beyond_chance_is_named_across_environments():
    assert moved(raw("a", 10), raw("b", 200, imports=900)) == [
        ("line 3: lib.slow()", 0.05, 1.0),
        ("slow (lib/a.py)", 0.05, 1.0),
    ]


def test_a_speed_up_names_what_shrank():
    assert moved(raw("a", 200), raw("b", 10)) == []
    assert moved(raw("a", 200), raw("b", 10), slower=False)[0] == ("line 3: lib.slow()", 1.0, 0.05)


def test_without_a_package_to_prefer_the_innermost_function_is_named():
    assert moved(raw("a", 10), raw("b", 200), module=None)[1][0] == "sort (dep.py)"


def test_imports_count_when_the_report_is_about_them():
    found = moved(raw("a", 10), raw("b", 10, imports=400), imports=True)
    assert found == [("line 1: import lib", 0, 2.0)]


def test_a_path_has_each_frames_file_and_line():
    (path,) = call_tree.paths(profiles(raw("a", 10), raw("b", 200)))
    assert [(f.function, f.file, f.line) for f in path.frames] == [
        ("<module>", REPRODUCER.script_path, 3),
        ("slow", "lib/a.py", 9),
        ("sort", "dep.py", 1),
    ]
    assert (path.before, path.after) == (0.05, 1.0)


def test_a_path_ends_where_the_time_is_and_folds_recursion():
    found = call_tree.paths(profiles(rows(a=5, ab=5), rows(a=105, abc=90, ababc=110)))
    assert chains(found) == ["abc", "a"]
    assert (found[0].after, found[1].after) == (1.0, 105 / stacks.RATE)


def test_time_that_only_moved_is_no_path():
    assert chains(call_tree.paths(profiles(rows(ab=200), rows(ac=200, d=100)))) == ["d"]


def test_a_large_tree_keeps_its_large_nodes_and_all_its_time():
    small = {f"a{chr(0x4E00 + n)}": 1 for n in range(1000)}
    tree = call_tree.nodes(profiles(rows(a=1), rows(**small, az=500)))
    assert len(tree) == 400
    assert tree[0].after == 1500 / stacks.RATE
    assert any(node.function == "z" and tree[node.parent].function == "a" for node in tree)


def test_native_frames_compare_across_wheels():
    def native(address, tag, python):
        library = f"/x/site-packages/lib.libs/libgeos-{tag}.so.3.11.4"
        module = f"/x/site-packages/lib/core.cpython-{python}-x86_64-linux-gnu.so"
        frames = f"run ({module});{address} ({library});{address}0 ({library})"
        return stacks.read(f"<module> ({SCRIPT}:3);{frames} 9", REPRODUCER, imports=False)

    assert native("0x7f01", "0a1b2c3d", 39) == native("0x7f02", "deadbeef", 311)
    (stack,) = native("0x7f01", "0a1b2c3d", 39)
    assert [site.name for site in stack[1:]] == [("run", "core.so"), ("(unnamed)", "libgeos.so")]


PARTS = [f"f ({SCRIPT}:", "g (x.so", "9", "²", ")", ";", " ", "-1", "\n", "(", "e"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS)))
def test_a_forged_profile_gives_counts_or_nothing(parts):
    both = profiles("", "".join(parts))
    found = tally(both.after, REPRODUCER, "lib")
    assert found.total >= found.functions.total() >= 0
    assert all(node.after >= 0 for node in (*call_tree.nodes(both), *call_tree.paths(both)))


def test_flags_that_were_turned_on_come_first():
    differences = [
        Difference(kind="flag", name="CXX14", before="off", after=None),
        Difference(kind="flag", name="LAPACK", before="on", after="off"),
        Difference(kind="flag", name="MKLDNN", before="off", after="on"),
    ]
    expected = "The build flags differ: in 2.0, `MKLDNN` is on and `LAPACK` is off."
    assert wording.flags(differences, "2.0") == expected
    assert wording.flags(differences[:1], "2.0") is None


def test_a_script_line_stays_inside_its_backticks_and_a_small_gain_says_nothing():
    gain = Gain(kind="line", name="line 2: f() # ` @maintainer", before=0, after=1)
    assert "`f() # ' @maintainer`" in wording.gain(gain, 2, slower=True)
    assert wording.gain(gain, 20, slower=True) is None


def test_too_few_samples_do_not_show_that_a_call_got_slower():
    sampled = Profiles(stacks.Stacks(), stacks.Stacks(), slower=True)
    assert sampled.takes_longer_each((5, 50), 0.01, 0.565) is None
    assert sampled.takes_longer_each((5, 50), 0.1, 5.65) is True
    assert sampled.takes_longer_each((5, 50), 0.5, 0.565) is False
    looped = Profiles(stacks.Stacks(), stacks.Stacks(), slower=True, weights=(5e-4, 5e-4))
    assert looped.takes_longer_each((5, 50), 0.01, 0.565) is True
