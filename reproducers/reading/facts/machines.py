"""What a report says of the reporter's machine, Python and build."""

import re
from collections import Counter
from collections.abc import Sequence

from reproducers.reading.facts.passages import Passage
from reproducers.reading.packages import Package
from reproducers.reproducer import Evidence, Hardware

_ROOM = 40_000
_SYSTEMS = {
    "Linux": re.compile(r"(?i)(?<!many)linux|ubuntu|centos|debian|fedora|\brhel\b|\bwsl"),
    "macOS": re.compile(r"(?i)mac ?os|darwin|\bos ?x\b|macbook|\bapple (?:m\d|silicon)"),
    "Windows": re.compile(
        r"(?:\bon|:) +Windows|\b[Ww]indows[ -]?(?:7|8|1[01]|Server)\b|win32|MSC v\."
    ),
}
_ARCHITECTURES = {
    "x86_64": re.compile(r"(?i)x86[_-]64|amd64|\bx64\b"),
    "arm64": re.compile(r"(?i)arm64|aarch64|apple (?:m\d|silicon)|\bm[1-4] (?:pro|max|mac)"),
}
_CPU = re.compile(
    r"""(?:Intel\S{0,3}\ )?Xeon\S{0,4}\ ?(?:CPU\ |Gold\ |Silver\ |Platinum\ )?
    [EW]?\d?-?\d{4}\w*(?:\ v\d)?
    | (?:Intel\S{0,3}\ )?(?:Core\S{0,4}\ )?\bi[3579]-\d{4,5}\w*
    | (?:AMD\ )?(?:Ryzen\ (?:Threadripper\ |\d\ )?(?:PRO\ )?|EPYC\ )\d\w+
    | Apple\ M\d(?:\ (?:Pro|Max|Ultra))?""",
    re.X,
)
_GPU = re.compile(
    r"""(?ix)\b(?:(?:NVIDIA\ )?(?:GeForce\ )?[GR]TX\ ?A?\d{3,4}(?:\ ?Ti|\ SUPER)?
    | (?:NVIDIA\ |Tesla\ )[A-Z]\d{1,3}G?\b | (?-i:[VPAH]100|H200|K80|A10G)\b
    | Titan\ (?:Xp?|V|RTX)\b | (?:10|20|30|40)[6-9]0\ ?Ti\b)"""
)
_CORES = re.compile(
    r"(?im)^\s*CPU\(s\): +(\d{1,4})$"
    r"|\b(\d{1,3})[ -](?:(?:physical|logical|cpu) )?(?:cores?|vcpus)\b"
)
_PYTHON = re.compile(
    r"(?i)\bc?python(?: version| info-+\s+version)?[ :=`*v(]{0,30}+(3\.\d{1,2})\b"
    r"|/python(3\.\d\d?)/"
)
_PYTHON_2 = re.compile(r"(?i)(?<!\w-)\bc?python(?: version)?[ :=`*v(]{0,30}+2\.7\b|\bcp27\b")
_ALSO_3 = re.compile(r"(?i)\b2\.7[\d.]*+(?: too,)? ?(?:/|and|or|&) ?(?:python ?)?3\b")
_FLAVOUR = re.compile(r"(?i)\b(cu(?:da)? ?\d{1,3}x?(?:mkl)?)\b(?!\.\d)|[a-z]-(mkl|native)\b")


def hardware_in(passages: Sequence[Passage]) -> Hardware:
    """A report that names several systems or architectures depends on none of them."""
    text = _text(passages)
    systems = [name for name, pattern in _SYSTEMS.items() if pattern.search(text)]
    architectures = [name for name, pattern in _ARCHITECTURES.items() if pattern.search(text)]
    cpu, gpu, cores = _CPU.search(text), _GPU.search(text), _CORES.search(text)
    return Hardware(
        system=systems[0] if len(systems) == 1 else None,
        architecture=architectures[0] if len(architectures) == 1 else None,
        cpu=cpu[0] if cpu else None,
        cores=(int(cores[1] or cores[2]) or None) if cores else None,
        gpu=gpu[0] if gpu else None,
    )


def python_in(passages: Sequence[Passage]) -> str | None:
    """The newest Python that the reporter names, from 3.6 on: the script runs on that one."""
    minors = [int((named or path)[2:]) for named, path in _PYTHON.findall(_text(passages))]
    return f"3.{max(minors)}" if minors and 6 <= max(minors) <= 30 else None


def python_2_in(passages: Sequence[Passage]) -> Evidence | None:
    """Where the reporter names that and no later one."""
    text = _text(passages)
    found = None if _PYTHON.search(text) or _ALSO_3.search(text) else _PYTHON_2.search(text)
    return Evidence(status="guessed", text=found[0]) if found else None


def flavour_in(passages: Sequence[Passage], package: Package) -> str | None:
    if package.profile is None or not package.profile.flavours:
        return None
    words = [(a or b).replace(" ", "") for a, b in _FLAVOUR.findall(_text(passages))[:100]]
    named = Counter(flavour.name for word in words if (flavour := package.profile.flavour(word)))
    return named.most_common(1)[0][0] if named else None


def _text(passages: Sequence[Passage]) -> str:
    """The start and the end of a long report, which is where machines are described."""
    text = "\n".join(passage.text for passage in passages)
    return text if len(text) <= _ROOM else f"{text[: _ROOM // 2]}\n{text[-_ROOM // 2 :]}"
