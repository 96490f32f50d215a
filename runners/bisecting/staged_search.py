"""Narrowing a change stage by stage: over releases, then nightlies, then commits."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from reproducers.estimate import Estimate
from reproducers.plan import Plan
from reproducers.protocol import Progress
from reproducers.releases import Target
from reproducers.rendering.stages import stage_count
from reproducers.result import Point, Step
from reproducers.stats.placing import Placement
from reproducers.stats.search import OutOfTime, Span, find_steps
from reproducers.values import UserError
from runners.bisecting.probing import Probes
from runners.bisecting.version_ranges import VersionRange, VersionRanges

_MOST_OF = 0.5
_MAX_ERROR = 500
_NOT_IN_RANGE = "how the wheels were built, or from a commit outside that range"
_NOT_ON_BRANCH = "the merge itself, or from the two sides together"


class StagedSearch:
    """One bisection's search, from two ends that are known to differ by `whole`."""

    def __init__(self, plan: Plan, ranges: VersionRanges, probes: Probes, whole: Estimate) -> None:
        self.points: dict[tuple[str, str], Point] = {}
        self.stops: list[str] = []
        """Why a range was not narrowed further."""
        self.out_of_time = False
        self._plan = plan
        self._ranges = ranges
        self._probes = probes
        self._whole = whole
        self._levels: dict[str, float] = {}
        """Each measured version's slowdown against the earlier end."""
        self._order: list[str] = []
        """The commits that were searched, with each branch just before its merge."""

    def steps(self, before: Target, after: Target) -> list[Step]:
        self._levels = {before.version: 1.0, after.version: self._whole.slowdown}
        if before.source or after.source:
            return self._by_commits(before, after, self._whole)
        return self._search(self._ranges.releases(before, after), self._whole)

    def steps_at(self, pair: VersionRange, change: Estimate) -> list[Step]:
        """For a commit that is known to differ from its parent by `change`."""
        parent, commit = pair.targets
        self._order = [parent.version, commit.version]
        self._record(pair, 0, parent, Placement(side="before", slowdown=1))
        after = Placement(side="after", slowdown=change.slowdown, interval=change.interval)
        self._record(pair, 1, parent, after)
        span = Span(0, 1, change)
        return self._finer(pair, span) or [self._step(pair, span)]

    def points_in_order(self) -> tuple[Point, ...]:
        places = {version: place for place, version in enumerate(dict.fromkeys(self._order))}
        return tuple(
            point.model_copy(update={"position": places.get(point.version, point.position)})
            for point in self.points.values()
        )

    def _inside_merge(self, versions: VersionRange, span: Span) -> list[Step]:
        """The steps on the branches that the commit at the end of `span` merged, if any."""
        if span.after - span.before > 1:
            return []
        before, merge = versions.targets[span.before], versions.targets[span.after]
        steps, reasons = [], []
        for branch in self._ranges.branches(before, merge):
            place = self._order.index(merge.version) if merge.version in self._order else 0
            self._order[place:place] = [target.version for target in branch.targets[1:]]
            try:
                searched, change = self._from_source(branch, span.change, _NOT_ON_BRANCH)
            except UserError as error:
                reasons.append(str(error))
                continue
            except OutOfTime:
                self.out_of_time = True
                break
            level = self._levels.get(before.version, 1.0)
            self._levels.setdefault(searched.targets[0].version, level)
            # A branch that took in the main line shows that line's older changes too.
            found = self._search(searched, change)
            steps += [s for s in found if self._ranges.is_new_to(s.after, before)]
            reasons.append("The branch shows the change only where it takes in the main line.")
        if reasons and not steps and not self.out_of_time:
            self.stops.append(
                f"`{merge.short}` is a merge, and no commit inside it could be named. {reasons[0]}"
            )
        merged = {"merge": merge.version, "merge_title": versions.titles.get(merge.version)}
        return [step.model_copy(update=merged) for step in steps]

    def _step(self, versions: VersionRange, span: Span) -> Step:
        """`span` in words. Its ends are positions in `versions`."""
        before, *inside, after = (t.version for t in versions.targets[span.before : span.after + 1])
        points = [self.points.get((versions.stage, version)) for version in inside]
        return Step(
            before=before,
            after=after,
            direction="slower" if self._whole.verdict == "slower" else "faster",
            share=span.change.share_of(self._whole),
            untestable=tuple(p.version for p in points if p and p.side == "untestable"),
            left=tuple(inside),
            stage=versions.stage,
            slowdown=span.change.slowdown if span.direct else None,
            interval=span.change.interval if span.direct else None,
            title=versions.titles.get(after),
            metrics=self._probes.metrics_behind(before, after, span.change),
        )

    def _search(self, versions: VersionRange, change: Estimate) -> list[Step]:
        last = len(versions.targets) - 1
        kept = [
            position
            for position, target in enumerate(versions.targets)
            if position in (0, last) or target.version not in versions.skipped
        ]
        targets = [versions.targets[position] for position in kept]
        slower = change.verdict == "slower"

        def place(before: int, point: int, after: int, attempt: int) -> Placement:
            trio = (targets[before], targets[point], targets[after])
            placement = self._probes.placement(trio, attempt, slower=slower)
            self._record(versions, kept[point], trio[0], placement)
            return placement

        def confirm(before: int, after: int, attempt: int) -> Estimate:
            self._report(f"Confirming {targets[before].short} → {targets[after].short}", 0)
            # Neighbours name a culprit, so not even the time limit lets them go unconfirmed.
            urgent = after - before == 1
            return self._probes.pair(targets[before], targets[after], attempt, urgent=urgent).change

        def on_range(before: int, after: int) -> None:
            ends = f"{targets[before].short} and {targets[after].short}"
            left = after - before
            names = [target.version for target in targets[before + 1 : after]]
            counted = stage_count(left, versions.stage, names)
            self._report(f"{counted} left, between {ends}", math.log2(left))

        found = find_steps(len(kept), change, place, confirm, self._plan.threshold, on_range)
        self.out_of_time |= not found.finished
        steps = []
        for span in found.spans:
            placed = replace(span, before=kept[span.before], after=kept[span.after])
            finer = span.direct and self._finer(versions, placed)
            steps += finer or [self._step(versions, placed)]
        return steps

    def _finer(self, versions: VersionRange, span: Span) -> list[Step]:
        """The steps at the next stage that has anything to add."""
        if self.out_of_time:
            return []
        if versions.stage == "commit":
            return self._inside_merge(versions, span)
        before, after = versions.targets[span.before], versions.targets[span.after]
        last = self._plan.options.down_to
        if versions.stage == "release" and last != "release":
            nightlies = self._ranges.nightlies(before, after)
            if len(nightlies.targets) > 2:
                return self._search(nightlies, span.change)
        if last != "commit":
            self.stops.append(
                f"`--down-to {last}` ends the search here. To go on, bisect between "
                f"`{before.short}` and `{after.short}` without it."
            )
            return []
        return self._by_commits(before, after, span.change)

    def _by_commits(self, before: Target, after: Target, change: Estimate) -> list[Step]:
        try:
            self._report("Reading the repository's history", 0)
            versions, change = self._line_with_change(before, after, change)
        except UserError as error:
            self.stops.append(
                f"The search stops between `{before.short}` and `{after.short}`. {error}"
            )
            return []
        except OutOfTime:
            self.out_of_time = True
            return []
        level = self._levels.get(before.version, 1.0)
        self._levels.setdefault(versions.targets[0].version, level)
        return self._search(versions, change)

    def _line_with_change(
        self, before: Target, after: Target, change: Estimate
    ) -> tuple[VersionRange, Estimate]:
        def confirmed(line: VersionRange) -> tuple[VersionRange, Estimate]:
            self._order = [*earlier, *(target.version for target in line.targets)]
            ends = [line.targets[0].version, line.targets[-1].version]
            if before.source and after.source and self._commits(before, after) == ends:
                return line, change
            return self._from_source(line, change, _NOT_IN_RANGE)

        earlier, (*lines, last) = self._order, self._ranges.commits(before, after)
        for line in lines:
            with suppress(UserError):
                return confirmed(line)
        return confirmed(last)

    def _commits(self, *targets: Target) -> list[str]:
        return [self._ranges.commit(target).sha for target in targets]

    def _from_source(
        self, versions: VersionRange, change: Estimate, elsewhere: str
    ) -> tuple[VersionRange, Estimate]:
        """`versions` between the outermost commits that work, if those show most of `change`.

        `elsewhere` says where the change may come from if they do not.
        """
        targets: Sequence[Target] = [
            t for t in versions.targets if t.version not in versions.skipped
        ]
        stride = 1
        while len(targets) > 1:
            first, last = targets[0], targets[-1]
            names = f"`{first.short}` and `{last.short}`"
            self._report(f"Building {first.short} and {last.short} from source", 0)
            pair = self._probes.pair(first, last)
            differ = pair.change.verdict == change.verdict
            if differ and pair.change.share_of(change) >= _MOST_OF:
                inside = slice(versions.targets.index(first), versions.targets.index(last) + 1)
                return replace(versions, targets=versions.targets[inside]), pair.change
            for target in (first, last):
                if error := pair.errors.get(target.version):
                    broken = Placement(side="untestable", error=error)
                    self._record(versions, versions.targets.index(target), first, broken)
            if not pair.errors:
                shown = (
                    f"show only {pair.change.share_of(change):.0%} of that change. The rest"
                    if differ
                    else "do not show that change. It"
                )
                raise UserError(f"Built from source, {names} {shown} may come from {elsewhere}.")
            if len(pair.errors) > 1 or stride >= len(targets) - 1:
                raise UserError(
                    f"Built from source, {names} cannot be compared: "
                    f"{next(iter(pair.errors.values()))[:_MAX_ERROR].rstrip('.')}. "
                    "A build recipe in the configuration, `--patch` or `--skip` may help."
                )
            targets = targets[stride:] if first.version in pair.errors else targets[:-stride]
            stride *= 2
        raise UserError("`--skip` leaves no two commits there to compare.")

    def _record(
        self, versions: VersionRange, position: int, against: Target, placement: Placement
    ) -> None:
        version = versions.targets[position].version
        base = self._levels.get(against.version, 1.0)
        slowdown, interval = placement.slowdown, placement.interval
        if slowdown is not None:
            self._levels[version] = slowdown = slowdown * base
        self.points[versions.stage, version] = Point(
            version=version,
            stage=versions.stage,
            position=position,
            side="unclear" if placement.side == "between" else placement.side,
            slowdown=slowdown,
            interval=interval and (interval[0] * base, interval[1] and interval[1] * base),
            error=placement.error and placement.error[:_MAX_ERROR],
        )

    def _report(self, message: str, to_come: float) -> None:
        done = len(self.points)
        total = done + math.ceil(to_come) if to_come else None
        self._probes.announce(Progress(stage="bisecting", message=message, done=done, total=total))
