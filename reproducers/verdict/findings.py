"""What turned up beside the headline: other versions and metrics, settings and memory."""

from collections.abc import Iterator, Mapping

from reproducers.estimate import Estimate
from reproducers.result import CPU_TIME, PEAK_MEMORY, SCRIPT_MEMORY, SCRIPT_TIME
from reproducers.verdict.affected import is_gone
from reproducers.verdict.comparison_set import ComparisonSet, Key
from reproducers.verdict.remarks import Remark, Topic

_METRICS_NAMED = 3

Found = Iterator[tuple[Topic, Remark]]


def findings_of(
    asked: ComparisonSet, estimates: Mapping[Key, Estimate], headline: Key | None
) -> list[tuple[Topic, Remark]]:
    finder = _Finder(asked, estimates, headline)
    return [*finder.settings(), *finder.versions(), *finder.contrasts(), *finder.memory()]


class _Finder:
    def __init__(
        self, asked: ComparisonSet, estimates: Mapping[Key, Estimate], headline: Key | None
    ) -> None:
        self.asked = asked
        self.estimates = estimates
        self.headline = headline
        self.verdicts = {key: estimate.verdict for key, estimate in estimates.items()}
        self.changes = [key for key, estimate in estimates.items() if estimate.confirmed]

    def version(self, index: int) -> str:
        return self.asked.rows[index].version

    def is_memory(self, key: Key) -> bool:
        return self.estimates[key].kind == "memory"

    def is_echo(self, key: Key) -> bool:
        definition = self.asked.rows[key.after].definitions.get(key.b)
        return key.b in (SCRIPT_TIME, CPU_TIME) or bool(definition and definition.statement)

    def rests_on(self, key: Key) -> bool:
        """Whether `key` is a metric that a verdict between its two subjects would rest on."""
        comparison = self.asked.comparisons.get(key)
        return comparison is None or comparison.priority in ("deciding", "side")

    def versions(self) -> Found:
        """Each version's changes, unless the version before it showed the same ones."""
        told: set[tuple[str, str]] = set()
        # A main row is one variant, and does not speak for its version.
        for index in (i for i in self.asked.main if not self.asked.rows[i].subject.variant):
            keys = [
                key
                for key in self.changes
                if key.kind == "version" and key.after == index and not self.is_memory(key)
            ]
            # Totals and statements only echo a metric that decides and changed the same way.
            echoed = {self.verdicts[k] for k in keys if self.rests_on(k) or k == self.headline}
            keys = [
                key
                for key in keys
                if self.rests_on(key)
                or not self.is_echo(key)
                or not (echoed or self.verdicts[key] == "faster")
            ]
            news = [k for k in keys if k != self.headline and (k.b, self.verdicts[k]) not in told]
            if self.asked.rows[index].works:
                told = {(key.b, self.verdicts[key]) for key in keys}
            if not news:
                continue
            news.sort(key=lambda key: -self.estimates[key].slowdown)
            parts = [
                Remark("change_on", change=self.estimates[key], metric=key.b)
                for key in news[:_METRICS_NAMED]
            ]
            if len(news) > _METRICS_NAMED:
                parts.append(Remark("more_changes", more=len(news) - _METRICS_NAMED))
            own = self.headline and self.headline.kind == "version" and self.headline.after == index
            before, after = self.version(news[0].before), self.version(index)
            remark = Remark("version_differs", before=before, after=after, changes=parts)
            yield "metric" if own else "version", remark

    def contrasts(self) -> Found:
        """The report's two metrics against each other, when versions gave the verdict."""
        keys = [key for key in self.changes if key.kind == "contrast"]
        if self.asked.contrasted or not keys:
            return
        deciding = self.headline.after if self.headline else None
        key = next((key for key in keys if key.after == deciding), keys[0])
        version, change = self.version(key.after), self.estimates[key]
        yield "metric", Remark("contrast", version=version, a=key.a, b=key.b, change=change)

    def memory(self) -> Found:
        told = {(self.headline.b, self.verdicts[self.headline])} if self.headline else set()
        for key in self.changes:
            news = (key.b, self.verdicts[key])
            if key.kind != "version" or not self.is_memory(key) or news in told:
                continue
            if self.asked.rows[key.after].subject.variant:
                continue
            if key.b == SCRIPT_MEMORY and not self._adds_to_peak(key):
                continue
            told.add(news)
            remark = Remark(
                "memory_differs",
                before=self.version(key.before),
                after=self.version(key.after),
                change=self.estimates[key],
                metric=key.b,
            )
            yield "memory", remark

    def _adds_to_peak(self, key: Key) -> bool:
        """Whether script memory differs by enough to count, and peak memory does not show it."""
        basis = self.asked.basis(key.before, key.after)
        peak = self.verdicts.get(key._replace(a=PEAK_MEMORY, b=PEAK_MEMORY))
        return key.b in (*basis.watched, *basis.other_kind) and peak != self.verdicts[key]

    def settings(self) -> Found:
        rows = self.asked.rows
        told = []
        for index, row in enumerate(rows):
            if row.subject.setting and row.subject.setting not in told:
                told.append(row.subject.setting)
                if conclusion := self._conclusion(index):
                    yield "setting", conclusion

    def _conclusion(self, alternative: int) -> Remark | None:
        headline, rows = self.headline, self.asked.rows
        setting = rows[alternative].subject.setting
        if headline and headline.kind != "alternative" and self.verdicts[headline] == "slower":
            row = self.asked.counterpart(alternative, headline.after)
            if row is not None and (conclusion := self._on_slowdown(headline, row)):
                return conclusion
        own = [
            key
            for key in self.estimates
            if key.kind == "alternative" and rows[key.after].subject.setting == setting
            if self.rests_on(key)
        ]
        if not own or headline in own:
            return None
        if changed := [key for key in own if key in self.changes]:
            key = max(changed, key=lambda key: self.estimates[key].size)
            version, change = self.version(key.after), self.estimates[key]
            return Remark(
                "setting_changes", setting=setting, version=version, change=change, metric=key.b
            )
        sure = all(self.verdicts[key] == "same" for key in own)
        return Remark("setting_same" if sure else "setting_unclear", setting=setting)

    def _on_slowdown(self, headline: Key, row: int) -> Remark | None:
        """What a setting does to the slowdown in the headline."""
        kind = "contrast" if headline.kind == "contrast" else "retrial"
        retried = [key for key in self.estimates if (key.kind, key.after) == (kind, row)]
        timed_out = headline not in self.asked.comparisons
        same = [key for key in retried if (key.a, key.b) == (headline.a, headline.b) or timed_out]
        if not same:
            return None
        key = max(same, key=lambda key: self.estimates[key].slowdown)
        left, whole = self.estimates[key], self.estimates[headline]
        own = Key("alternative", headline.after, row, headline.b, headline.b)
        helps = self.verdicts.get(own) == "faster"
        setting = self.asked.rows[row].subject.setting
        slow, fast = (Remark("version", version=self.version(i)) for i in (row, key.before))
        if kind == "contrast":
            slow, fast = (Remark("metric", metric=name) for name in (key.b, key.a))
        if left.verdict == "slower":
            shrinks = helps and left.slowdown < whole.slowdown**0.9
            return Remark(
                "slowdown_shrinks" if shrinks else "slowdown_remains",
                setting=setting,
                slow=slow,
                fast=fast,
                change=left,
            )
        if left.verdict == "inconclusive" and not is_gone(whole.slowdown, left):
            return Remark("slowdown_unclear", setting=setting)
        harmed = Key("alternative", headline.before, key.before, headline.a, headline.a)
        if not helps and self.verdicts.get(harmed) == "slower":
            return Remark("setting_harms", setting=setting, slow=slow, fast=fast)
        return Remark("slowdown_disappears", setting=setting)
