"""Says which of a benchmark's targets were met."""

from collections.abc import Mapping


def report(targets: Mapping[str, bool]) -> int:
    """Print each target as met or missed, and give the exit status."""
    print()
    for target, met in targets.items():
        print(f"{'met' if met else 'missed':8}{target}")
    return 0 if all(targets.values()) else 1
