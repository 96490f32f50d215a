"""Which of a script's variables hold more and more."""

import subprocess
import sys

SCRIPT = """
import os
from runners.sandbox.harness.holders import Holders
growing, lent, shared, tracer = [], bytearray(10**6), [], Holders()
os.lent, os.shared = lent, shared
tracer.start()
del os.lent
growing.append(bytearray(10**6))
shared.append(bytearray(10**6))
print(*(name for (name, _, _), size in tracer.stop().items() if size > 10**5))
"""


def test_what_is_a_modules_at_either_time_is_no_holder():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == "growing\n"
