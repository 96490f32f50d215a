"""Packages from npm for tests: fetched on first use, and kept in the tests' cache."""

import os
import shutil
import subprocess
import tarfile

from filelock import FileLock

from tests.support.tools import TEST_CACHE, conda_tool


def node():
    return conda_tool("nodejs=24") / "bin/node"


def installed(spec):
    """The `node_modules` folder that holds the pinned package `spec`."""
    arguments = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", ".", spec]
    return _cached(spec, lambda folder: _npm(folder, *arguments)) / "node_modules"


def one_file(spec, path):
    """One file of a pinned package that is too large to install."""

    def fetch(folder):
        _npm(folder, "pack", spec)
        (packed,) = folder.glob("*.tgz")
        with tarfile.open(packed, "r|gz") as archive:
            member = next(each for each in archive if each.name == f"package/{path}")
            (folder / "file").write_bytes(archive.extractfile(member).read())
        packed.unlink()

    return _cached(f"{spec}/{path}", fetch) / "file"


def _npm(folder, *arguments):
    programs = node().parent
    variables = {"PATH": f"{programs}:{os.environ['PATH']}", "npm_config_update_notifier": "false"}
    subprocess.run(
        [programs / "npm", *arguments], cwd=folder, env=os.environ | variables, check=True
    )


def _cached(key, fill):
    folder = TEST_CACHE / "npm" / key.replace("/", "+")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            partial = folder.with_name(f"{folder.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(folder)
    return folder
