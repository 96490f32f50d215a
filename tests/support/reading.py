"""Short ways to read a report in a test."""

from reproducers.reading import read_report
from reproducers.reproducer import Report

TIMED = "import time\nimport numpy as np\nt = time.time()\nnp.ones(9)\nprint(time.time() - t)\n"


def fenced(code, tag="python"):
    return f"```{tag}\n{code.rstrip()}\n```\n"


def read(body, package="numpy", title="", replies=()):
    return read_report(Report(title=title, body=body, replies=replies), package)
