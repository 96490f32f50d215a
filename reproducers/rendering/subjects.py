"""What comments and pages both say of a result's subjects and machine, as plain text."""

import re

from packaging.utils import canonicalize_name

from reproducers.estimate import Estimate
from reproducers.machine import Machine
from reproducers.rendering.formatting import count, quantity, typical
from reproducers.rendering.points import apart, point_name, point_words
from reproducers.rendering.quoting import one_line, ticked
from reproducers.reproducer import Hardware, Setting
from reproducers.result import PEAK_MEMORY, SCRIPT_TIME, Result, Subject
from reproducers.verdict.lookup import baseline_for, change_in
from reproducers.versions import read_version

_PLAIN_VERSION = re.compile(r"[\w.+:/-]{1,48}", re.ASCII)
LIMIT_NAMES = {
    "time": "time limit",
    "memory": "memory limit",
    "processes": "process limit",
    "disk": "disk limit",
    "output": "output limit",
}


def version_name(version: str) -> str:
    spec = read_version(version)
    if spec.is_full_hash:
        return version[:8]
    if spec.kind == "tree":
        return f"working tree {ticked(version, 48)}"
    return version if _PLAIN_VERSION.fullmatch(version) else ticked(version, 48)


def setting_words(setting: Setting) -> str:
    return " ".join(f"{key}={value}" for key, value in setting.items())


def variation_words(subject: Subject) -> str:
    """What sets a row apart from the others of its version."""
    return ", ".join(filter(None, [point_words(subject.point), setting_words(subject.setting)]))


def name_of(subject: Subject) -> str:
    name = version_name(subject.version)
    if subject.point.coordinates:
        name += f"{',' if subject.variant else ' with'} {point_name(subject.point)}"
    return f"{name} with {ticked(setting_words(subject.setting))}" if subject.setting else name


def package_of(result: Result) -> str:
    """The distribution that every subject came from, such as `mxnet-cu112`, else the package."""
    names = {subject.distribution for subject in result.subjects if subject.metrics}
    flavoured = names.pop() if len(names) == 1 else None
    return version_name(flavoured or (result.plan.project.package if result.plan else "version"))


def placed_words(result: Result, subject: Subject, metric: str) -> str:
    """For a version with no verdict of its own: whether it has the confirmed change."""
    change = change_in(subject, metric)
    if metric != result.headline or subject.affected is None or change is None:
        return ""
    undecided = change.verdict == "inconclusive"
    return ("affected" if subject.affected else "not affected") if undecided else ""


def against_words(result: Result, subject: Subject, change: Estimate) -> str:
    """What follows a change that is not against the baseline."""
    other = baseline_for(result, subject)
    if subject.setting:
        return " than without" if change.confirmed else ""
    if other and other.point != subject.point:
        return f" against {point_name(apart(other.point, subject.point))}"
    return f" against {name_of(other)}" if other and other.role != "baseline" else ""


def value_of(subject: Subject, name: str) -> str:
    metric = subject.metrics.get(name)
    value = typical(metric) if metric else None
    if metric is None or value is None:
        return "–"
    cut_short = subject.status == "timeout" and metric.unit == "s" and name == SCRIPT_TIME
    full = subject.status == "failed" and subject.limit == "memory" and name == PEAK_MEMORY
    return ("over " if cut_short or full else "") + quantity(value, metric.unit)


def trouble_of(subject: Subject, limit: int = 300) -> str | None:
    """What went wrong, or None."""
    if subject.status == "ok" and not subject.error:
        return None
    if subject.cut_short:
        return one_line(subject.error or "cut short", limit).rstrip(".")
    state = {"failed": "fails", "timeout": "timed out", "ok": "note"}.get(
        subject.status, subject.status
    )
    error = one_line(subject.error or "", limit).rstrip(".")
    if subject.limit and subject.status != "timeout" and LIMIT_NAMES[subject.limit] not in error:
        state += f", hit the {LIMIT_NAMES[subject.limit]}"
    if subject.error_line and f"line {subject.error_line}" not in error:
        error += f"{', ' if error else ''}line {subject.error_line}"
    return f"{state}: {error}" if error else state


def machine_words(machine: Machine, gpu: bool) -> str:
    parts = [
        f"{one_line(machine.system, 30)} {one_line(machine.architecture, 20)}",
        one_line(machine.cpu, 80),
        count(machine.cores, "core"),
    ]
    if not gpu:
        return ", ".join([*parts, "no GPU used"])
    several = f"{len(machine.gpus)} × " if len(machine.gpus) > 1 else ""
    return ", ".join([several + one_line(machine.gpus[0].model, 60), *parts])


def hardware_words(hardware: Hardware) -> str:
    system = " ".join(filter(None, [hardware.system, hardware.architecture]))
    cores = count(hardware.cores, "core") if hardware.cores else None
    return ", ".join(
        one_line(part, 80) for part in (hardware.gpu, system, hardware.cpu, cores) if part
    )


def environment_rows(subjects: list[Subject]) -> list[tuple[str, list[str], bool]]:
    """Python and each package, with its version in each subject and whether these differ."""
    names = sorted({name for subject in subjects for name in subject.packages}, key=str.lower)
    rows = [("Python", [subject.python or "–" for subject in subjects])]
    rows += [(name, [subject.packages.get(name, "–") for subject in subjects]) for name in names]
    return [(name, versions, len(set(versions)) > 1) for name, versions in rows]


def installed(result: Result) -> list[Subject]:
    """One subject for each environment."""
    found: dict[object, Subject] = {}
    for each in result.subjects:
        if each.python or each.packages:
            place = (each.version, each.point.python, *each.point.dependencies.values())
            found.setdefault(place, each)
    return list(found.values())


def around_package(result: Result, subjects: list[Subject]) -> list[tuple[str, list[str], bool]]:
    """`environment_rows` less the package under test, which is meant to differ."""
    names = [result.plan.project.package if result.plan else ""]
    own = set(map(canonicalize_name, names + [s.distribution or "" for s in subjects]))
    return [row for row in environment_rows(subjects) if canonicalize_name(row[0]) not in own]
