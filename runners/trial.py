"""The first samples as a trial run: what they show mends the script and overrules guesses."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from reproducers.plan import Plan
from reproducers.profiles import profile_for
from reproducers.reproducer import Reproducer, Setting, is_gpu_flavour
from reproducers.result import Result
from reproducers.sample import Sample
from reproducers.script import trial_repairs
from reproducers.script.missing_names import (
    Offer,
    chosen_imports,
    meanings,
    star_imports,
    uses_of,
)
from reproducers.script.repairs import is_third_party
from reproducers.script.syntax import source_of
from reproducers.script.trial_repairs import Script, noted
from reproducers.values import UserError
from runners.devices import describe_machine
from runners.environments import EnvironmentManager
from runners.environments.ending import Ending
from runners.environments.environment import Environment
from runners.run_context import RunContext
from runners.sandbox.allowance import UNLIMITED, Allowance
from runners.settings import RunnerSettings

_MOST_MODULES = 5
_MOST_REPAIRS = 8
_OF_AN_OLD_INTERFACE = ("AttributeError", "ImportError", "ModuleNotFoundError", "TypeError")
_LOOKUP_TIMEOUT = 120.0


class Restart(Exception):
    """The script or its environments were mended, so sampling starts again."""


class _WantsGpu(Exception):
    """The script was tried without a GPU, and asked for one."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan.model_copy(update={"device": "gpu"})


def on_fitting_device(
    plan: Plan, settings: RunnerSettings, attempt: Callable[[Plan], Result]
) -> Result:
    """A script that was only guessed to need a GPU is tried without, where there is none."""
    guessed = _device_is_guessed(plan) and not is_gpu_flavour(plan.reproducer.flavour)
    if plan.device == "gpu" and guessed and not describe_machine(settings).gpus:
        with suppress(_WantsGpu, UserError):
            result = attempt(plan.model_copy(update={"device": "cpu"}))
            if result.verdict != "failed":
                return result
    try:
        return attempt(plan)
    except _WantsGpu as wanted:
        return attempt(wanted.plan)


def _device_is_guessed(plan: Plan) -> bool:
    return not (plan.options.device or plan.options.gpus)


class Trial:
    """Takes a comparison's samples, and raises `Restart` when one of them led to a repair."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._modules: set[tuple[EnvironmentManager, str]] = set()
        self._repairs = 0
        self._sought: set[tuple[str | None, str]] = set()
        self._offers: dict[str, list[list[Offer]]] = {}
        """For each name that was looked up, the imports that each version offers."""

    def sample(
        self,
        environment: Environment,
        setting: Setting,
        among: Sequence[Environment],
        *,
        first: bool,
        allowance: Allowance = UNLIMITED,
    ) -> Sample:
        """`among` are all the compared environments, and `first` is true in the first round."""
        plan = self._context.plan
        sample = self._context.sample(environment, setting, allowance=allowance)
        # A check on the time can pass at first and fail later.
        if not first and (sample.cut or sample.status == "ok"):
            return sample
        script = Script(plan.reproducer)
        if sample.cut:
            if mended := trial_repairs.repaired(script, sample):
                self._context.revise(mended)
                raise Restart
            return sample
        if first:
            self._supply(sample.missing_module)
            blamed = _blamed_modules(script, sample)
            if blamed and self._context.environments.is_in_question(environment):
                for module in blamed:
                    self._supply(module, f"installed `{module}`, which the failure names.")
            sought = sample.sought_modules if plan.reproducer.installed else ()
            if sought and self._context.environments.add_optional(sought):
                raise Restart
        if self._repairs < _MOST_REPAIRS * max(len(plan.reproducer.variants), 1) and (
            mended := trial_repairs.repaired(script, sample)
            or self._with_names(script, sample, among)
            or self._with_submodule(script, sample, environment)
            or self._without_gpu_chores(script, sample)
        ):
            self._repairs += 1
            self._context.revise(mended)
            raise Restart
        if first:
            self._choose_dependencies(environment, setting, sample)
        self._context.revise(self._on_device(_noting_awaits(script, sample), sample))
        return self._as_fragment(sample)

    def _supply(self, module: str | None, note: str = "") -> None:
        manager = self._context.environments
        asked = [name for each, name in self._modules if each is manager]
        if module and module not in asked and len(asked) < _MOST_MODULES:
            self._modules.add((manager, module))
            if manager.add_module(module):
                if note:
                    self._context.revise(noted(self._context.plan.reproducer, note))
                raise Restart

    def _choose_dependencies(
        self, environment: Environment, setting: Setting, sample: Sample
    ) -> None:
        """Try those of the report's date, and give them up if the script fails as before."""
        manager = self._context.environments
        names = tuple(re.findall(r"'([\w.]+)'", sample.error or ""))
        ending = Ending(self._context.point, setting, sample.error_line, sample.exception, names)
        outdated = sample.exception in _OF_AN_OLD_INTERFACE
        if manager.go_back(environment, ending):
            raise Restart
        if outdated and manager.catch_up(environment, ending):
            raise Restart

    def _with_names(
        self, script: Script, sample: Sample, among: Sequence[Environment]
    ) -> Reproducer | None:
        failed = trial_repairs.undefined_name(sample)
        # The script's own variable, left unset on this path, is not an export of the same name.
        if failed is None or failed in script.own.defined:
            return None
        if failed not in re.findall(r"\w+", script.own.text):  # A package's own mistake.
            return None
        if (self._context.point.variant, failed) in self._sought:
            return None
        package = profile_for(self._context.plan.project.package).module
        if mended := trial_repairs.with_aliases(script, failed, package):
            return mended
        uses = uses_of(script.own, failed, source_of("\n".join(script.added)).defined)
        asked = (
            {name: use.model_dump() for name, use in uses.items()},
            list(dict.fromkeys([package, *filter(is_third_party, script.own.imports)])),
            star_imports(script.own),
        )
        code = f"from _reprobot.exports import find; found = find(*{asked!a})"
        answers = []
        for environment in among:
            with suppress(ValidationError):
                answer = self._ask(environment, code)
                answers.append(TypeAdapter(dict[str, list[Offer]]).validate_python(answer))
        self._offers |= {name: [answer.get(name, []) for answer in answers] for name in uses}
        self._sought |= {(self._context.point.variant, name) for name in uses}
        chosen = {name: chosen_imports(self._offers[name]) for name in uses}
        if not chosen[failed]:
            return None
        everywhere = {name for name in uses if all(self._offers[name])}
        return trial_repairs.with_imports(script, chosen, everywhere)

    def _with_submodule(
        self, script: Script, sample: Sample, environment: Environment
    ) -> Reproducer | None:
        module = trial_repairs.unloaded_module(sample)
        if module is None or not self._ask(environment, f"found = bool(__import__({module!r}))"):
            return None
        return trial_repairs.with_submodule(script, module)

    def _without_gpu_chores(self, script: Script, sample: Sample) -> Reproducer | None:
        if not sample.wanted_gpu or describe_machine(self._context.settings).gpus:
            return None
        return trial_repairs.without_gpu_chores(script, sample)

    def _ask(self, environment: Environment, code: str) -> object:
        return self._context.inspect(
            environment, script=False, after=code, variable="found", timeout=_LOOKUP_TIMEOUT
        ).value

    def _as_fragment(self, sample: Sample) -> Sample:
        name = trial_repairs.undefined_name(sample) if sample.exception == "NameError" else None
        offers = self._offers.get(name or "")
        if offers is None or chosen_imports(offers):
            return sample
        rivals = " or ".join(f"`{text}`" for text in max(map(meanings, [[], *offers]), key=len)[:3])
        why = f"it could mean {rivals}" if rivals else "no import was found that supplies it"
        error = (
            f"The code is a fragment: `{name}` is never defined, and {why}. "
            "Give a script that runs by itself."
        )
        return sample.model_copy(update={"error": error})

    def _on_device(self, reproducer: Reproducer, sample: Sample) -> Reproducer:
        plan = self._context.plan
        if plan.device == "gpu" or not _device_is_guessed(plan):
            return reproducer
        if sample.wanted_gpu and reproducer.gpu == "needs":
            raise _WantsGpu(plan)
        if sample.wanted_gpu and reproducer.gpu == "none":
            note = "the script needs a GPU, though its text did not show that; see `--device`."
            reproducer = noted(reproducer, note)
            if plan.approved and describe_machine(self._context.settings).gpus:
                reproducer = reproducer.model_copy(update={"gpu": "needs"})
                raise _WantsGpu(plan.model_copy(update={"reproducer": reproducer}))
        elif sample.status == "ok" and reproducer.gpu == "needs":
            note = "the script seemed to need a GPU, and ran without one, as this machine has none."
            reproducer = noted(reproducer, note).model_copy(update={"gpu": "can"})
        return reproducer


def _blamed_modules(script: Script, sample: Sample) -> list[str]:
    """Those that the package sought in vain, and that the error or a string on its line names."""
    if not sample.exception:
        return []
    given = [text for node, text in script.own.strings if node.lineno == sample.error_line]
    said = set(re.findall(r"\w+", " ".join([sample.error or "", *given]).lower()))
    return [name for name in sample.sought_modules if name.lower() in said and is_third_party(name)]


def _noting_awaits(script: Script, sample: Sample) -> Reproducer:
    reproducer = script.reproducer
    if sample.exception != "SyntaxError" and trial_repairs.top_level_awaits(script.own):
        note = "ran the script in an event loop, as a notebook would, for its top-level `await`."
        reproducer = noted(reproducer, note)
    return reproducer
