"""A reproducer and what was asked of it, made into a plan."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Literal

from reproducers.options import Device, Options
from reproducers.plan import Plan, Project
from reproducers.profiles import profile_for
from reproducers.reading import Fetched, on_cpu, with_files
from reproducers.reproducer import Reproducer
from reproducers.typed_axes import with_typed_axes
from reproducers.values import UserError
from reproducers.versions import parse_version

_NO_OPTIONS = Options()


def links_to_fetch(reproducer: Reproducer, options: Options) -> tuple[str, ...]:
    """The links whose files a run needs."""
    chosen = (options.script,) if options.script and "://" in options.script else ()
    return tuple(dict.fromkeys(chosen + reproducer.links))


def make_plan(
    reproducer: Reproducer,
    project: Project,
    *,
    kind: Literal["compare", "bisect"] = "compare",
    versions: Sequence[str] = (),
    options: Options = _NO_OPTIONS,
    fetched: Mapping[str, Fetched] | None = None,
    gpu_at_hand: bool = False,
) -> Plan:
    """The plan, or UserError when there is nothing to run.

    `fetched` is None for a plan that is only shown, whose links have not been followed. A script
    that can use a GPU, and does not need one, gets one when `gpu_at_hand`.
    """
    project = _with_profile(project)
    reproducer = reproducer.model_copy(update={"links": links_to_fetch(reproducer, options)})
    if fetched:
        reproducer = with_files(reproducer, fetched, project.package, options.script)
    elif options.script and not reproducer.links:
        raise UserError(
            f"`--script {options.script}` names no script, because the report links to no files. "
            "Give a link instead, or paste the script in a code block."
        )
    _check_runnable(reproducer, links_pending=fetched is None)
    if options.alone and (kind == "bisect" or len(versions) > 1):
        raise UserError("`--alone` is about one version. Give only one, or leave the option out.")
    if project.repository is None and (
        built := [version for version in versions if parse_version(version).is_source]
    ):
        raise UserError(
            f"`{built[0]}` has to be built from source, and no repository is known for "
            f"`{project.package}`. Give one with `--repo URL`."
        )
    device = _device(reproducer, options, gpu_at_hand)
    if options.device == "cpu" and reproducer.gpu != "none" and reproducer.script:
        reproducer = on_cpu(reproducer)
    reproducer = with_typed_axes(
        _with_options(reproducer, options),
        options,
        project,
        versions=len(versions),
        bisecting=kind == "bisect",
    )
    return Plan(
        kind=kind,
        project=project,
        reproducer=reproducer,
        versions=tuple(versions),
        options=options,
        device=device,
    )


def _with_profile(project: Project) -> Project:
    profile = profile_for(project.package)
    return project.model_copy(
        update={
            "repository": project.repository or profile.repository,
            "nightly_links": project.nightly_links or tuple(profile.nightly_links),
            "recipe": project.recipe or profile.recipe,
        }
    )


def _check_runnable(reproducer: Reproducer, *, links_pending: bool) -> None:
    if reproducer.script is None and links_pending and reproducer.links:
        return
    if reproducer.problem:
        raise UserError(reproducer.problem)
    if reproducer.script is None:
        raise UserError(
            "The report has no script to run. Add one in a fenced code block, or link to one."
        )


def _device(reproducer: Reproducer, options: Options, gpu_at_hand: bool) -> Device:
    if options.device == "cpu" and options.gpus:
        raise UserError("`--device cpu` and `--gpus` contradict each other. Leave one out.")
    if options.device:
        return options.device
    wanted = options.gpus or reproducer.gpu == "needs" or (reproducer.gpu == "can" and gpu_at_hand)
    return "gpu" if wanted else "cpu"


def _with_options(reproducer: Reproducer, options: Options) -> Reproducer:
    """What was typed outranks what was read."""
    env, tries = options.over(reproducer.env, reproducer.tries)
    typed = {*options.env, *chain(*options.tries), *options.parameters, *(options.args or ())}
    unrun = (each for each in reproducer.unrun if typed.isdisjoint(re.split(r"[\s=(,]", each)))
    return reproducer.model_copy(
        update={
            "unrun": tuple(unrun),
            "env": env,
            "tries": tries,
            "args": reproducer.args if options.args is None else options.args,
            "flavour": options.flavour or reproducer.flavour,
        }
    )
