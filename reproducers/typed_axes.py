"""What `--set`, `--python` and `--vary` do to a reproducer."""

from collections.abc import Mapping, Sequence

from packaging.utils import canonicalize_name

from reproducers.axes import axes_of, check_rows
from reproducers.options import Options
from reproducers.plan import Project
from reproducers.profiles import profile_for
from reproducers.profiles.distributions import WELL_KNOWN
from reproducers.reproducer import Reproducer
from reproducers.result import PEAK_MEMORY, TIMED_PART
from reproducers.script.parameters import fitting_values, with_values
from reproducers.script.variants import RUNS_APART, with_variants
from reproducers.size_axis import largest_first
from reproducers.values import UserError


def with_typed_axes(
    reproducer: Reproducer, options: Options, project: Project, *, versions: int, bisecting: bool
) -> Reproducer:
    """`versions` is how many were typed. Raises UserError for rows that cannot be run."""
    if versions > 1 and (reproducer.pythons or reproducer.dependencies):
        # Typed versions ask about the package, whatever else the report compares.
        reproducer = reproducer.model_copy(update={"pythons": (), "dependencies": {}})
    held = options.pinned_packages()
    read = {name: values for name, values in reproducer.dependencies.items() if name not in held}
    _check_dependencies(options, read, project)
    pythons = options.pythons or (() if options.python else reproducer.pythons)
    update = {"pythons": pythons, "dependencies": read | options.dependencies}
    reproducer = _with_parameters(reproducer.model_copy(update=update), options)
    reproducer = _with_variants(reproducer, options)
    axes = axes_of(reproducer)
    if not axes:
        return reproducer
    if options.alone:
        raise UserError("`--alone` is about one row. Leave it out to compare several.")
    if bisecting and any(axis.name[0] in ("python", "dependency") for axis in axes):
        raise UserError(
            "A bisection follows the package in one environment. Choose that with `--python X.Y` "
            "or `--with NAME==VERSION`. To bisect a dependency, make it the package under test."
        )
    check_rows(reproducer, versions or 1)
    claim = reproducer.claim.model_copy(update={"alone": False})
    reproducer = reproducer.model_copy(update={"claim": claim})
    return largest_first(reproducer, options, bisecting=bisecting)


def _check_dependencies(
    options: Options, read: Mapping[str, Sequence[str]], project: Project
) -> None:
    for name in options.dependencies.keys() & set(profile_for(project.package).distributions):
        versions = " ".join(options.dependencies[name])
        raise UserError(
            f"`--vary` is for a dependency, and `{name}` is the package under test. Give its "
            f"versions without the option: `{versions}`."
        )
    if project.allowed_packages is None:
        return
    allowed = {
        *WELL_KNOWN,
        *map(canonicalize_name, project.allowed_packages),
        *options.dependencies,
    }
    for name in read.keys() - allowed:
        raise UserError(
            f"The report compares versions of `{name}`, which is neither well known nor allowed by "
            f"the repository. A maintainer can ask for it: `--vary {name}=={','.join(read[name])}`."
        )


def _with_parameters(reproducer: Reproducer, options: Options) -> Reproducer:
    """A single value goes into the script, so that any runner can run it."""
    if reproducer.script is None or not options.parameters:
        return reproducer
    typed = {
        name: tuple(dict.fromkeys(fitting_values(reproducer, name, values)))
        for name, values in options.parameters.items()
    }
    single = {name: values[0] for name, values in typed.items() if len(values) == 1}
    update = {"parameters": reproducer.parameters | typed}
    return with_values(reproducer, single).model_copy(update=update)


def _with_variants(reproducer: Reproducer, options: Options) -> Reproducer:
    """Cut from the script as it now stands, unless an option asks about the whole of it."""
    one_statement = reproducer.calibrated and options.metric not in (None, TIMED_PART, PEAK_MEMORY)
    if not (reproducer.variants and (options.compare or options.alone or one_statement)):
        return with_variants(reproducer)
    notes = tuple(note for note in reproducer.notes if not note.endswith(RUNS_APART[1:]))
    return reproducer.model_copy(update={"variants": (), "notes": notes})
