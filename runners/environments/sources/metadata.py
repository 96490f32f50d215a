"""What a commit's files say about its build, read without running them."""

import re
import tomllib
from collections.abc import Callable, Iterable

from packaging.specifiers import InvalidSpecifier, SpecifierSet

_PYTHON_REQUIRES = re.compile(r"""python_requires\s*=\s*["']?([<>=!~][\d<>=!~.,* ]+)""")
_COMPILED = (".c", ".cc", ".cpp", ".cxx", ".cu", ".pyx")
# The build backends that take their version from git each have a variable that overrides it.
_VERSION_VARIABLES = (
    "SETUPTOOLS_SCM_PRETEND_VERSION",
    "PDM_BUILD_SCM_VERSION",
    "POETRY_DYNAMIC_VERSIONING_BYPASS",
    "UV_DYNAMIC_VERSIONING_BYPASS",
    "PBR_VERSION",
)


def requires_python(read: Callable[[str], str | None]) -> str | None:
    """The Pythons that a project declares. `read` gives a file of its folder, by name."""
    try:
        declared = tomllib.loads(read("pyproject.toml") or "")["project"]["requires-python"]
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        found = _PYTHON_REQUIRES.search(f"{read('setup.cfg')}\n{read('setup.py')}")
        declared = found and found[1]
    try:
        return str(SpecifierSet(declared)) if isinstance(declared, str) else None
    except InvalidSpecifier:
        return None


def compiles(paths: Iterable[str]) -> bool:
    return any(path.endswith(_COMPILED) for path in paths)


def version_variables(version: str) -> dict[str, str]:
    return dict.fromkeys(_VERSION_VARIABLES, version)
