"""Says where the environments of one comparison could not be made alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from runners.environments.assembling import Fit

_NAMED = 4


def notes(fits: Sequence[Fit]) -> Iterator[str]:
    for fit in fits:
        yield from fit.notes
    if split := _split(fits, _flavour):
        yield (
            f"No one flavour has all the versions, so builds of different flavours are compared: "
            f"{split}. That alone can change timings. Choose one with `--flavour`."
        )
    if split := _split(fits, lambda fit: fit.environment.python_version):
        yield (
            f"No one Python suits all the versions: {split}. That alone can change timings. "
            "Choose one with `--python`."
        )
    versions = defaultdict(set)
    for fit in fits:
        for name, version in fit.environment.packages.items():
            if name != fit.distribution:
                versions[name].add(version)
    if differing := sorted(name for name, found in versions.items() if len(found) > 1):
        named = ", ".join(f"`{name}`" for name in differing[:_NAMED])
        more = f" and {len(differing) - _NAMED} more" if len(differing) > _NAMED else ""
        yield f"No one set of dependencies suits all the versions. They differ in {named}{more}."


def _flavour(fit: Fit) -> str | None:
    return fit.candidate.release.flavour if fit.candidate.release else None


def _split(fits: Sequence[Fit], fact: Callable[[Fit], str | None]) -> str | None:
    """Such as `3.6.15 for 1.11, 2.0; 3.11.9 for 3.4`, unless the fact is the same for all."""
    groups = defaultdict(list)
    for fit in fits:
        if value := fact(fit):
            groups[value].append(fit.candidate.version)
    parts = (f"{value} for {', '.join(versions)}" for value, versions in groups.items())
    return "; ".join(parts) if len(groups) > 1 else None
