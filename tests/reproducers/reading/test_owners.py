"""Figures and versions in an order that misleads. All reports are model-written."""

import pytest

from tests.support.reading import TIMED, fenced, read

FAST, SLOW = (f"\n\n{fenced(f'{ms} ms per loop', '')}\n" for ms in (10, 50))


def claim_of(words):
    return read(f"{fenced(TIMED)}\n{words}", title="Performance of ones").claim


@pytest.mark.parametrize(
    "words",
    [
        "It takes 5 s instead of 1 s after going from 1.8.0 to 1.9.0.",
        "Going from 1.8.0 to 1.9.0 it takes 5 s, up from 1 s.",
        "It went from 1 s to 5 s when I upgraded to 1.9.0 from 1.8.0.",
        "It went from 1 s to 5 s with 1.9.0 (was on 1.8.0).",
        "With 1.9.0 rather than 1.8.0 it goes from 1 s to 5 s.",
        "With 1.9.0 instead of 1.8.0 it takes 5 s instead of 1 s.",
        "Downgrading from 1.9.0 to 1.8.0 cuts it from 5 s to 1 s.",
        "1.9.0 takes 5 s instead of 1 s in 1.8.0.",
        "Comparing 1.9.0 to 1.8.0, it now takes 5 s instead of 1 s.",
        "1.9.0 is a lot slower relative to 1.8.0 (5 s instead of 1 s).",
        "1.8.0 vs 1.9.0: 1 s vs 5 s.",
        "I upgraded from numpy 1.8.0 to 1.9.0 (1 s before, 5 s now).",
        "Between 1.8.0 and 1.9.0 it was 1 s and then was 5 s.",
        "1.9.0 is slower than 1.8.0: 5 s vs 1 s.",
        "numpy 1.8.0: 25 s\nnumpy 1.9.0: 2m 5s",
        fenced("setup: 0.5 s\nnumpy 1.8.0\n1.0 s\nnumpy 1.9.0\n5.0 s\nnumpy 1.10.0", ""),
        "1.8.0 vs 1.9.0: from 1 s to 5 s.",
        fenced("10 ms # 1.8.0\n50 ms # main", "") + "This blocks numpy 1.9.0.",
        f"I get{FAST}with 1.8.0 and{SLOW}with 1.9.0.",
        f"I get{FAST}on 1.7.0,{FAST}on 1.8.0 and{SLOW}on 1.9.0.",
        f"This gives{SLOW}on 1.9.0. Downgrading to 1.8.0 gives{FAST}",
        fenced("50 ms per loop\nnumpy 1.9.0\n\n10 ms per loop\nnumpy 1.8.0", ""),
        fenced("numpy 1.8.0\n10 ms per loop\nnumpy 1.9.0\n50 ms per loop\nnumpy 1.9.0", ""),
        f"with numpy 1.8.0{FAST}with numpy 1.9.0{SLOW}",
    ],
)
def test_each_figure_goes_to_its_own_version(words):
    claim = claim_of(words)
    assert (claim.good, claim.bad, claim.factor) == ("1.8.0", "1.9.0", 5)


@pytest.mark.parametrize(
    "words",
    [
        "With 1.9.0 versus 1.8.0 the time rises from 1 s to 5 s.",
        "From 1.8.0 to 1.9.0 it is 5 s against 1 s.",
        "Between 1.8.0 and 1.9.0 it became 5 s instead of 1 s.",
        "1.9.0 is slower than 1.8.0: 1 s vs 5 s.",
        "1.8.0 takes 10 s and 1.9.0 takes 5 s more.",
        "1.8.0 takes 10 s and 1.9.0 adds another 5 s.",
        "1.9.0 is 5 s slower than 1.8.0, which takes 10 s.",
    ],
)
def test_a_figure_whose_version_is_in_doubt_or_that_is_a_difference_decides_nothing(words):
    claim = claim_of(words)
    assert (claim.good, claim.bad, claim.factor) == ("1.8.0", "1.9.0", None)


@pytest.mark.parametrize(
    ("words", "good", "bad"),
    [
        ("It is slow on 1.9.0, unlike 1.8.0.", "1.8.0", "1.9.0"),
        ("It takes too long on 1.9.0, unlike 1.8.0.", "1.8.0", "1.9.0"),
        ("Slow on 1.9.0, previously 1.8.0.", "1.8.0", "1.9.0"),
        ("It is slow with 1.9.0 (was on 1.8.0).", "1.8.0", "1.9.0"),
        ("Slow since we replaced 1.8.0 with 1.9.0.", "1.8.0", "1.9.0"),
        ("Slow since 1.8.0 was replaced by 1.9.0.", "1.8.0", "1.9.0"),
        ("Replacing 1.9.0 with 1.8.0 fixes it.", "1.8.0", "1.9.0"),
        ("Replacing 1.8.0 with 1.9.0 fixes it.", "1.9.0", "1.8.0"),
        ("If I uninstall 1.9.0 and install 1.8.0, it is fast.", "1.8.0", "1.9.0"),
        ("We are stuck on 1.9.0 which is very slow. 1.8.0 was fine.", "1.8.0", "1.9.0"),
        ("Everything is the same except numpy 1.9.0 and it is much slower.", None, "1.9.0"),
        ("1.9.0 is nowhere near as fast as 1.8.0.", "1.8.0", "1.9.0"),
        ("Please note it works fine in 1.8.0.", "1.8.0", None),
        ("I uninstalled 1.9.0 and installed 1.8.0, and it is still slow.", None, "1.8.0"),
        ("It should be fast in numpy 1.9.0.", None, "1.9.0"),
        ("The fast path was removed in numpy 1.9.0.", None, "1.9.0"),
        ("This slowdown keeps us on 1.8.0.", "1.8.0", None),
        ("This slowdown prevents us from upgrading to 1.9.0.", None, "1.9.0"),
        ("It is slow unless I use 1.8.0.", "1.8.0", None),
        ("It is slow in all versions except 1.8.0.", "1.8.0", None),
        ("It is fast in all versions except 1.9.0.", None, "1.9.0"),
        ("It is slow above 1.8.0.", "1.8.0", None),
        ("It is fast below 1.9.0.", None, "1.9.0"),
        ("The test works fine (i.e. runs forever) with numpy 1.8.0.", "1.8.0", None),
        ("It works (slowly) on 1.9.0.", None, "1.9.0"),
        (fenced("numpy.__version__\n> '1.9.0'", ""), None, "1.9.0"),
        ("It is slow on 1.9.0. With 1.8.0 I ran `python slow.py` too.", "1.8.0", "1.9.0"),
        ("It is slow unless I copy it on 1.9.0.", None, "1.9.0"),
        ("It is slow except for floats on 1.9.0.", None, "1.9.0"),
        ("The call is stuck on 1.9.0.", None, "1.9.0"),
    ],
)
def test_a_version_is_not_given_what_is_said_of_its_opposite(words, good, bad):
    claim = claim_of(words)
    assert (claim.good, claim.bad) == (good, bad)


def test_times_do_not_say_which_version_needs_more_memory():
    runs = fenced("numpy 1.9.0\ntook 14 s\nnumpy 1.8.0\ntook 35 s", "")
    claim = read(fenced(TIMED) + runs, title="A memory leak").claim
    assert (claim.good, claim.bad) == ("1.8.0", "1.9.0")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("It is taking so much time.", "stated"),
        ("It takes very long.", "stated"),
        ("I wonder how much time it takes.", "unknown"),
    ],
)
def test_much_time_is_a_complaint(words, status):
    assert read(f"{fenced(TIMED)}\n{words}", title="ones").claim.status("change") == status


@pytest.mark.parametrize(
    "words",
    [
        "It takes 2 s in 1.9.0 for 100 rows, and 3 s in 1.8.0 for 100000 rows.",
        "It takes 2 s in 1.9.0 for 100 rows. In 1.8.0 it takes 3 s for 100,000 rows.",
        "1.8.0 does 5000 rows in 1 s, 1.9.0 does 100 rows in 0.5 s.",
        "1.8.0 needs 3 s for 1000 loops and 1.9.0 needs 2 s for 10 loops.",
        "1.9.0 is faster than 1.8.0 in most cases, but this one is slower.",
        "Most things are faster in 1.9.0 than in 1.8.0, but not this.",
        "While 1.9.0 is generally faster than 1.8.0, this is an exception.",
        "Please make 1.9.0 as fast as 1.8.0.",
        "I wish 1.9.0 were as fast as 1.8.0.",
        "It would be great if 1.9.0 was fast again, like 1.8.0.",
    ],
)
def test_other_work_or_a_wish_does_not_make_the_newer_version_the_good_one(words):
    claim = claim_of(words)
    assert (claim.good, claim.bad, claim.status("order")) == ("1.8.0", "1.9.0", "guessed")
    assert claim.factor is None


@pytest.mark.parametrize(
    "words",
    [
        "It takes 2 seconds in 1.9.0 for 100 rows. In 1.8.0 it takes 30 seconds for 100 rows.",
        "1.8.0 takes 30 s for 1,000,000 rows, and 1.9.0 takes 2 s for 1M rows.",
        "1.8.0 takes 30 s for 100 rows, while 1.9.0 takes 2 s for 100,000 rows.",
        "1.8.0 takes 3 s (mean of 10 runs), and 1.9.0 takes 2 s (mean of 3 runs).",
        "1.9.0 is faster than 1.8.0, but my laptop is slower so your numbers may vary.",
        "1.9.0 is faster than 1.8.0, but not this much on Windows.",
        "1.9.0 takes 2 s for 4 threads, 1.8.0 takes 3 s for 16 threads.",
        "1.9.0 is faster than 1.8.0, but I can no longer upgrade.",
        "1.9.0 is faster than 1.8.0, but it raises an exception for my other code.",
        "1.9.0 is faster than 1.8.0, but still slower than C.",
    ],
)
def test_like_work_can_make_the_newer_version_the_good_one(words):
    assert claim_of(words).good == "1.9.0"


@pytest.mark.parametrize(
    ("words", "is_good"),
    [
        ("How can I make 1.9.0 faster?", False),
        ("Is there a way to make this faster in 1.9.0?", False),
        ("It would be nice if this was faster in 1.9.0.", False),
        ("I'm trying to make this run quickly on 1.9.0.", False),
        ("How can I make a sort of floats faster on 1.9.0?", False),
        ("The code I want to run was fast on 1.9.0 but hangs now.", True),
        ("Is there a way to make it fast again as in 1.9.0?", True),
        ("How to reproduce: fast on 1.9.0.", True),
        ("How can I get the fast behaviour of 1.9.0 back?", True),
        ("I wish it was still fast like 1.9.0.", True),
        ("It can be made fast again by installing numpy 1.9.0.", True),
        ("How do I get back the good performance of 1.9.0?", True),
        ("I want it to be fast like it was in 1.9.0.", True),
        ("The only way to make it fast is to use 1.9.0.", True),
        ("Trying to run it on 1.9.0 works fine.", True),
    ],
)
def test_a_request_for_speed_praises_no_version(words, is_good):
    assert (claim_of(words).good == "1.9.0") == is_good


@pytest.mark.parametrize(
    ("words", "in_doubt"),
    [
        ("I sum floats and strings. There is no problem with floats on 1.9.0.", True),
        ("The output looks good in 1.9.0.", True),
        ("It works with numpy 1.9.0 but takes ages.", True),
        ("It is fine for small files on 1.9.0. I now have large ones.", True),
        ("It is fine for small files on 1.9.0. They are slow now.", False),
        ("It is fast on 1.9.0, and slow now.", False),
        ("Installing 1.9.0 solves it.", False),
        ("It was fast on 1.9.0.", False),
        ("Last good version: numpy 1.9.0", False),
        ("This does not happen with numpy 1.9.0.", False),
        ("numpy 1.9.0 is much faster.", False),
        ("This is a regression. It is fast on 1.9.0.", False),
        ("This is slower than in numpy 1.9.0.", False),
        ("This is slower than numpy version 1.9.0.", False),
        ("This is slower than with `numpy==1.9.0`.", False),
        ("This is slower than the same code in 1.9.0.", False),
        ("This is slow compared to 1.9.0.", False),
        ("This takes twice as long as in 1.9.0.", False),
        ("This is slow with numpy>1.9.0.", False),
        ("Going back to 1.9.0 makes it fast.", False),
        ("It hangs. The same script runs fine on 1.9.0.", False),
        ("It is fine as of 1.9.0.", True),
        ("This is slower than expected in numpy 1.9.0.", True),
        ("sort is slower than argsort in numpy 1.9.0.", True),
    ],
)
def test_praise_of_a_lone_version_needs_a_sign_of_a_slower_one(words, in_doubt):
    assert (claim_of(words).status("aside") == "guessed") == in_doubt


@pytest.mark.parametrize(
    ("complaint", "is_against_the_order"),
    [
        ("It is slower after upgrading.", True),
        ("It is 2.5x slower since I updated.", True),
        ("It is 1.8x slower since I updated.", True),
        ("It is slower after upgrading, at 11.85 s.", True),
        ("Parsing has become much slower.", True),
        ("This is a performance regression.", True),
        ("The latest release is slow.", True),
        ("Parsing takes longer now.", True),
        ("It is slow.", False),
        ("It is slow on older versions.", False),
        ("It is slower after downgrading.", False),
        ("It is slower after upgrading to 1.8.", False),
        ("This is a performance regression. It is fixed in 1.9.0.", False),
    ],
)
def test_a_change_for_the_worse_is_noted_beside_a_gain(complaint, is_against_the_order):
    claim = claim_of(f"{complaint} Writing was slow in 1.8.0 and is fast in 1.9.0.")
    assert (claim.good, claim.bad) == ("1.9.0", "1.8.0")
    assert (claim.status("worsened") == "guessed") == is_against_the_order


def test_a_factor_does_not_name_the_bad_version():
    claim = claim_of("It is 2x slower after upgrading. Writing was slow in 2.0 and is fast in 3.0.")
    assert claim.status("worsened") == "guessed"
