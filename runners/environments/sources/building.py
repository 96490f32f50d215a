"""Wheels of commits, built in the sandbox and kept in the cache."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from reproducers.notes import Note
from reproducers.plan import Project, Recipe
from runners import conda
from runners.cache import key_of, remove
from runners.environments.building import Build, Builder
from runners.environments.installer import Installer
from runners.environments.pythons import Interpreter
from runners.environments.sources import checkout, metadata, naming, toolchain
from runners.environments.sources.checkout import Patch
from runners.environments.sources.mirror import Commit, Mirror


class CommitBuilder:
    def __init__(
        self, project: Project, installer: Installer, note: Callable[[Note], None]
    ) -> None:
        self.recipe = project.recipe or Recipe()
        self._package = project.package
        self._installer = installer
        self._cache = installer.cache
        self._note = note

    def tools(self) -> tuple[Path, ...]:
        """The prefix of the recipe's tools, if it has any. A wheel may link to its libraries."""
        return (conda.prefix(self.recipe.tools, self._cache),) if self.recipe.tools else ()

    def wheel(
        self,
        mirror: Mirror,
        commit: Commit,
        patches: Sequence[Patch],
        interpreter: Interpreter,
        *,
        trusted: bool,
    ) -> Path:
        """Code that is not `trusted` gets no say in what later builds find in a compiler cache."""

        def fill(folder: Path) -> None:
            work = folder / "work"
            work.mkdir()
            try:
                build = self._lay_out(mirror, commit, patches, work / "source", trusted)
                if self.recipe.commands or metadata.compiles(checkout.files(build.source)):
                    build = self._with_compiler_cache(build, mirror, work, trusted)
                Builder(self._installer, interpreter, build).run(folder)
            finally:
                remove(work)

        tools = [file.name for prefix in self.tools() for file in prefix.glob("conda-meta/*.json")]
        code = [mirror.url, commit.sha, [patch.head.sha for patch in patches]]
        key = key_of(
            code, self.recipe.model_dump(), interpreter, toolchain.identity(), sorted(tools)
        )
        return next(self._cache.entry("wheels", key, fill).glob("*.whl"))

    def _lay_out(
        self, mirror: Mirror, commit: Commit, patches: Sequence[Patch], source: Path, trusted: bool
    ) -> Build:
        recipe, tools = self.recipe, self.tools()
        room = self._installer.sandbox.limits.build_disk
        room = checkout.check_out(mirror, commit.sha, source, room)
        for patch in patches:
            checkout.apply(mirror, patch, source)
        borrowed = [mirror.folder]
        if recipe.submodules:
            borrowed += checkout.add_submodules(mirror, source, self._cache, room, trusted=trusted)
        env = metadata.version_variables(naming.described(mirror, self._package, commit))
        env |= toolchain.LINE_NUMBERS
        for prefix in tools:
            env |= toolchain.prefix_variables(prefix)
        return Build(
            source,
            commit.date.date(),
            directory=recipe.directory,
            commands=recipe.commands,
            requirements=recipe.requirements,
            env=env | recipe.env,
            path=[prefix / "bin" for prefix in tools],
            read_only=[*(folder / "objects" for folder in borrowed), *tools],
        )

    def _with_compiler_cache(
        self, build: Build, mirror: Mirror, work: Path, trusted: bool
    ) -> Build:
        try:
            prefix = conda.prefix(["ccache"], self._cache)
        except conda.CondaError:
            self._note(
                Note(
                    "no_compiler_cache",
                    "`ccache` could not be had from conda-forge, so builds started from nothing.",
                )
            )
            return build
        store = self._cache.downloads(f"ccache-{key_of(mirror.url)}") if trusted else work / "store"
        store.mkdir(exist_ok=True)
        shims = toolchain.make_shims(work / "shims", prefix / "bin" / "ccache")
        return replace(
            build,
            env={**toolchain.cache_variables(store, build.source), **build.env},
            path=[shims, *build.path],
            read_only=[*build.read_only, prefix, shims],
            writable=[store],
        )
