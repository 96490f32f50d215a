"""What a printed number measures, going by its unit or by the words of its label."""

import re
from dataclasses import dataclass

from reproducers.estimate import MetricKind
from reproducers.options import Better


@dataclass(frozen=True)
class Quantity:
    kind: MetricKind
    scale: float = 1.0
    """Seconds or bytes in one printed unit."""
    counted: str = ""
    """What a rate counts: `samples` in `samples/s`."""
    sized: bool = True
    """False when only the kind is known: a bare `latency 12.5` may be in any unit of time."""

    @property
    def unit(self) -> str:
        known = {"time": "s", "memory": "B", "rate": f"{self.counted}/s"}[self.kind]
        return known if self.sized else ""

    @property
    def better(self) -> Better:
        return "higher" if self.kind == "rate" else "lower"


_SECONDS = {
    name: scale
    for scale, names in (
        (1e-9, "ns nsec nsecs nanosecond nanoseconds"),
        (1e-6, "us µs \u03bcs usec usecs µsec microsecond microseconds"),
        (1e-3, "ms msec msecs millis millisecond milliseconds"),
        (1.0, "s sec secs second seconds"),
        (60.0, "min mins minute minutes"),
        (3600.0, "hour hours"),
    )
    for name in names.split()
}
_BYTES = {"bytes": 1.0} | {
    f"{prefix}{suffix}": float(base**power)
    for power, prefix in enumerate("kmgt", 1)
    for suffix, base in (("b", 1000), ("bytes", 1000), ("ib", 1024))
}
_RATES = {"fps": "frames", "qps": "queries", "rps": "requests", "ips": "items", "hz": ""} | {
    f"{prefix}flops": f"{prefix.upper()}FLOP" for prefix in ("", "m", "g", "t")
}
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
_MULTIPLE = re.compile(r"([kKMGT])(?: (.+)|(ops|it|FLOP))")

_WORD = r"[^\W\d_]+"
_TIME = "|".join(sorted(_SECONDS, key=len, reverse=True))
_END = r"(?![\w-])"
_PER = r"(?:\s?/\s?|[ _]per[ _]|\s+an?\s)"
_RATE_UNIT = re.compile(rf"\s{{0,99}}((?:{_WORD}[ -])?{_WORD})?{_PER}({_TIME}){_END}", re.I)
_PLAIN_UNIT = re.compile(rf"\s{{0,99}}({_WORD}){_END}(?:\(s\))?(\s?/\s?{_WORD})?")
_RATE_LABEL = re.compile(rf"({_WORD}){_PER}({_TIME}){_END}", re.I)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TIME_WORDS = word_set(
    "time times timing took takes taken elapsed duration latency runtime walltime cost spent dt "
    "overhead delay p50 p75 p90 p95 p99 p999 tp50 tp90 tp99"
)
_RATE_WORDS = word_set("throughput speed bandwidth")
_MEMORY_WORDS = word_set("memory mem rss maxrss vms uss pss vram ram heap")
_NO_MEASURE = word_set(
    "loss acc accuracy error err checksum hash shape version seed count score perplexity ppl "
    "lr ratio speedup slowdown factor pid norm result output value mse rmse auc f1 diff len "
    "length dim dims n num number size id rank threads workers cores loops runs iterations "
    "steps"
)
_NEVER = word_set(
    "std stdev stddev deviation variance sd stderr eta remaining timeout sleep sleeping "
    "timestamp limit available free iqr ratio speedup slowdown saved saving savings improvement"
)
_LOOSE_WORDS = word_set("cost speed dt")
"""As often a loss, a velocity and a time step as they are timings."""


def words_of(label: str) -> list[str]:
    """The lower-case words of a label, with `snake_case` and `camelCase` split."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label).lower())


def unit_at(text: str, position: int) -> tuple[Quantity, int] | None:
    """The unit that follows a number ending at `position`, and where that unit ends."""
    plain = _PLAIN_UNIT.match(text, position)
    word = plain[1].lower() if plain else ""
    if word not in _SECONDS and (rate := _RATE_UNIT.match(text, position)):
        return _rate(rate[1] or "", rate[2]), rate.end()
    if plain is None or re.match(r"\s?[=:]\s?\d", text[plain.end() : plain.end() + 4]):
        return None
    if word == "min" and re.match(
        r"\s\d[\d.]*(?![\d.]|\s?s)", text[plain.end() : plain.end() + 40]
    ):
        return None  # The start of "min 0.4", not minutes.
    found = _named_unit(word)
    return (found, plain.end()) if found else None


def _rate(counted: str, period: str = "s") -> Quantity:
    """In whole items or bytes a second, since `950 MB/s` may be `1.2 GB/s` in the next sample."""
    scale = 1 / _SECONDS.get(period.lower(), 1)
    if counted.lower() in _BYTES and (counted[-1] != "b" or counted.islower()):
        return Quantity("rate", scale * _BYTES[counted.lower()], "B")
    if multiple := _MULTIPLE.fullmatch(counted):
        return Quantity("rate", scale * _MULTIPLES[multiple[1]], multiple[2] or multiple[3])
    return Quantity("rate", scale, counted)


def _named_unit(word: str) -> Quantity | None:
    if word in _SECONDS:
        return Quantity("time", _SECONDS[word])
    if word in _BYTES:
        return Quantity("memory", _BYTES[word])
    return _rate(_RATES[word]) if word in _RATES else None


def unit_in(label: str) -> Quantity | None:
    """The unit that a label states: `latency (ms)`, `time_ms`, `samples/sec`, `seconds`."""
    if rate := _RATE_LABEL.search(label):
        return _rate(rate[1], rate[2])
    words = words_of(label)
    for word in reversed(words):
        ambiguous = word in ("s", "us", "ns", "min", "second", "hz")
        stated = re.search(rf"(?:[(\[]|_|\bin )(?:{word})\W*$", label, re.I) and word != "min"
        if (found := _named_unit(word)) and (stated or not ambiguous):
            return found
    return None


def named_in(label: str) -> Quantity | None:
    """The quantity that a label names without a unit: `latency`, `throughput`, `rss`."""
    for word in reversed(words_of(re.sub(r"(?:\bper[ _]|_per_|/)\w+", "", label))):
        if word in _NO_MEASURE and word != "size":
            return None
        if word in _RATE_WORDS:
            return Quantity("rate", sized=False)
        if word in _MEMORY_WORDS:
            return Quantity("memory", sized=False)
        if word in _TIME_WORDS:
            return Quantity("time", sized=False)
    return None


def is_loose(label: str) -> bool:
    """Whether all that makes the label a measurement is a word with other common meanings."""
    return named_in(" ".join(w for w in words_of(label) if w not in _LOOSE_WORDS)) is None


def is_no_measure(label: str) -> bool:
    """Whether the label ends by naming something that is no timing: a loss, a shape, a count."""
    words = words_of(label)
    return bool(_NO_MEASURE.intersection(words[-1:])) and words[-2:-1] != ["per"]


def is_never_judged(label: str) -> bool:
    """Whether the label names a spread, a setting or a forecast, whatever unit follows."""
    words = words_of(label)
    pairs = (["std", "dev"], ["free", "memory"], ["available", "memory"])
    return bool(_NEVER.intersection(words[-1:])) or words[-2:] in pairs
