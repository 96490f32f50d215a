import pytest

from runners.environments import causes

TRACEBACK = 'Traceback (most recent call last):\n  File "setup.py", line 2, in <module>\n    go()\n'
PROBE = "_configtest.c:1:10: fatal error: cblas.h: No such file or directory\n"


@pytest.mark.parametrize(
    ("output", "status", "cause"),
    [
        (f"{TRACEBACK}ImportError: No NumPy.\nSee our site: here", 1, "ImportError: No NumPy"),
        (f"{PROBE}{TRACEBACK}info.NotFound: no lapack", 1, "info.NotFound: no lapack"),
        (
            f"{PROBE}a.c:3:1: error: no member\na.c:9:1: error: and so on\n"
            "error: command 'gcc' failed with exit status 1",
            1,
            "a.c:3:1: error: no member",
        ),
        (
            f"{TRACEBACK}ImportError: /a/long/path/core.so: undefined symbol: f\n\n"
            f"{TRACEBACK}ImportError: \n\nPLEASE READ THIS",
            1,
            "ImportError: core.so: undefined symbol: f",
        ),
        ("loading", 139, "it was killed by SIGSEGV"),
        ("", 3, "it ended with status 3"),
    ],
)
def test_a_log_gives_the_line_that_says_why(output, status, cause):
    assert causes.in_output(output, status) == cause


def test_a_long_derivation_gives_the_facts_that_clash():
    derivation = (
        "Because a==1 depends on b>=2 and a==2 depends on b>=3, we can conclude that a<3 depends "
        "on b>=2. And because a==3 has no usable wheels, we can conclude that a depends on b>=2. "
        "And because you require a and b<2, we can conclude that your requirements are "
        "unsatisfiable. hint: Wheels are required for `a`"
    )
    assert causes.in_derivation(derivation) == "a depends on b>=2, and you require a and b<2"


def test_a_derivation_loses_its_heading():
    said = f"{causes.NO_SOLUTION}Because a has invalid metadata, we can conclude that none will do."
    assert causes.in_derivation(said) == "a has invalid metadata"
