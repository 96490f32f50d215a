"""The compilers that a build uses, and the cache in front of them."""

import platform
from pathlib import Path

_SYSTEM = Path("/usr/bin")
_COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++")
_OTHER_TOOLS = ("ld", "gfortran", "rustc", "nvcc")
LINE_NUMBERS = {"CPPFLAGS": "-g1"}
"""For the profile. `CFLAGS` would replace a build's own flags, where this adds to them."""


def identity() -> list[object]:
    """What changes whenever the system's tools do, so that older builds are not reused."""
    tools = [(_SYSTEM / name).resolve() for name in (*_COMPILERS, *_OTHER_TOOLS)]
    stamps = [(tool, tool.stat().st_size, tool.stat().st_mtime) for tool in tools if tool.exists()]
    return [platform.machine(), platform.libc_ver(), stamps]


def prefix_variables(prefix: Path) -> dict[str, str]:
    """Let a build find the headers and libraries in `prefix`, and its wheel find them later."""
    return {
        "CMAKE_PREFIX_PATH": str(prefix),
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "CPATH": f"{prefix}/include",
        "LIBRARY_PATH": f"{prefix}/lib",
        "LDFLAGS": f"-Wl,-rpath,{prefix}/lib",
    }


def make_shims(folder: Path, ccache: Path) -> Path:
    """A folder for the head of PATH, in which ccache stands in for each compiler of the system."""
    folder.mkdir()
    for name in _COMPILERS:
        if (_SYSTEM / name).exists():
            (folder / name).symlink_to(ccache)
    return folder


def cache_variables(store: Path, source: Path) -> dict[str, str]:
    """Each checkout has a new path and new file times, and neither may count as a difference."""
    return {
        "CCACHE_DIR": str(store),
        "CCACHE_BASEDIR": str(source),
        "CCACHE_NOHASHDIR": "1",
        "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime",
    }
