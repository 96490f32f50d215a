"""What tells whether other dependencies made a difference to the script."""

from dataclasses import dataclass, field

from reproducers.reproducer import AxisPoint, Setting


@dataclass(frozen=True)
class Ending:
    """How a sample ended, and which of a version's rows it was taken for."""

    point: AxisPoint = field(default_factory=AxisPoint)
    setting: Setting = field(default_factory=dict)
    line: int | None = None
    exception: str | None = None
    """Only its class, since a message can vary with the Python and the environment's path."""
    names: tuple[str, ...] = ()
    """Those that the message quotes, such as a missing attribute."""

    def is_of_same_row(self, other: "Ending") -> bool:
        return (self.point, self.setting) == (other.point, other.setting)
