"""The grammar of options: flags and their words, to `Options` and back."""

import difflib
import math
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from reproducers.growth import GROWTH
from reproducers.literals import literals_in
from reproducers.options import Options, Stage
from reproducers.values import UserError
from reproducers.versions import parse_stretch, parse_version, read_version

_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
_DURATION = r"(\d+(?:\.\d+)?)(h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
_SECONDS = {"h": 3600, "m": 60, "s": 1}
# uv takes a name with one of these endings for a file.
_ARCHIVE = re.compile(r"\.(whl|zip|tar|t[gbxl]z|gz|bz2|xz|lz|lzma|zst)$", re.IGNORECASE)


@dataclass(frozen=True)
class Flag:
    name: str
    metavar: str
    help: str
    convert: Callable[..., dict[str, Any]]
    """From the flag's words to fields of `Options`. ValueError says what was expected."""

    @property
    def arity(self) -> int:
        return len(self.metavar.split())


def _assignment(word: str) -> dict[str, str]:
    name, equals, value = word.partition("=")
    if not equals or not _VARIABLE.fullmatch(name) or "\0" in value:
        raise ValueError("a variable and its value, such as `OMP_NUM_THREADS=1`")
    if re.match(r"[^=]*,[A-Z_][A-Z0-9_]*=", value):
        raise ValueError("one variable each time that it is given")
    return {name: value}


def _arguments(word: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(word))
    except ValueError:
        raise ValueError("arguments whose quotes are closed") from None


def leaves_the_index(requirement: Requirement) -> bool:
    """Whether it names a URL or a file."""
    return bool(requirement.url or _ARCHIVE.search(requirement.name))


def _requirement(word: str) -> str:
    expected = "a name on the package index, such as `scipy` or `numpy<2`, and never a URL or file"
    try:
        requirement = Requirement(word)
    except InvalidRequirement:
        raise ValueError(expected) from None
    if leaves_the_index(requirement):
        raise ValueError(expected)
    return str(requirement)


def _pythons(word: str) -> tuple[str, ...]:
    matches = [re.fullmatch(r"3\.(\d{1,2})", each, re.ASCII) for each in _listed(word)]
    if not matches or not all(match and int(match[1]) >= 6 for match in matches):
        raise ValueError("a Python from 3.6 on, as `X.Y`, or several such as `3.11,3.12`")
    return _listed(word)


def _dependency(word: str) -> dict[str, tuple[str, ...]]:
    name, _, rest = word.replace("==", "=").partition("=")
    versions = tuple(each.removeprefix(f"{name}=") for each in _listed(rest))
    named = _NAME.fullmatch(name) and name[-1].isalnum() and not _ARCHIVE.search(name)
    specs = list(map(read_version, versions))
    if not (named and specs and all(each.release or each.series for each in specs)):
        raise ValueError("a package and its releases, such as `numpy==1.23.5,1.24.0`")
    return {canonicalize_name(name): tuple(str(s.release or f"{s.series}.*") for s in specs)}


def _parameter(word: str) -> dict[str, tuple[str, ...]]:
    name, _, values = (part.strip() for part in word.partition("="))
    if not (name.isidentifier() and values):
        raise ValueError("a variable of the script and its values, such as `n=100,1000`")
    return {name: literals_in(values)}


def _size(word: str) -> str:
    if not word.isidentifier() or len(word) > 64:
        raise ValueError("the name of a size, such as `n`, whose values are printed or `--set`")
    return word


def _listed(word: str) -> tuple[str, ...]:
    return tuple(word.removesuffix(".").replace(",", " ").split())


def _name(word: str) -> str:
    if not _NAME.fullmatch(word):
        raise ValueError("a name of letters, digits, dots and dashes")
    return word


def _device(word: str) -> str:
    if word.lower() not in ("cpu", "gpu"):
        raise ValueError("`cpu` or `gpu`")
    return word.lower()


def _count(word: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,3}", word, re.ASCII):
        raise ValueError("a whole number from 1 on")
    return int(word)


def _positive(word: str, suffix: str) -> float:
    try:
        number = float(word.removesuffix(suffix))
    except ValueError:
        number = math.nan
    if not 0 < number < 1e9:
        raise ValueError("a number above zero")
    return number


def _seconds(word: str) -> float:
    text = word.lower().replace(" ", "")
    if not re.fullmatch(f"({_DURATION}){{1,3}}", text):
        return _positive(text, "s")
    parts = re.findall(_DURATION, text)
    return _positive(str(sum(float(number) * _SECONDS[unit[0]] for number, unit in parts)), "")


def _metric(word: str) -> dict[str, str]:
    name, _, better = word.rpartition(":")
    if name and better in ("higher", "lower"):
        return {"metric": name, "better": better}
    if not word.strip():
        raise ValueError("a metric's name")
    return {"metric": word}


def _stretch(word: str) -> str:
    parse_stretch(word)
    return word


def _commit(word: str) -> str:
    if parse_version(word).kind != "commit":
        raise ValueError("a commit hash")
    return word


def _stage(word: str) -> str:
    if word.lower() not in get_args(Stage):
        raise ValueError("`release`, `nightly` or `commit`")
    return word.lower()


# fmt: off
FLAGS = {flag.name: flag for flag in (
    Flag("--env", "K=V", "Set a variable for every sample.",
         lambda word: {"env": _assignment(word)}),
    Flag("--try", "K=V", "Measure each version both without and with this variable.",
         lambda word: {"tries": (_assignment(word),)}),
    Flag("--script", "FILE|URL", "Which of several scripts to run.",
         lambda word: {"script": word}),
    Flag("--args", "ARGUMENTS", "The script's arguments, in one pair of quotes.",
         lambda word: {"args": _arguments(word)}),
    Flag("--with", "REQUIREMENT", "Install an extra package, resolved to suit each version.",
         lambda word: {"requirements": (_requirement(word),)}),
    Flag("--set", "NAME=V[,V…]", "Give a top-level variable this value. Several make a row each.",
         lambda word: {"parameters": _parameter(word)}),
    Flag("--python", "X.Y[,X.Y…]", "The interpreter for every version. Several make a row each.",
         lambda word: {"pythons": _pythons(word)}),
    Flag("--vary", "NAME==V,V…", "Hold the package still, with a row for each of these releases.",
         lambda word: {"dependencies": _dependency(word)}),
    Flag("--flavour", "NAME", "The build to use, such as cu112.",
         lambda word: {"flavour": _name(word)}),
    Flag("--device", "cpu|gpu", "Where to run; cpu rewrites a GPU script's device.",
         lambda word: {"device": _device(word)}),
    Flag("--gpus", "N", "How many GPUs the run holds.",
         lambda word: {"gpus": _count(word)}),
    Flag("--cpus", "N", "How many cores a sample may use.",
         lambda word: {"cpus": _count(word)}),
    Flag("--runner", "LABEL", "Run only on a runner with this label.",
         lambda word: {"runner": _name(word)}),
    Flag("--network", "", "Give the script the network, if the runner's owner allows it.",
         lambda: {"network": True}),
    Flag("--compare", "A B", "Judge metric B against metric A within each version.",
         lambda a, b: {"compare": (a, b)}),
    Flag("--alone", "", "Ask of one version where its time goes, and if the newest is better.",
         lambda: {"alone": True}),
    Flag("--leak", "", "Ask whether memory keeps growing, and where it is allocated.",
         lambda: {"metric": GROWTH}),
    Flag("--scaling", "NAME", "Ask how the cost grows with this size, printed or given by --set.",
         lambda word: {"scaling": _size(word)}),
    Flag("--metric", "NAME[:higher|:lower]", "The headline metric, and which way is better.",
         _metric),
    Flag("--threshold", "PERCENT", "The smallest change that counts; 5 by default.",
         lambda word: {"threshold": _positive(word, "%")}),
    Flag("--timeout", "SECONDS", "The time limit of one sample; 600 by default.",
         lambda word: {"timeout": _seconds(word)}),
    Flag("--budget", "SECONDS", "The time for all sampling; by default sized from the first round.",
         lambda word: {"budget": _seconds(word)}),
    Flag("--no-explain", "", "Do not look for the cause of a confirmed change.",
         lambda: {"explain": False}),
    Flag("--skip", "A..B", "In a bisection, leave these out.",
         lambda word: {"skip": (_stretch(word),)}),
    Flag("--patch", "COMMIT", "In a bisection, apply this fix to commits that need it to run.",
         lambda word: {"patch": (_commit(word),)}),
    Flag("--down-to", "release|nightly|commit", "Where a bisection stops; commit by default.",
         lambda word: {"down_to": _stage(word)}),
    Flag("--reset", "", "Forget the script and options that earlier commands gave on this issue.",
         lambda: {"reset": True}),
)}
# fmt: on
_GATHERED = ("tries", "requirements", "skip", "patch", "pythons")
_LISTS = ("--set", "--python", "--vary")
_SPELLINGS = {"--flavor": "--flavour"}


def parse_words(words: Sequence[str]) -> tuple[tuple[str, ...], Options]:
    """Split `words` into the positional ones and the options."""
    positional: list[str] = []
    fields: dict[str, Any] = {}
    rest = iter(_tidied(words))
    for word in rest:
        if word == "-" or not word.startswith("-"):
            positional.append(word)
            continue
        for name, value in _read_flag(word, rest).items():
            if name == "env":
                value = fields.get(name, {}) | value
            elif name in _GATHERED:
                value = fields.get(name, ()) + value
            elif name in ("parameters", "dependencies"):
                earlier = fields.get(name, {})
                value = earlier | {
                    key: tuple(dict.fromkeys(earlier.get(key, ()) + more))
                    for key, more in value.items()
                }
            fields[name] = value
    pythons = tuple(dict.fromkeys(fields.pop("pythons", ())))
    fields |= {"python": pythons[0]} if len(pythons) == 1 else {"pythons": pythons}
    for name, versions in fields.get("dependencies", {}).items():
        if len(set(versions)) < 2:
            raise UserError(
                f"`--vary` takes two releases or more. For one, use `--with {name}=={versions[0]}`."
            )
    return tuple(positional), Options(**fields)


def _tidied(words: Sequence[str]) -> list[str]:
    """Without a comma that ends an option's value, and with `5 min` as one word."""
    tidy: list[str] = []
    for word, following in zip(words, [*words[1:], "--"], strict=False):
        is_value = bool(tidy) and tidy[-1] in FLAGS and tidy[-1] != "--args"
        is_timed = tidy[-2:-1] in (["--budget"], ["--timeout"])
        if is_timed and re.fullmatch(_DURATION, tidy[-1] + word.lower().removesuffix(",")):
            tidy[-1] += word.removesuffix(",")
        else:
            tidy.append(word.removesuffix(",") if is_value and following[:2] == "--" else word)
    return tidy


def _read_flag(word: str, rest: Iterator[str]) -> dict[str, Any]:
    name, equals, attached = word.partition("=")
    flag = FLAGS.get(_SPELLINGS.get(name, name))
    if flag is None:
        close = difflib.get_close_matches(name[:40], FLAGS, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else "The help lists them all."
        raise UserError(f"There is no option `{name[:40]}`. {hint}")
    values = [attached] if equals else []
    while len(values) < flag.arity and (value := next(rest, None)) is not None:
        values.append(value)
    # In `--set n=10, 100`, the last word is no version.
    while flag.name in _LISTS and values and values[0].endswith(",") and (more := next(rest, "")):
        values[0] += more
    usage = f"{flag.name} {flag.metavar}".strip()
    if len(values) != flag.arity or (flag.name != "--args" and FLAGS.keys() & values):
        raise UserError(f"Write `{flag.name}` as `{usage}`.")
    try:
        return flag.convert(*values)
    except ValueError as expected:
        raise UserError(f"`{flag.name}` takes {expected}, not `{values[0][:80]}`.") from None


def option_words(options: Options) -> list[str]:
    """The words that give `options`."""
    metric = options.metric and ":".join(filter(None, (options.metric, options.better)))
    given: list[tuple[str, object]] = [
        *(("--env", f"{name}={value}") for name, value in options.env.items()),
        *(("--try", f"{k}={v}") for setting in options.tries for k, v in setting.items()),
        ("--script", options.script),
        ("--args", None if options.args is None else shlex.join(options.args)),
        *(("--with", requirement) for requirement in options.requirements),
        *(("--set", f"{name}={','.join(values)}") for name, values in options.parameters.items()),
        ("--python", options.python or ",".join(options.pythons) or None),
        *(("--vary", f"{name}=={','.join(each)}") for name, each in options.dependencies.items()),
        ("--flavour", options.flavour),
        ("--device", options.device),
        ("--gpus", options.gpus),
        ("--cpus", options.cpus),
        ("--runner", options.runner),
        ("--scaling", options.scaling),
        ("--metric", metric),
        ("--threshold", options.threshold),
        ("--timeout", options.timeout),
        ("--budget", options.budget),
        *(("--skip", stretch) for stretch in options.skip),
        *(("--patch", commit) for commit in options.patch),
        ("--down-to", None if options.down_to == "commit" else options.down_to),
    ]
    words: list[str] = []
    for name, value in given:
        if value is not None:
            words += [name, f"{value:g}" if isinstance(value, float) else str(value)]
    if options.compare:
        words += ["--compare", *options.compare]
    switches = {
        "--network": options.network,
        "--alone": options.alone,
        "--no-explain": not options.explain,
        "--reset": options.reset,
    }
    return words + [name for name, on in switches.items() if on]
