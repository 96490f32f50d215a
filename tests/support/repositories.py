"""Git repositories of a tiny package, generated on the spot.

repository = Repository(tmp_path / "repository")
good = repository.commit(package(0.01))
bad = repository.commit(package(0.08), title="Wait longer")
"""

import os
import subprocess
from datetime import UTC, datetime

PACKAGE = "slowpoke"
SCRIPT = """\
import time
import slowpoke

began = time.perf_counter()
slowpoke.work()
print("work: %.3f ms" % ((time.perf_counter() - began) * 1000))
"""
_START = int(datetime(2023, 6, 1, tzinfo=UTC).timestamp())

# An in-tree backend, so that building needs nothing from an index. It runs `on_build.py` first.
_BACKEND = """\
import os, pathlib, runpy, zipfile

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    runpy.run_path("on_build.py")
    version = os.environ["SETUPTOOLS_SCM_PRETEND_VERSION"]
    name, info = f"slowpoke-{version}-py3-none-any.whl", f"slowpoke-{version}.dist-info"
    requires = "".join(f"Requires-Dist: {line}" for line in open("requires.txt"))
    with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
        for path in pathlib.Path("slowpoke").rglob("*"):
            if path.is_file() and path.name != ".git":
                wheel.write(path)
        heading = f"Metadata-Version: 2.1\\nName: slowpoke\\nVersion: {version}\\n"
        wheel.writestr(f"{info}/METADATA", heading + requires)
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
_PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def waiting(seconds):
    """A module whose `work` takes that long. It sleeps, so that a busy machine hardly matters."""
    return f"import time\n\ndef work():\n    time.sleep({seconds})\n"


def package(seconds=0.01, *, source=None, requires=(), on_build=""):
    """The files of a project that builds."""
    return {
        "pyproject.toml": _PROJECT,
        "backend.py": _BACKEND,
        "on_build.py": on_build,
        "requires.txt": "".join(f"{line}\n" for line in requires),
        "slowpoke/__init__.py": source or waiting(seconds),
    }


class Repository:
    """A bare repository whose default branch is `main`."""

    def __init__(self, folder):
        self.folder, self.url = folder, str(folder)
        self._count = 0
        folder.mkdir(parents=True)
        self.git("init", "--bare", "--initial-branch=main")

    def git(self, *arguments, given=None):
        variables = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            ["git", *arguments], cwd=self.folder, env=variables, input=given, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def commit(self, files, **options):
        """One commit that changes `files`. The options are those of `commits`."""
        return self.commits([files], **options)[0]

    def commits(
        self, changes, *, ref="refs/heads/main", parent=None, merge=None, title=None, day=0
    ):
        """A commit for each of `changes`. A file's value is its text, or a (mode, value) pair."""
        parent = parent or self.git("for-each-ref", "--format=%(objectname)", ref)
        stream = []
        for index, files in enumerate(changes):
            self._count += 1
            when = _START + day * 86400 + self._count
            stream += [f"commit {ref}", f"committer maintainer <> {when} +0000"]
            stream += [_data(title or f"Change {self._count}")]
            stream += [f"from {parent}"] if parent and not index else []
            stream += [f"merge {merge}"] if merge else []
            for path, value in files.items():
                mode, text = value if isinstance(value, tuple) else ("100644", value)
                if mode == "160000":
                    stream += [f"M {mode} {text} {path}"]
                else:
                    stream += [f"M {mode} inline {path}", _data(text)]
        self.git("fast-import", "--quiet", "--force", given="\n".join([*stream, ""]).encode())
        return self.git("rev-list", "--first-parent", f"-{len(changes)}", ref).split()[::-1]

    def tag(self, name, sha):
        self.git("tag", name, sha)


def _data(text):
    return f"data {len(text.encode())}\n{text}"
