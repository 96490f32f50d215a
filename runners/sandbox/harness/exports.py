"""Finds where a script's undefined names can be imported from. It runs apart from any script."""

import pkgutil
import sys
import time
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, Iterator, List

    Use = Dict[str, Any]

_DEEPEST = 3
_SECONDS = 60
_NOT_FOR_USERS = ("_", "test", "conftest", "setup", "example", "bench", "vendor", "extern")
# In the order in which a benchmark is likely to mean them.
_STANDARD = (
    "time timeit itertools functools collections pathlib io copy dataclasses typing datetime "
    "decimal fractions math random statistics concurrent.futures multiprocessing threading queue "
    "contextlib tempfile pprint enum abc uuid operator heapq bisect string textwrap cProfile types"
)


def find(uses: "Dict[str, Use]", modules: "List[str]", stars: "List[str]") -> "Dict[str, Any]":
    """For each name, the imports that would define it: `[rank, statement, object's id]`.

    A lower rank is a likelier meaning. `modules` are the package and what the script imports.
    A name that one of the script's `import *` supplies is left out.
    """
    supplied: Dict[str, Any] = {}
    for star in stars:
        if _load(star):
            exec(f"from {star} import *", supplied)
    found: Dict[str, Any] = {name: [] for name in uses if name not in supplied}
    for name, imports in found.items():
        module = _load(name) if uses[name]["attributes"] else None
        if module and _fits(module, uses[name]):
            parts = [f"{name}.{part}" for part in uses[name]["attributes"]]
            loaded = [part for part in parts if part in sys.modules] or [name]
            imports.append([0, "import " + ", ".join(loaded), 0])
        elif _abbreviates(name, modules[0], uses[name]):
            imports.append([1, f"import {modules[0]} as {name}", 0])

    def search(path: str, rank: int, *, standard: bool = False) -> None:
        module = _load(path)
        for name, imports in found.items():
            value = _exported(module, path, name, standard) if module else None
            if value is not None and _fits(value, uses[name]):
                imports.append([rank, f"from {path} import {name}", id(value)])

    deadline = time.monotonic() + _SECONDS
    package = modules[0]
    for path in modules:
        if path.partition(".")[0] == package.partition(".")[0]:
            search(path, 1)
    level = [package]
    for depth in range(1, _DEEPEST + 1):
        # Always one level down, where another version may have what this one has at the top.
        if all(imports and (depth > 1 or not imports[0][0]) for imports in found.values()):
            break
        level = [child for parent in level for child in _children(parent)]
        for path in level:
            if time.monotonic() < deadline:
                search(path, 1 + depth)
    for rank, path in enumerate([*_STANDARD.split(), *modules[1:]], 2 + _DEEPEST):
        search(path, rank, standard=path not in modules)
    return found


def _load(path: str) -> "Any":
    try:
        return import_module(path)
    except BaseException:  # Some modules exit when they are imported.
        return None


def _abbreviates(name: str, module: str, use: "Use") -> bool:
    """As `pa` does `pandera`, which then has all that is asked of the name."""
    letters = iter(module)
    short = 1 < len(name) < 5 and name[0] == module[0] and all(each in letters for each in name)
    return short and bool(use["attributes"]) and _fits(_load(module), use)


def _children(parent: str) -> "Iterator[str]":
    for _, name, _ in pkgutil.iter_modules(getattr(sys.modules.get(parent), "__path__", [])):
        if not name.startswith(_NOT_FOR_USERS):
            yield f"{parent}.{name}"


def _member(owner: "Any", name: str) -> "Any":
    try:
        return getattr(owner, name)
    except Exception:
        return _load(f"{owner.__name__}.{name}") if isinstance(owner, type(sys)) else None


def _exported(module: "Any", path: str, name: str, standard: bool) -> "Any":
    """What the module offers by that name, as against what it merely imports for itself."""
    value = _member(module, name)
    if value is None or name in (getattr(module, "__all__", None) or ()):
        return value
    if isinstance(value, type(sys)):
        return value if value.__name__.partition(".")[0] == path.partition(".")[0] else None
    home = str(getattr(value, "__module__", None) or path)
    own = home.lstrip("_").partition(".")[0] == path.partition(".")[0]
    return value if own or standard else None


def _fits(value: "Any", use: "Use") -> bool:
    """A fragment's own variable, such as `data` or `size`, must not be taken for an export."""
    if use["called"] and not callable(value):
        return False
    if any(_member(value, attribute) is None for attribute in use["attributes"]):
        return False
    if use["called"] or use["attributes"] or isinstance(value, type):
        return True
    kind = type(value)
    return not (isinstance(value, type(sys)) or "function" in kind.__name__.lower())
