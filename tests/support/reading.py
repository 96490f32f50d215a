"""Short ways to read a report in a test."""

from reproducers.reading import read_report
from reproducers.reproducer import Report
from reproducers.script.points import reproducer_at
from reproducers.script.variants import setup_and_own

TIMED = "import time\nimport numpy as np\nt = time.time()\nnp.ones(9)\nprint(time.time() - t)\n"


def fenced(code, tag="python"):
    return f"```{tag}\n{code.rstrip()}\n```\n"


def read(body, package="numpy", title="", replies=()):
    return read_report(Report(title=title, body=body, replies=replies), package)


def parts(reproducer, point):
    """The setup and the own code of the variant at `point`."""
    return [each.text for each in setup_and_own(reproducer_at(reproducer, point))]
