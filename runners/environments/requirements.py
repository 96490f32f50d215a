"""Requirements from strangers, held to index names."""

import re
import zipfile
import zlib
from collections.abc import Iterable
from email.parser import BytesHeaderParser
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from reproducers.flags import leaves_the_index
from runners.environments.environment import Unbuildable

_MAX_METADATA = 4 << 20


def index_requirement(text: str) -> Requirement:
    """`text` with its name normalised. It is refused if it could name a URL, file or option."""
    requirement = _parse(text)
    if leaves_the_index(requirement):
        raise Unbuildable(f"`{text[:120]}` is a URL or a file, and only index names are installed.")
    if any(each.operator == "===" for each in requirement.specifier):
        raise Unbuildable(f"`{text[:120]}` uses `===`; give the version with `==`.")
    requirement.name = canonicalize_name(requirement.name)
    return requirement


def applicable(texts: Iterable[str], python: str, extras: Iterable[str] = ()) -> list[Requirement]:
    """Those of `texts` whose markers hold here on Python `X.Y.Z`, with the markers taken off."""
    facts = {
        "python_version": ".".join(python.split(".")[:2]),
        "python_full_version": python,
        "implementation_version": python,
    }
    kept = []
    for text in texts:
        marker = _parse(text).marker
        try:
            holds = marker is None or any(
                marker.evaluate(facts | {"extra": extra}) for extra in ("", *extras)
            )
        except (ValueError, KeyError) as error:
            raise Unbuildable(f"The marker in `{text[:120]}` cannot be evaluated.") from error
        if holds:
            kept.append(requirement := index_requirement(text))
            requirement.marker = None
    return kept


def wheel_requirements(wheel: Path, python: str, extras: Iterable[str]) -> tuple[str, list[str]]:
    """The name of a wheel that was built here, and what it requires with `extras`.

    uv would follow a URL in the metadata of a wheel given by its path, so it is never asked to.
    """
    try:
        with zipfile.ZipFile(wheel) as archive:
            names = archive.namelist()
            (name,) = (each for each in names if re.fullmatch(r"[^/]+\.dist-info/METADATA", each))
            with archive.open(name) as file:
                metadata = BytesHeaderParser().parsebytes(file.read(_MAX_METADATA))
    except (zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError) as error:
        raise Unbuildable(f"The build made `{wheel.name}`, which is not a valid wheel.") from error
    own = canonicalize_name(wheel.name.partition("-")[0])
    declared = [_without_invalid_bound(str(text)) for text in metadata.get_all("Requires-Dist", [])]
    wanted = set(extras)
    while True:  # An extra may be made of others, as in `pkg[all]` requiring `pkg[plot]`.
        needed = applicable(declared, python, wanted)
        more = {extra for each in needed if each.name == own for extra in each.extras} - wanted
        if not more:
            return own, [str(each) for each in needed if each.name != own]
        wanted |= more


def mended(text: str) -> str:
    """An old wheel's requirement, in a form that today's rules accept."""
    return str(index_requirement(_without_invalid_bound(text)))


def _without_invalid_bound(text: str) -> str:
    """Such as the `>=2011k` of pytz's early releases."""
    try:
        Requirement(text)
    except InvalidRequirement:
        return re.sub(r"^([\w.-]+(?:\[[\w, .-]*\])?) *\(?[<>=!~][^;]*", r"\1", text)
    return text


def _parse(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise Unbuildable(
            f"`{text[:120]}` is not a requirement. Give an index name, such as `scipy>=1.5`."
        ) from None
