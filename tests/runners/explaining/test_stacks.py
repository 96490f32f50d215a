from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.result import Difference, Gain
from runners.explaining import stacks, wording

SCRIPT = "import lib\nlib.fast()\nlib.slow()\n"


def raw(environment, slow, imports=0):
    script = "/tmp/reprobot-work/script.py"
    site = f"/cache/{environment}/lib/python3.11/site-packages"
    start = "run (/tmp/reprobot-work/.reprobot/_reprobot/main.py:35)"
    return "\n".join(
        [
            f"{start};<module> ({script}:1);_load (<frozen importlib._bootstrap>:9) {imports}",
            f"{start};<module> ({script}:2);fast ({site}/lib/a.py:4) {100 + slow // 20}",
            f"{start};<module> ({script}:3);slow ({site}/lib/a.py:9);sort ({site}/dep.py:1) {slow}",
            f"wait (/cache/{environment}/lib/python3.11/threading.py:3) 5000",
        ]
    )


def gains(before, after, *, module="lib", imports=False, slower=True):
    tallies = (
        stacks.tally(t, "script.py", SCRIPT, module, imports=imports) for t in (before, after)
    )
    return [(g.name, g.before, g.after) for g in stacks.gains(*tallies, slower=slower)]


def test_only_what_grew_beyond_chance_is_named_across_environments():
    assert gains(raw("a", 10), raw("b", 200, imports=900)) == [
        ("line 3: lib.slow()", 0.05, 1.0),
        ("slow (lib/a.py)", 0.05, 1.0),
    ]


def test_a_speed_up_names_what_shrank():
    assert gains(raw("a", 200), raw("b", 10)) == []
    assert gains(raw("a", 200), raw("b", 10), slower=False)[0] == ("line 3: lib.slow()", 1.0, 0.05)


def test_without_a_package_to_prefer_the_innermost_function_is_named():
    assert gains(raw("a", 10), raw("b", 200), module=None)[1][0] == "sort (dep.py)"


def test_imports_count_when_the_report_is_about_them():
    found = gains(raw("a", 10), raw("b", 10, imports=400), imports=True)
    assert found == [("line 1: import lib", 0, 2.0)]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["f (script.py:", "9", "²", ")", ";", " ", "-1", "\n", "(", "e"])))
def test_a_forged_profile_gives_counts_or_nothing(parts):
    found = stacks.tally("".join(parts), "script.py", SCRIPT, "lib", imports=False)
    assert found.total >= found.functions.total() >= 0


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
