"""The one line that says why a resolution, a build or an import failed."""

import re
import signal
import textwrap
from itertools import pairwise

NO_SOLUTION = "No solution found when resolving dependencies: "
_WIDTH = 220
_LAST_LINES = 3000
_EXCEPTION = re.compile(r"[A-Za-z_][\w.]*: +\S")
_TOOL_ERROR = re.compile(r"(?:[\w.+-]+: )?error: +\S", re.IGNORECASE)
_ERROR_IN_FILE = re.compile(r"(\S+?):\d+(?::\d+)?: (?:fatal )?error: ", re.IGNORECASE)
_ONLY_A_STATUS = re.compile(r"exit (status|code)|subcommand failed|\] Error \d")
_FOLDERS = re.compile(r"(?<![\w.:/])/(?:[\w.+-]+/){2,}")
_STEP = re.compile(r"\b(?:And b|B)ecause ")
_ASIDES = re.compile(r"only the following versions of [^:]+ are available: .*? and |\{[^{}]*\}")


def in_output(output: str, status: int | None) -> str:
    """Why a process that printed `output` ended with `status`."""
    if status and (name := _signal_name(status)):
        return f"it was killed by {name}"
    lines = [line[:1000].rstrip() for line in output.splitlines()[-_LAST_LINES:] if line.strip()]
    complaints = [
        line
        for before, line in pairwise(["", *lines])
        if _TOOL_ERROR.match(line) or (before.startswith("  ") and _EXCEPTION.match(line))
    ]
    cause = (complaints or lines or [f"it ended with status {status}"])[-1]
    located = [found for line in lines if (found := _ERROR_IN_FILE.match(line))]
    if located and (not complaints or _ONLY_A_STATUS.search(cause)):
        # A build's probes fail harmlessly, so the file that counts is the last. Its first error
        # tends to cause the rest.
        cause = next(found.string for found in located if found[1] == located[-1][1])
    return one_line(cause)


def in_derivation(derivation: str) -> str:
    """The facts that clash in the last steps by which uv derived that no versions will do."""
    text = _ASIDES.sub("", derivation.removeprefix(NO_SOLUTION).partition(" hint: ")[0])
    steps = [step.partition(", we can conclude that ") for step in _STEP.split(text) if step]
    facts = [premises for premises, _, _ in steps]
    if len(steps) > 2:  # The conclusion of the last step but one sums up all before it.
        facts = [steps[-2][2].rstrip(". "), facts[-1]]
    return one_line(", and ".join(facts))


def one_line(text: str) -> str:
    """Cut at a word, and without the folders of long paths or a full stop."""
    text = _FOLDERS.sub("", text)
    short = textwrap.shorten(text, _WIDTH, placeholder=" …")
    return (text[:_WIDTH] if short == "…" else short).rstrip(".")


def _signal_name(status: int) -> str | None:
    """A shell gives a signal as 128 more than its number, and Python as its negative."""
    try:
        return signal.Signals(-status if status < 0 else status - 128).name
    except ValueError:
        return None
