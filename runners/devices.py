"""What this machine has: its processor, and its GPUs as NVML describes them."""

import os
import platform
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from reproducers.machine import Gpu, Machine
from reproducers.values import UserError
from runners.settings import RunnerSettings

# NVML's reasons for a lowered clock: power cap, hardware slowdown, heat (two kinds), power brake.
_THROTTLING = 0x4 | 0x8 | 0x20 | 0x40 | 0x80
_BUSY_PERCENT = 10


class NoDriver(UserError):
    """NVML cannot be used."""


@dataclass(frozen=True)
class Card:
    """One GPU. It answers while the `open_cards` block that made it lasts."""

    index: int
    uuid: str
    minor: int
    """The number in the name of its device node."""
    gpu: Gpu
    handle: Any = field(repr=False, compare=False)

    def has_processes(self) -> bool:
        return bool(_ask("nvmlDeviceGetComputeRunningProcesses", self.handle))

    def in_use(self) -> bool:
        # In a container, NVML does not list the processes of other containers.
        load = _ask("nvmlDeviceGetUtilizationRates", self.handle)
        return self.has_processes() or (load is not None and load.gpu >= _BUSY_PERCENT)

    def memory_used(self) -> int | None:
        memory = _ask("nvmlDeviceGetMemoryInfo", self.handle)
        return None if memory is None else int(memory.used)

    def throttled(self) -> bool:
        reasons = _ask("nvmlDeviceGetCurrentClocksThrottleReasons", self.handle)
        return bool((reasons or 0) & _THROTTLING)


def _ask(function: str, *arguments: object) -> Any:
    """NVML's answer, or None where this card or driver has none."""
    import pynvml

    try:
        return getattr(pynvml, function)(*arguments)
    except pynvml.NVMLError:
        return None


@contextmanager
def open_cards(settings: RunnerSettings) -> Iterator[tuple[Card, ...]]:
    """The GPUs that the owner lends. Raises `NoDriver` where there is no working driver."""
    import pynvml

    try:
        pynvml.nvmlInit()
    except pynvml.NVMLError as error:
        raise NoDriver(f"No NVIDIA driver answers on this machine (`{error}`).") from error
    try:
        found = (_card(index) for index in range(_ask("nvmlDeviceGetCount") or 0))
        yield _lent(tuple(card for card in found if card), settings.gpus)
    finally:
        pynvml.nvmlShutdown()


def _card(index: int) -> Card | None:
    """None for a card that has failed, or that is split by MIG and so cannot be held whole."""
    import pynvml

    try:
        handle = pynvml.nvmlDeviceGetHandleByIndex(index)
        if (_ask("nvmlDeviceGetMigMode", handle) or [0])[0]:
            return None
        cuda = pynvml.nvmlSystemGetCudaDriverVersion()
        memory = _ask("nvmlDeviceGetMemoryInfo", handle)
        gpu = Gpu(
            model=pynvml.nvmlDeviceGetName(handle),
            # A card that shares the host's memory reports none of its own.
            memory=memory.total if memory else psutil.virtual_memory().total,
            driver=pynvml.nvmlSystemGetDriverVersion(),
            cuda=f"{cuda // 1000}.{cuda % 1000 // 10}",
            capability="{}.{}".format(*pynvml.nvmlDeviceGetCudaComputeCapability(handle)),
        )
        minor = pynvml.nvmlDeviceGetMinorNumber(handle)
        return Card(index, pynvml.nvmlDeviceGetUUID(handle), minor, gpu, handle)
    except pynvml.NVMLError:
        return None


def _lent(cards: tuple[Card, ...], setting: str) -> tuple[Card, ...]:
    names = {name.strip() for name in setting.split(",")} - {""}
    if names == {"none"}:
        return ()
    if unknown := names - {name for card in cards for name in (str(card.index), card.uuid)}:
        known = ", ".join(f"`{card.index}` ({card.gpu.model})" for card in cards) or "none"
        raise UserError(f"`REPROBOT_GPUS` names `{min(unknown)}`, but the GPUs here are: {known}.")
    return tuple(card for card in cards if not names or names & {str(card.index), card.uuid})


def describe_machine(settings: RunnerSettings | None = None) -> Machine:
    """With all the GPUs that the owner lends."""
    with suppress(NoDriver), open_cards(settings or RunnerSettings()) as cards:
        return describe_host(tuple(card.gpu for card in cards))
    return describe_host(())


def describe_host(gpus: tuple[Gpu, ...]) -> Machine:
    return Machine(
        system={"Darwin": "macOS"}.get(platform.system(), platform.system()),
        architecture=platform.machine(),
        cpu=_processor() or platform.machine(),
        cores=len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count() or 1,
        memory=psutil.virtual_memory().total,
        gpus=gpus,
    )


def _processor() -> str:
    with suppress(OSError):
        if psutil.MACOS:
            asked = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.run(asked, capture_output=True, text=True).stdout.strip()
        if named := re.search(r"^model name\s*:(.+)", Path("/proc/cpuinfo").read_text(), re.M):
            return " ".join(named[1].split())
    return ""
