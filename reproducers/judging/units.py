"""What a printed number measures, going by its unit or by the words of its label."""

import re
from dataclasses import dataclass
from typing import Literal

from reproducers.options import Better


@dataclass(frozen=True)
class Quantity:
    kind: Literal["time", "rate", "memory"]
    scale: float = 1.0
    """Seconds or bytes in one printed unit."""
    counted: str = ""
    """What a rate counts: `samples` in `samples/s`."""

    @property
    def unit(self) -> str:
        return {"time": "s", "memory": "B", "rate": f"{self.counted}/s"}[self.kind]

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
    name: name[:-1].upper() for name in ("flops", "mflops", "gflops", "tflops")
}

_WORD = r"[^\W\d_]+"
_TIME = "|".join(sorted(_SECONDS, key=len, reverse=True))
_END = r"(?![\w-])"
_PER = r"(?:\s?/\s?|[ _]per[ _]|\s+an?\s)"
_RATE_UNIT = re.compile(rf"\s*((?:{_WORD}[ -])?{_WORD})?{_PER}({_TIME}){_END}", re.I)
_PLAIN_UNIT = re.compile(rf"\s*({_WORD}){_END}(?:\(s\))?(\s?/\s?{_WORD})?")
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
    "timestamp limit available free"
)


def words_of(label: str) -> list[str]:
    """The lower-case words of a label, with `snake_case` and `camelCase` split."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label).lower())


def unit_at(text: str, position: int) -> tuple[Quantity, int] | None:
    """The unit that follows a number ending at `position`, and where that unit ends."""
    plain = _PLAIN_UNIT.match(text, position)
    word = plain[1].lower() if plain else ""
    if word not in _SECONDS and (rate := _RATE_UNIT.match(text, position)):
        return Quantity("rate", 1 / _SECONDS.get(rate[2].lower(), 1), rate[1] or ""), rate.end()
    if plain is None or re.match(r"\s?[=:]\s?\d", text[plain.end() : plain.end() + 4]):
        return None
    if word == "min" and re.match(
        r"\s\d[\d.]*(?![\d.]|\s?s)", text[plain.end() : plain.end() + 40]
    ):
        return None  # The start of "min 0.4", not minutes.
    found = _named_unit(word)
    return (found, plain.end()) if found else None


def _named_unit(word: str) -> Quantity | None:
    if word in _SECONDS:
        return Quantity("time", _SECONDS[word])
    if word in _BYTES:
        return Quantity("memory", _BYTES[word])
    return Quantity("rate", 1.0, _RATES[word]) if word in _RATES else None


def unit_in(label: str) -> Quantity | None:
    """The unit that a label states: `latency (ms)`, `time_ms`, `samples/sec`, `seconds`."""
    if rate := _RATE_LABEL.search(label):
        return Quantity("rate", 1 / _SECONDS.get(rate[2].lower(), 1), rate[1])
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
            return Quantity("rate")
        if word in _MEMORY_WORDS:
            return Quantity("memory")
        if word in _TIME_WORDS:
            return Quantity("time")
    return None


def is_no_measure(label: str) -> bool:
    """Whether the label ends by naming something that is no timing: a loss, a shape, a count."""
    words = words_of(label)
    return bool(_NO_MEASURE.intersection(words[-1:])) and words[-2:-1] != ["per"]


def is_never_judged(label: str) -> bool:
    """Whether the label names a spread, a setting or a forecast, whatever unit follows."""
    words = words_of(label)
    return bool(_NEVER.intersection(words[-1:])) or words[-2:] == ["std", "dev"]
