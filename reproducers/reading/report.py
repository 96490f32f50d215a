"""Reads a report's fenced script and plainly named versions."""

import hashlib
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from reproducers.reproducer import File, Report, Reproducer


@dataclass(frozen=True)
class Fetched:
    path: str
    content: bytes
    url: str
    main: bool = False


def read_report(report: Report, package: str | None) -> Reproducer:
    blocks = re.findall(r"^```.*\n((?s:.*?))^```", report.body, re.M)
    script = next((block for block in blocks if "import " in block), None)
    versions = re.findall(r"\b\d+\.\d+\.\d+\b", report.title)
    found = Reproducer(versions=tuple(dict.fromkeys(versions)), reported=report.created)
    if script is None:
        return found.model_copy(update={"problem": "The report has no script."})
    return with_script(found, script, package)


def read_script(text: str, package: str | None, name: str = "script.py") -> Reproducer:
    return with_script(Reproducer(), text, package)


def with_script(reproducer: Reproducer, text: str, package: str | None) -> Reproducer:
    names = re.findall(r"^\s*(?:import|from) (\w+)", text, re.M)
    imports = tuple(dict.fromkeys(n for n in names if n not in sys.stdlib_module_names))
    return reproducer.model_copy(update={"script": text, "imports": imports, "problem": None})


def guess_package(report: Report) -> str | None:
    return next(iter(read_report(report, None).imports), None)


def with_files(
    reproducer: Reproducer,
    fetched: Mapping[str, Fetched],
    package: str | None,
    choice: str | None = None,
) -> Reproducer:
    files = tuple(
        File(path=path, sha256=hashlib.sha256(f.content).hexdigest(), size=len(f.content))
        for path, f in fetched.items()
    )
    if choice in fetched:
        reproducer = with_script(reproducer, fetched[choice].content.decode(), package)
    return reproducer.model_copy(update={"files": files})


def on_cpu(reproducer: Reproducer) -> Reproducer:
    script = reproducer.script and reproducer.script.replace(".gpu(", ".cpu(")
    return reproducer.model_copy(update={"script": script, "gpu": "none"})
