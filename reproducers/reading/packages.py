"""The names by which a report calls the package under test, and other software."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from reproducers.profiles import Profile, profile_for
from reproducers.profiles.distributions import WELL_KNOWN, distribution_for
from reproducers.script.repairs import ALIASES

_PLATFORMS = """
    python cpython pypy ipython jupyter jupyterlab notebook py pip conda anaconda miniconda mamba uv
    poetry ubuntu debian centos fedora rhel redhat suse alpine mint arch linux kernel windows win
    macos osx os mac darwin ventura sonoma monterey sequoia catalina mojave ios android wsl docker
    cuda cudatoolkit cudnn nccl rocm tensorrt driver nvcc toolkit gcc g++ clang llvm msvc glibc
    xcode cmake mkl mkldnn mkl-dnn onednn dnnl openblas blas lapack openmp geos gdal proj hdf5
    netcdf arrow opencv java jdk spark hadoop r julia rust rustc node matlab postgres postgresql
    mysql sqlite redis openssl openapi draft schema http tls ami chrome firefox pytorch tf sklearn
    caffe theano spyder pycharm vscode studio qt tk gtk octave mathematica mariadb oracle jetpack
    lightning chapter eq equation format section figure table step pep license capability api
    unicode operating platform machine compiler
"""
OTHER_SOFTWARE = frozenset({*_PLATFORMS.split(), *WELL_KNOWN})
_NICKNAMES = {
    "pt": "torch",
    "libtorch": "torch",
    "scikit": "sklearn",
    "skl": "sklearn",
    "sp": "scipy",
}
# Reports name these to serve, or by way of, another package more often than to test them.
_SUPPORTING = dict.fromkeys(
    ("numpy", "gluoncv", "gluonnlp", "torchvision", "fastapi"), 0.5
) | dict.fromkeys(
    ("matplotlib", "psutil", "tqdm", "pyyaml", "perfplot", "pyperf", "memory-profiler"), 0.2
)


@dataclass(frozen=True)
class Package:
    """The package under test. Without a profile it is unknown, and has no names."""

    profile: Profile | None
    names: frozenset[str]
    others: frozenset[str]
    """The names of other software."""

    @classmethod
    def named(cls, name: str | None, imports: Iterable[str] = ()) -> "Package":
        others = OTHER_SOFTWARE.union(ALIASES, (normal(each.split(".")[0]) for each in imports))
        if not name:
            return cls(None, frozenset(), others)
        profile = profile_for(name)
        names = {name, profile.module, *profile.aliases, *profile.distributions}
        return cls(profile, frozenset(map(normal, names)), others)

    @property
    def module(self) -> str:
        return self.profile.module if self.profile else ""

    def is_called(self, word: str) -> bool:
        word = re.sub(r"-(?:cpu|gpu|cu\d+\w*|nightly|dev|git|base|lts-cpu|py)$", "", normal(word))
        if word in self.names or re.sub(r"^(?:python3?|py3\d*)-", "", word) in self.names:
            return True
        if word in OTHER_SOFTWARE:
            return False
        return any(_misspells(word, name) for name in self.names)

    def owner(self, word: str) -> Literal["ours", "other"] | None:
        """Whose name a lower-case word is. An alias such as `pd` counts, and `sqla` does too."""
        name = normal(word).removesuffix("-v").removesuffix("'s").removesuffix("-version")
        alias = ALIASES.get(name) or _NICKNAMES.get(name)
        if self.is_called(name) or (alias and alias == self.module):
            return "ours"
        if name in self.others or name.rstrip("0123456789") in self.others:
            return "other"
        initial = len(name) == 4 and len(self.module) > 8 and self.module.startswith(name)
        return "ours" if initial or (name[-1:] == "v" and name[:-1] in self.names) else None


def normal(name: str) -> str:
    return name.lower().replace("_", "-")


def likeliest_package(title: str, body: str, imports: Iterable[str]) -> str | None:
    """The package that the report talks of most, among those it imports and well-known ones."""
    scores: Counter[str] = Counter()
    imported = dict.fromkeys(profile_for(distribution_for(n)).package for n in list(imports)[:30])
    spellings = {name: name for name in WELL_KNOWN - _ORDINARY_WORDS}
    spellings |= {"sklearn": "scikit-learn", "pytorch": "torch", "skimage": "scikit-image"}
    spellings |= {normal(profile_for(name).module): name for name in imported}
    for text, weight in ((title, 3), (body[:20_000], 1)):
        for word, version in re.findall(r"([a-z][a-z_-]{0,30}+)([ =v]{0,3}\d+\.\d)?", text.lower()):
            if name := spellings.get(normal(word).removesuffix("-cu")):
                scores[name] += weight * (3 if version else 1)
    for order, name in enumerate(imported):
        scores[name] += (16 if name in WELL_KNOWN else 8) + (order == 0)
    # An issue form asks for the version of its own project.
    asked = re.findall(r"(?m)^#+ ([\w-]+) version *$", body[:20_000].lower())
    weights = _SUPPORTING | {spellings[word]: 2 for word in asked if word in spellings}
    # In "A is slow with B 2.0", B is a circumstance, however often it is named.
    opening, *rest = normal(title).split() or [""]
    if spellings.get(opening) in imported:
        named = (name for word, name in pairwise(rest) if word == "with" and name != opening)
        weights |= {spellings[name]: 0.1 for name in named if name in spellings}
    ranked = sorted(scores, key=lambda name: (-scores[name] * weights.get(name, 1), name))
    return ranked[0] if ranked else None


_ORDINARY_WORDS = {"future", "wheel", "sparse", "tables", "click", "requests", "rich", "six"} | {
    "distributed", "decorator", "regex", "bottleneck", "hypothesis", "packaging", "ipython",
    "awkward", "referencing", "setuptools", "pytest",
}  # fmt: skip


def _misspells(word: str, name: str) -> bool:
    """Whether one letter of a long name is missing, or two neighbours are swapped."""
    if len(name) < 6 or not 0 <= len(name) - len(word) <= 1:
        return False
    return any(
        word in (name[:i] + name[i + 1 :], name[:i] + name[i : i + 2][::-1] + name[i + 2 :])
        for i in range(1, len(name))
    )
