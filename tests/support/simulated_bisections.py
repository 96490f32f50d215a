"""Bisections over a real index and repository, in which nothing is built or timed."""

from reproducers.estimate import Estimate
from reproducers.result import Metric, Result, Subject
from reproducers.stats.placing import Placement, Round, place
from runners.bisecting import bisect
from runners.bisecting.checkpoint import Pair
from runners.run_context import open_run_context
from tests.support.bisections import World
from tests.support.repositories import PACKAGE
from tests.support.run_contexts import Recorder

BROKEN = None
ERROR = "the build is broken"


class TableProber:
    """A prober that looks each version's seconds up in a table. `asked` has each call's name."""

    def __init__(self, seconds, threshold, watcher):
        self.asked = []
        self.announce = watcher.report
        self._seconds = seconds
        self._threshold = threshold

    def compare_ends(self, targets):
        self.asked.append("ends")
        before, after = targets
        change = self._change(before, after)
        judged = Metric(
            unit="s", slowdown=change.slowdown, interval=change.interval, verdict=change.verdict
        )
        subjects = (
            Subject(version=before.version, role="baseline", metrics={"work": Metric(unit="s")}),
            Subject(version=after.version, against=0, metrics={"work": judged}),
        )
        return Result(verdict=change.verdict, headline="work", deciding=1, subjects=subjects)

    def follow(self, ends):
        """The table has only one metric."""

    def compare(self, before, after):
        self.asked.append("compare")
        errors = {t.version: ERROR for t in (before, after) if self._seconds[t.version] is BROKEN}
        change = Estimate(verdict="failed") if errors else self._change(before, after)
        return Pair(change=change, errors=errors)

    def size_up(self, before, after, change):
        return change

    def place(self, trio, *, slower):
        self.asked.append("place")
        costs = [self._seconds[target.version] for target in trio]
        if BROKEN in costs:
            return Placement(side="untestable", error=ERROR)
        return place([Round(*costs)] * 8, slower=slower, last=True)

    def _change(self, before, after):
        ratio = self._seconds[after.version] / self._seconds[before.version]
        return Estimate(ratio, (ratio / 1.01, ratio * 1.01)).judged(self._threshold)


class SimulatedWorld(World):
    """Each version is given with the seconds that it would take, or as `BROKEN`."""

    def __init__(self, folder):
        super().__init__(folder)
        self.prober = None
        self._seconds = {}

    def release(self, version, seconds, **options):
        self.add(PACKAGE, version, **options)
        self._seconds[version] = seconds

    def nightly(self, version, seconds):
        self.add_nightly(PACKAGE, version)
        self._seconds[version] = seconds

    def commits(self, *seconds, **options):
        """The options are those of `Repository.commits`."""
        shas = self.repository.commits([{}] * len(seconds), **options)
        for sha, each in zip(shas, seconds, strict=True):
            self._seconds[sha] = self._seconds[sha[:8]] = each
        return shas

    def search(self, plan, *, watcher=None, checkpoint=None, **settings):
        watcher = watcher or Recorder()
        self.prober = TableProber(self._seconds, plan.threshold, watcher)
        with open_run_context(plan, {}, self.settings(**settings), watcher) as context:
            return bisect(
                context, context.environments.select(), checkpoint, lambda *_: self.prober
            )
