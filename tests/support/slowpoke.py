"""A tiny package with a slowdown, a report of it, and the command line to run it with."""

import subprocess
import sys

from tests.support.index import LocalIndex
from tests.support.service import clean_environment
from tests.support.tools import TEST_CACHE

SCRIPT = """\
import time

import slowpoke

began = time.perf_counter()
slowpoke.work()
print("work: %.4f s" % (time.perf_counter() - began))
"""
TITLE = "work() is slower in 2.0 than in 1.0"
BODY = f"It takes ten times as long.\n\n```python\n{SCRIPT}```\n"
_SOURCE = """
import os, time
def work():
    time.sleep(0.04 if os.environ.get("SLOWPOKE_FAST") else {delay})
"""


def slowpoke_index():
    """1.0 and 1.1 are fast, 2.0 is slow unless SLOWPOKE_FAST is set, and 3.0 has lost `work`."""
    index = LocalIndex()
    for version, delay in (("1.0", 0.04), ("1.1", 0.04), ("2.0", 0.4)):
        index.add("slowpoke", version, _SOURCE.format(delay=delay))
    index.add("slowpoke", "3.0")
    return index


def runner_variables(index, folder):
    return {
        "REPROBOT_CACHE": str(TEST_CACHE),
        "REPROBOT_INDEX_URL": index.url,
        "REPROBOT_LOCKS": str(folder),
    }


def reprobot(*arguments, cwd, stdin=None, **variables):
    return subprocess.run(
        [sys.executable, "-m", "bot", *map(str, arguments)],
        cwd=cwd,
        env=clean_environment() | variables,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
