"""What a job sees of the file system, as bubblewrap's arguments."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reproducers.values import UserError
from runners.sandbox.job import Job
from runners.sandbox.limits import ResourceLimits
from runners.sandbox.ownership import JOB_ID, changes_user, is_readable
from runners.sandbox.scratch import HOME

SCRATCH = Path("/tmp")
SHARED_MEMORY = Path("/dev/shm")
LIBRARIES = Path("/run/libraries")

_ZONE, _LOCAL_TIME = "Etc/UTC", Path("/etc/localtime")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# Owners keep their own things here, where the rest of /usr is the distribution's.
_HIDDEN = ("/usr/local", "/usr/src")
_ALWAYS = (
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/sys/devices/system/cpu",
    "/sys/devices/system/node",
    "/sys/kernel/mm/transparent_hugepage",
)
_FOR_NETWORK = ("/etc/resolv.conf", "/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/pki/tls/certs")
_FOR_DEVICES = ("/sys/bus/pci", "/sys/class/pci_bus", "/sys/devices", "/sys/module")


@dataclass(frozen=True)
class Mount:
    source: Path
    target: Path


def owner_mounts(setting: str) -> tuple[Mount, ...]:
    """The read-only mounts of `REPROBOT_MOUNTS`."""
    mounts = []
    for entry in filter(None, map(str.strip, setting.split(","))):
        source, _, target = entry.partition(":")
        mount = Mount(Path(source), Path(target or source))
        if not (mount.source.is_absolute() and mount.target.is_absolute()):
            problem = "must be an absolute `PATH` or `HOST_PATH:PATH_INSIDE`"
        elif mount.target in (Path("/"), SCRATCH):
            problem = "would cover the sandbox's own folders: give it another path inside"
        elif not os.access(mount.source, os.R_OK):
            problem = "does not exist or cannot be read"
        elif changes_user() and not is_readable(mount.source):
            problem = f"cannot be read by scripts, which run as user {JOB_ID}: `chmod -R o+rX` it"
        else:
            mounts.append(mount)
            continue
        raise UserError(f"`{entry}` in `REPROBOT_MOUNTS` {problem}.")
    return tuple(mounts)


def made_up_files() -> dict[str, str]:
    """Stand in for the host's, so that looking up the user, the time zone or `localhost` works."""
    return {
        "/etc/passwd": f"reprobot:x:{JOB_ID}:{JOB_ID}::{SCRATCH / HOME}:/bin/sh\n",
        "/etc/group": f"reprobot:x:{JOB_ID}:\n",
        "/etc/hosts": "127.0.0.1 localhost reprobot\n::1 localhost\n",
        "/etc/timezone": f"{_ZONE}\n",
    }


def mount_arguments(job: Job, limits: ResourceLimits, mounts: Sequence[Mount]) -> list[str]:
    """Everything but the last step, which makes the root read-only."""
    words: list[str] = []
    for name in _SYSTEM:
        if Path(name).is_symlink():
            words += ["--symlink", str(Path(name).readlink()), name]
        elif Path(name).exists():
            words += ["--ro-bind", name, name]
    if all(mount.target != _LOCAL_TIME for mount in mounts):
        words += ["--symlink", f"/usr/share/zoneinfo/{_ZONE}", str(_LOCAL_TIME)]
    hidden = [name for name in _HIDDEN if Path(name).is_dir() and not Path(name).is_symlink()]
    for name in hidden:
        words += ["--tmpfs", name]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for folder in (SCRATCH, SHARED_MEMORY):
        words += ["--perms", "1777", "--size", str(limits.disk), "--tmpfs", str(folder)]

    system = _ALWAYS + _FOR_NETWORK * job.network + _FOR_DEVICES * bool(job.devices)
    binds = [("--ro-bind", path, path) for path in map(Path, system) if path.exists()]
    binds += [("--ro-bind", mount.source, mount.target) for mount in mounts]
    binds += [("--ro-bind", path, LIBRARIES / path.name) for path in job.libraries]
    # Libraries are also where the loader's cache says they are, which is where Triton looks.
    own_places = (*job.read_only, *job.libraries)
    binds += [("--ro-bind", path, path) for path in own_places if not in_system(path)]
    binds += [("--bind", path, path) for path in job.writable]
    binds += [("--dev-bind", path, path) for path in job.devices]
    made: set[Path] = set()
    # Outer folders first, so that a mount inside another stays in sight.
    for option, source, target in sorted(binds, key=lambda bind: len(bind[2].absolute().parts)):
        for parent in reversed(target.absolute().parents[:-1]):
            if parent not in made:  # Left to itself, bubblewrap makes these for their owner alone.
                made.add(parent)
                words += ["--dir", str(parent)]
        words += [option, str(source.absolute()), str(target.absolute())]
    for name in (*hidden, "/dev"):
        words += ["--remount-ro", name]
    return words


def in_system(path: Path) -> bool:
    """Whether `path` is in sight already. Mounting `/usr` again would uncover what is hidden."""
    return any(map(path.is_relative_to, _SYSTEM)) and not any(map(path.is_relative_to, _HIDDEN))
