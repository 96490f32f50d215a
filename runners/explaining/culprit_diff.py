"""The function that a commit changed and through which the change in time passes."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from reproducers.calls import ChangedFunction
from runners.environments.sources import Commit
from runners.environments.sources.mirror import Hunk, Mirror
from runners.explaining.function_changes import function_changes
from runners.explaining.gains import Profiles
from runners.explaining.stacks import MOST_CHARACTERS, Site, Stacks

_LEAST_SHARE = 0.3
_NEARLY_ALL = 0.8


def changed_functions(profiles: Profiles, diff: "Diff") -> list[ChangedFunction]:
    """Those that carry most or nearly as much, innermost first. Lines are the slow side's."""
    sides = [_inclusive(stacks) for stacks in (profiles.before, profiles.after)]
    sites: Counter[Site] = Counter()
    depths: Counter[tuple[str, str]] = Counter()
    for stack, count in profiles.slow.items():
        for site, depth in {site: depth for depth, site in enumerate(stack)}.items():
            if diff.touches(site):
                sites[site] += count
                depths[site.name] = max(depths[site.name], depth)
    samples = {name: (sides[0][name], sides[1][name]) for name in depths}
    changes = {
        name: profiles.change(*counts)
        for name, counts in samples.items()
        if profiles.moved(*counts) and profiles.change(*counts) >= _LEAST_SHARE * profiles.whole
    }
    leading = [name for name in changes if changes[name] >= _NEARLY_ALL * max(changes.values())]
    return [
        _described(
            max((site for site in sites if site.name == name), key=sites.__getitem__),
            diff,
            profiles.seconds(*samples[name]),
        )
        for name in sorted(leading, key=lambda name: -depths[name])
    ]


def at_fault(found: Sequence[ChangedFunction], profiles: Profiles) -> ChangedFunction | None:
    """The innermost, but one that is merely called more often gives way to a changed caller."""

    def costs_as_before(each: ChangedFunction) -> bool:
        counted = each.calls is not None and all(each.calls)
        longer = profiles.takes_longer_each(each.calls, each.before, each.after)
        return counted and longer != profiles.slower

    return min(found, key=costs_as_before, default=None)


def _described(site: Site, diff: "Diff", seconds: dict[str, float]) -> ChangedFunction:
    site = _in_cython(site) if diff.cython_source_of(site) else site
    path = diff.path_of(site.file) or site.file
    return ChangedFunction(
        function=site.function,
        file=site.file,
        line=site.line or None,
        native=site.is_native,
        commit=diff.commit,
        path=path,
        changed_line=diff.changed_text(path, site.line),
        **seconds,
    )


def _in_cython(site: Site) -> Site:
    """A frame of the C that Cython wrote, as its source has it. The line is not known."""
    stem = posixpath.splitext(site.file)[0]
    return Site(site.function.removeprefix(f"{posixpath.basename(stem)}_"), f"{stem}.pyx", 0)


def _inclusive(stacks: Stacks) -> Counter[tuple[str, str]]:
    found: Counter[tuple[str, str]] = Counter()
    for stack, count in stacks.items():
        found.update(dict.fromkeys((site.name for site in stack), count))
    return found


class Diff:
    """From the commit of the fast side to that of the slow one."""

    def __init__(self, mirror: Mirror, old: Commit, new: Commit) -> None:
        self.commit = new.sha
        self._paths = mirror.changed_paths(old, new)
        self._hunks: Callable[[str], list[Hunk]] = cache(lambda path: mirror.hunks(old, new, path))
        self._source: Callable[[str], str] = cache(lambda path: mirror.read(new, path) or "")
        self._functions = cache(
            lambda path: function_changes(mirror.read(old, path) or "", self._source(path))
        )

    def path_of(self, file: str) -> str | None:
        """A project may keep its package in a folder, such as `src`."""
        return min((p for p in self._paths if f"/{p}".endswith(f"/{file}")), key=len, default=None)

    def cython_source_of(self, site: Site) -> str | None:
        is_made = site.file.endswith((".c", ".cpp")) and not self.path_of(site.file)
        return self.path_of(_in_cython(site).file) if is_made else None

    def touches(self, site: Site) -> bool:
        if source := self.cython_source_of(site):
            own = re.compile(rf"\b{re.escape(_in_cython(site).function)}\(")
            return any(own.search(each.heading) for each in self._hunks(source))
        if (path := self.path_of(site.file)) is None:
            return False
        if not site.is_native:
            changed = self._functions(path).changed
            return any(each.name == site.bare and site.line in each.lines for each in changed)
        own = re.compile(rf"\b{re.escape(site.function.rpartition('::')[2])}\(")
        return any(
            site.line in each.lines or own.search(each.heading) for each in self._hunks(path)
        )

    def changed_text(self, path: str, line: int) -> str | None:
        if not any(line in hunk.lines for hunk in self._hunks(path)):
            return None
        return "".join(self._source(path).split("\n")[line - 1 : line]).strip()[:MOST_CHARACTERS]

    def renamed(self, name: tuple[str, str]) -> tuple[str, str]:
        """What the slow side calls this function of the fast one. Both are with their file."""
        function, file = name
        if (path := self.path_of(file)) is None or not path.endswith(".py"):
            return name
        owner, dot, bare = function.rpartition(".")
        return owner + dot + self._functions(path).renamed.get(bare, bare), file

    def with_slow_names(self, profiles: Profiles) -> Profiles:
        """So that a function which was only renamed does not look like one that is newly called."""
        fast, found = profiles.before if profiles.slower else profiles.after, Stacks()
        functions = {site.name: self.renamed(site.name)[0] for site in set().union(*fast)}
        for stack, count in fast.items():
            found[tuple(site._replace(function=functions[site.name]) for site in stack)] += count
        return (
            replace(profiles, before=found) if profiles.slower else replace(profiles, after=found)
        )
