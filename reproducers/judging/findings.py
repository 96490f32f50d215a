"""What turned up beside the headline: other versions and metrics, settings and memory."""

from collections.abc import Iterator, Mapping

from reproducers.judging.intervals import Estimate
from reproducers.judging.outcome import is_gone
from reproducers.judging.questions import Key, Question
from reproducers.result import CPU_TIME, PEAK_GPU_MEMORY, PEAK_MEMORY, SCRIPT_TIME, Finding

_METRICS_NAMED = 3

Estimates = Mapping[Key, Estimate]


def findings_of(question: Question, estimates: Estimates, headline: Key | None) -> list[Finding]:
    teller = _Teller(question, estimates, headline)
    return [*teller.settings(), *teller.versions(), *teller.contrasts(), *teller.memory()]


def amount(estimate: Estimate) -> str:
    """The size of a change, whichever way: `17×`, `2.4×`, `12%`, `at least 40×`."""
    factor = max(estimate.slowdown, 1 / estimate.slowdown)
    interval, bound = estimate.interval, ""
    if interval and (interval[1] is None or interval[0] == 0):
        factor = interval[0] if estimate.slowdown > 1 else 1 / (interval[1] or 1)
        bound = "at least "
    if factor < 1.5:
        return f"{bound}{100 * (factor - 1):.0f}%"
    return f"{bound}{factor:,.{0 if factor >= 9.95 else 1}f}×"


def spelled(setting: Mapping[str, str]) -> str:
    return "`" + " ".join(f"{name}={value}" for name, value in setting.items()) + "`"


class _Teller:
    def __init__(self, question: Question, estimates: Estimates, headline: Key | None) -> None:
        self.question = question
        self.estimates = estimates
        self.headline = headline
        self.verdicts = {key: e.verdict(question.plan.threshold) for key, e in estimates.items()}
        self.changes = [key for key in estimates if self.verdicts[key] in ("slower", "faster")]

    def name(self, index: int) -> str:
        return f"`{self.question.tracks[index].subject.version}`"

    def change(self, key: Key) -> str:
        word: str = self.verdicts[key]
        if self.is_memory(key):
            word = "larger" if word == "slower" else "smaller"
        return f"{amount(self.estimates[key])} {word}"

    def is_memory(self, key: Key) -> bool:
        kind = self.question.tracks[key.after].kinds.get(key.b)
        return kind is not None and kind.memory

    def rests_on(self, key: Key) -> bool:
        """Whether `key` is a metric that a verdict between its two subjects would rest on."""
        comparison = self.question.comparisons.get(key)
        return comparison is None or comparison.role != "passing"

    def versions(self) -> Iterator[Finding]:
        """Each version's changes, unless the version before it showed the same ones."""
        told: set[tuple[str, str]] = set()
        for index in self.question.plain:
            keys = [
                key
                for key in self.changes
                if key.kind == "version" and key.after == index and not self.is_memory(key)
            ]
            # Totals only echo a printed metric that changed the same way.
            echoed = {self.verdicts[k] for k in keys if self.rests_on(k) and k.b != CPU_TIME}
            keys = [
                key
                for key in keys
                if self.rests_on(key)
                or key.b not in (SCRIPT_TIME, CPU_TIME)
                or not (echoed or self.verdicts[key] == "faster")
            ]
            news = [k for k in keys if k != self.headline and (k.b, self.verdicts[k]) not in told]
            if self.question.tracks[index].works:
                told = {(key.b, self.verdicts[key]) for key in keys}
            if not news:
                continue
            news.sort(key=lambda key: -self.estimates[key].slowdown)
            parts = [f"{self.change(key)} on `{key.b}`" for key in news[:_METRICS_NAMED]]
            if len(news) > _METRICS_NAMED:
                parts.append(f"differs on {len(news) - _METRICS_NAMED} more")
            listed = " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
            own = self.headline and self.headline.kind == "version" and self.headline.after == index
            text = f"Against {self.name(news[0].before)}, {self.name(index)} is {listed}."
            yield Finding(kind="metric" if own else "version", text=text)

    def contrasts(self) -> Iterator[Finding]:
        """The report's two metrics against each other, when versions gave the verdict."""
        keys = [key for key in self.changes if key.kind == "contrast"]
        if self.question.contrasted or not keys:
            return
        deciding = self.headline.after if self.headline else None
        key = next((key for key in keys if key.after == deciding), keys[0])
        text = f"Within {self.name(key.after)}, `{key.b}` is {self.change(key)} than `{key.a}`."
        yield Finding(kind="metric", text=text)

    def memory(self) -> Iterator[Finding]:
        told = {(self.headline.b, self.verdicts[self.headline])} if self.headline else set()
        for key in self.changes:
            if (
                key.kind != "version"
                or not self.is_memory(key)
                or (key.b, self.verdicts[key]) in told
            ):
                continue
            told.add((key.b, self.verdicts[key]))
            what = f"P{key.b[1:]}" if key.b in (PEAK_MEMORY, PEAK_GPU_MEMORY) else f"`{key.b}`"
            where = f"in {self.name(key.after)} than in {self.name(key.before)}"
            yield Finding(kind="memory", text=f"{what} is {self.change(key)} {where}.")

    def settings(self) -> Iterator[Finding]:
        settings = [t.subject.setting for t in self.question.tracks if t.subject.setting]
        for index, setting in enumerate(settings):
            if setting not in settings[:index] and (text := self._conclusion(setting)):
                yield Finding(kind="setting", text=text)

    def _conclusion(self, setting: dict[str, str]) -> str | None:
        headline, tracks = self.headline, self.question.tracks
        if headline and headline.kind != "setting" and self.verdicts[headline] == "slower":
            row = self.question.row(tracks[headline.after].subject.version, setting)
            if row is not None and (text := self._on_slowdown(headline, row, spelled(setting))):
                return text
        own = [
            key
            for key in self.estimates
            if key.kind == "setting" and tracks[key.after].subject.setting == setting
            if self.rests_on(key)
        ]
        if not own or headline in own:
            return None
        if changed := [key for key in own if key in self.changes]:
            key = max(
                changed,
                key=lambda k: max(self.estimates[k].slowdown, 1 / self.estimates[k].slowdown),
            )
            return f"With {spelled(setting)}, {self.name(key.after)} is {self.change(key)} on `{key.b}`."
        sure = all(self.verdicts[key] == "same" for key in own)
        return f"{spelled(setting)} makes no {'' if sure else 'clear '}difference."

    def _on_slowdown(self, headline: Key, row: int, setting: str) -> str | None:
        """What a setting does to the slowdown in the headline."""
        kind = "contrast" if headline.kind == "contrast" else "retrial"
        retried = [key for key in self.estimates if (key.kind, key.after) == (kind, row)]
        timed_out = headline not in self.question.comparisons
        same = [key for key in retried if (key.a, key.b) == (headline.a, headline.b) or timed_out]
        if not same:
            return None
        key = max(same, key=lambda key: self.estimates[key].slowdown)
        left, whole = self.estimates[key], self.estimates[headline]
        own = Key("setting", headline.after, row, headline.b, headline.b)
        helps = self.verdicts.get(own) == "faster"
        slow, fast = self.name(row), self.name(key.before)
        if kind == "contrast":
            slow, fast = f"`{key.b}`", f"`{key.a}`"
        if self.verdicts[key] == "slower":
            verb = "shrinks" if helps and left.slowdown < whole.slowdown**0.9 else "remains"
            return f"The slowdown {verb} with {setting}: {slow} is then {self.change(key)} than {fast}."
        settled = self.verdicts[key] in ("same", "faster")
        if not settled and not is_gone(whole.slowdown, left.slowdown, left.interval):
            return f"It is unclear whether the slowdown remains with {setting}."
        harmed = Key("setting", headline.before, key.before, headline.a, headline.a)
        if not helps and self.verdicts.get(harmed) == "slower":
            return f"With {setting}, {fast} becomes as slow as {slow}."
        return f"The slowdown disappears with {setting}."
