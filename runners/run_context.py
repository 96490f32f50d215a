"""One run's hold on this machine, on which its samples are taken."""

import json
import math
import os
import re
import shlex
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType

import psutil

from reproducers.axes import first_point
from reproducers.options import Options
from reproducers.plan import Plan, pin_key
from reproducers.profiles import profile_for
from reproducers.protocol import Progress
from reproducers.reproducer import AxisPoint, Reproducer
from reproducers.sample import Sample
from reproducers.script.endless import has_endless_loop
from reproducers.script.points import kept_in_variant, reproducer_at
from reproducers.script.repeating_lines import repeating_lines
from reproducers.script.repeats import repeats_of
from reproducers.values import UserError
from runners.devices import describe_host
from runners.environments import EnvironmentManager
from runners.environments.environment import Environment
from runners.gpus import GpuMeter, Grant, await_idle, hold_gpus
from runners.locks import try_lock
from runners.sandbox import Job, JobOutcome, Sandbox, open_sandbox
from runners.sandbox.allowance import UNLIMITED, Allowance, ScriptClock
from runners.sandbox.harness_io import (
    HarnessConfig,
    HarnessReport,
    harness_command,
    harness_files,
    own_waits,
)
from runners.sandbox.memory_recorder import MemoryRecorder
from runners.sandbox.samples import read_sample
from runners.sandbox.script_lines import ScriptLines
from runners.sandbox.supervision import TICK
from runners.settings import RunnerSettings
from runners.watcher import Watcher

_NO_SETTING: Mapping[str, str] = MappingProxyType({})
_WATCH_SECONDS = 5.0
_DEFAULT_VARIABLES = {
    # Keeps output in order, and what was printed before a crash.
    "PYTHONUNBUFFERED": "1",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONNOUSERSITE": "1",
    "MPLBACKEND": "Agg",
    "NO_COLOR": "1",
    "USER": "reprobot",
}
_PYPLOT = "matplotlib.pyplot"
_CHOOSES_BACKEND = re.compile(
    r"^[^#\n]*(?:(?:\b(?:matplotlib|mpl)\.|(?<![\w.]))use\(|switch_backend\(|MPLBACKEND"
    r"|rcParams\[.backend.\] *=[^=])",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Inspection:
    sample: Sample
    value: object
    """The snippets' variable, as JSON gives it back, or None. The script can forge it."""
    files: Mapping[str, bytes]


@contextmanager
def open_run_context(
    plan: Plan,
    files: Mapping[str, bytes],
    settings: RunnerSettings,
    watcher: Watcher,
    *,
    sandboxed: bool = True,
) -> Iterator["RunContext"]:
    """`files` has the content of the plan's files, by SHA-256."""
    if plan.options.network and not settings.allow_network:
        raise UserError(
            "`--network` needs the consent of the runner's owner: `REPROBOT_ALLOW_NETWORK=true`."
        )
    if plan.options.network and not plan.approved:
        raise UserError("`--network` needs a maintainer to ask for it.")
    sandbox = open_sandbox(settings, sandboxed=sandboxed)
    with ExitStack() as held:
        grant = held.enter_context(hold_gpus(plan.gpus, settings, watcher))
        yield RunContext(plan, files, settings, watcher, sandbox, grant, held)


class _Repeater:
    """Repeats the latest progress during a sample or a build, so that the watcher can stop it."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._latest = Progress(stage="preparing")
        self._one_at_a_time = threading.RLock()

    def report(self, progress: Progress) -> None:
        with self._one_at_a_time:
            if progress.stage != "waiting":
                self._latest = progress
            self._watcher.report(progress)

    def save(self, checkpoint: str) -> None:
        self._watcher.save(checkpoint)

    def repeat(self) -> None:
        with self._one_at_a_time:
            self._watcher.report(self._latest)


class RunContext:
    def __init__(
        self,
        plan: Plan,
        files: Mapping[str, bytes],
        settings: RunnerSettings,
        watcher: Watcher,
        sandbox: Sandbox,
        grant: Grant,
        held: ExitStack,
    ) -> None:
        self.plan = plan
        self.settings = settings
        self.watcher = _Repeater(watcher)
        self.sandbox = sandbox
        host = describe_host(tuple(card.gpu for card in grant.cards))
        cpus = plan.options.cpus or host.cores
        if cpus > host.cores:
            raise UserError(f"`--cpus {cpus}` asks for more than this runner's {host.cores} cores.")
        self.machine = host.model_copy(update={"cores": cpus, "sandboxed": sandbox.isolated})
        self._grant = grant
        self._held = held
        self._profile = profile_for(plan.project.package)
        self._files = _working_files(plan, files)
        self._owner_variables = owner_variables(settings)
        self._timing = False
        self.sampled_seconds = 0.0
        """How long its processes have run, installs and waits aside."""
        self.divisor = 1.0
        """By which the script's counts of repeats are divided."""
        self._managers: dict[str, EnvironmentManager] = {}
        self.point = first_point(plan.reproducer)
        self.revise(reproducer_at(plan.reproducer, self.point))

    @property
    def environments(self) -> EnvironmentManager:
        """Points that have the same Python and dependencies share their environments."""
        pins = tuple(f"{name}=={version}" for name, version in self.point.dependencies.items())
        key = pin_key("*", self.point)
        if key not in self._managers:
            options = self.plan.options.then(Options(python=self.point.python, requirements=pins))
            chosen = {"python": options.python, "requirements": options.requirements}
            stored = {
                version: pin
                for name, pin in self.plan.pins.items()
                if pin_key(version := name.partition(" ")[0], self.point) == name
            }
            plan = self.plan.model_copy(
                update={"options": self.plan.options.model_copy(update=chosen), "pins": stored}
            )
            manager = EnvironmentManager(
                plan, self.settings, self.sandbox, self.machine.gpus, self.watcher.repeat
            )
            self._managers[key] = self._held.enter_context(manager)
        return self._managers[key]

    @contextmanager
    def at(self, point: AxisPoint) -> Iterator[None]:
        """Meanwhile the script and the environments are those of `point`, and not of the first.

        A repair that is made meanwhile stays with the point's variant.
        """
        earlier = self.point
        self._move_to(point)
        try:
            yield
        finally:
            self._move_to(earlier)

    def _move_to(self, point: AxisPoint) -> None:
        if point != self.point:
            kept = kept_in_variant(self.plan.reproducer, self.point.variant)
            self.point = point
            self.revise(reproducer_at(kept, point))

    def revise(self, reproducer: Reproducer) -> None:
        """From now on, samples run this reproducer's script."""
        self.plan = self.plan.model_copy(update={"reproducer": reproducer})
        self._files |= _script_file(reproducer, self.divisor)

    def divide_repeats(self, divisor: float) -> None:
        """From now on, samples run the script with its written counts divided by this."""
        self.divisor = divisor
        self.revise(self.plan.reproducer)

    @contextmanager
    def timing(self) -> Iterator[None]:
        """While this is held, no other run on the machine takes a sample. It may be nested."""
        if self._timing:
            yield
            return
        while not (lock := try_lock("timing", self.settings)):
            message = "Waiting for another run on this machine to finish its timings"
            self.watcher.report(Progress(stage="waiting", message=message))
            time.sleep(0.1)
        with lock:
            self._timing = True
            try:
                yield
            finally:
                self._timing = False

    def sample(
        self,
        environment: Environment,
        setting: Mapping[str, str] = _NO_SETTING,
        *,
        timeout: float | None = None,
        allowance: Allowance = UNLIMITED,
    ) -> Sample:
        """Run the script once. One that has no end is watched for a set time."""
        if allowance.records_memory:
            return _watched(self.inspect(environment, setting, allowance=allowance).sample)
        reproducer = self.plan.reproducer
        leak = reproducer.claim.about == "memory"
        if not has_endless_loop(reproducer.script or "", in_functions=leak):
            return self.inspect(environment, setting, timeout=timeout, allowance=allowance).sample
        seconds = self.plan.options.timeout or _WATCH_SECONDS
        return _watched(self.inspect(environment, setting, timeout=seconds).sample)

    def inspect(
        self,
        environment: Environment,
        setting: Mapping[str, str] = _NO_SETTING,
        *,
        script: bool = True,
        before: str = "",
        after: str = "",
        variable: str | None = None,
        wrapper: Sequence[str | Path] = (),
        collect: Sequence[str] = (),
        timeout: float | None = None,
        allowance: Allowance = UNLIMITED,
    ) -> Inspection:
        """Run the script once, or with `script=False` only the snippets, and see what they leave.

        `before` and `after` are Python source, run in the script's process and in one namespace,
        from which `variable` is taken. `wrapper` goes ahead of the interpreter's command line, and
        its first word is a program of the host. `collect` names files of the working folder.
        """
        reproducer, profile = self.plan.reproducer, self._profile
        synchronise = profile.synchronise if self._grant.cards or profile.queues_on_cpu else None
        config = HarnessConfig(
            script=reproducer.script_path,
            args=reproducer.args,
            module=profile.module,
            synchronise=synchronise,
            own_waits=own_waits(self._files) if synchronise else {},
            caches=profile.cache_variables,
            linger=TICK * 1.5 if self._grant.cards else 0.0,
            preamble=reproducer.preamble,
            own_line=reproducer.own_line and reproducer.preamble + reproducer.own_line,
            watched=(_PYPLOT,),
            seekers=(profile.module, *profile.aliases),
            before=before,
            after=after,
            variable=variable,
        )
        files = self._files if script else {reproducer.script_path: b""}
        limited = math.isfinite(allowance.repeats)
        clock = ScriptClock(allowance, repeats_of(reproducer.script or "").lines if limited else ())
        job = Job(
            argv=[*wrapper, *harness_command(environment.python)],
            read_only=[*environment.mounts, *map(Path, wrapper[:1])],
            env=self._variables(environment, setting),
            timeout=min(timeout or self.plan.timeout, self.settings.max_timeout),
            network=self.plan.options.network,
            files=files | harness_files(config),
            collect=collect,
            report=True,
            cpus=self.plan.options.cpus,
            devices=[node for node in self._grant.nodes if node.exists()],
            libraries=self._grant.libraries,
            is_up=clock.is_up,
        )
        with self.timing():
            outcome, report, sample = self._take(job, records_memory=allowance.records_memory)
        sample = sample.model_copy(update={"forced": self._forced(report, setting)})
        if clock.ran_out and sample.limit == "time" and not outcome.serving:
            error = f"Cut short after {clock.seconds:.3g} s, far past the fast side."
            cut = {"cut": True, "script_time": max(clock.seconds, 1e-6), "error": error}
            sample = sample.model_copy(update=cut | {"in_repeats": clock.in_repeats})
        value = None
        with suppress(ValueError, RecursionError):
            value = json.loads(report.text("value") or "null")
        return Inspection(sample, value, outcome.files)

    def _take(self, job: Job, *, records_memory: bool) -> tuple[JobOutcome, HarnessReport, Sample]:
        await_idle(self._grant, self.settings, self.watcher)
        gpus, recorder = GpuMeter(self._grant.cards), MemoryRecorder()
        job = replace(job, record=recorder.add if records_memory else None)

        def poll() -> None:
            gpus.look()
            recorder.gpu = gpus.memory
            self.watcher.repeat()

        began, machine_time, own_time = time.monotonic(), _machine_time(), time.thread_time()
        outcome = self.sandbox.run(replace(job, poll=poll))
        self.sampled_seconds += time.monotonic() - began
        ours = outcome.cpu_time + time.thread_time() - own_time
        others = _machine_time() - machine_time - ours
        offline = self.sandbox.isolated and not job.network
        around = {
            "busy": max(others / (time.monotonic() - began), 0.0),
            "peak_gpu_memory": gpus.peak_memory,
            "throttled": gpus.throttled,
        }
        report, reproducer = HarnessReport(outcome.report), self.plan.reproducer
        script = ScriptLines(reproducer.script_path, reproducer.script or "", reproducer.preamble)
        gpu = bool(self._grant.cards)
        sample = read_sample(
            outcome, report, job, script, self.sandbox.limits, offline=offline, gpu=gpu
        )
        if records_memory:
            curve = recorder.curve(sample.statements, script.preamble, repeating_lines(script.text))
            sample = sample.model_copy(update={"memory": curve})
        return outcome, report, sample.model_copy(update=around)

    def _forced(self, report: HarnessReport, setting: Mapping[str, str]) -> tuple[str, ...]:
        reproducer = self.plan.reproducer
        if _PYPLOT not in (report.text("loaded") or "").split():
            return ()
        asked = "MPLBACKEND" in {*reproducer.env, *setting}
        return () if asked or _CHOOSES_BACKEND.search(reproducer.script or "") else ("MPLBACKEND",)

    def _variables(self, environment: Environment, setting: Mapping[str, str]) -> dict[str, str]:
        chosen = _DEFAULT_VARIABLES | {"PATH": f"{environment.python.parent}:/usr/bin:/bin"}
        # In the sample's own home: every sample of every version starts equally cold.
        chosen |= {name: f"~/.kernels/{name}" for name in self._profile.cache_variables}
        if cpus := self.plan.options.cpus:
            chosen |= dict.fromkeys(("OMP_NUM_THREADS", "PYTHON_CPU_COUNT"), str(cpus))
        chosen |= environment.env | self._owner_variables
        asked = self.plan.reproducer.env | dict(setting)
        for name in ("PATH", "LD_LIBRARY_PATH"):
            if name in asked and name in chosen:
                asked[name] += f":{chosen[name]}"
        # A report's own choice of card is for the reporter's machine.
        return chosen | asked | self._grant.env


def _watched(sample: Sample) -> Sample:
    """A sample that was stopped is as good as one that ended, though it has no times."""
    limits = ("time", "memory", "output") if sample.memory else ("time", "memory")
    if sample.limit not in limits or sample.idle:
        return sample
    unfinished = dict.fromkeys(("error", "error_line", "script_time", "cpu_time"))
    limit = sample.limit if sample.memory and sample.limit != "time" else None
    ended = {"status": "ok", "watched": True, "cut": False, "limit": limit, "statements": ()}
    return sample.model_copy(update=unfinished | ended)


def owner_variables(settings: RunnerSettings) -> dict[str, str]:
    """The variables of `REPROBOT_SAMPLE_ENV`."""
    try:
        words = shlex.split(settings.sample_env)
    except ValueError as error:
        raise UserError(f"`REPROBOT_SAMPLE_ENV` must be shell words: {error}.") from error
    return {
        name: value if given else os.environ[name]
        for name, given, value in (word.partition("=") for word in words)
        if given or name in os.environ
    }


def _working_files(plan: Plan, contents: Mapping[str, bytes]) -> dict[str, bytes]:
    reproducer = plan.reproducer
    for file in reproducer.files:
        if file.sha256 not in contents:
            raise UserError(f"The content of `{file.path}` is missing. Run the report afresh.")
    files = {file.path: contents[file.sha256] for file in reproducer.files}
    return files | _script_file(reproducer)


def _script_file(reproducer: Reproducer, divisor: float = 1.0) -> dict[str, bytes]:
    script = reproducer.script or ""
    script = repeats_of(script).script(divisor) if divisor > 1 else script
    return {reproducer.script_path: script.encode(errors="replace")}


def _machine_time() -> float:
    """Seconds for which the machine's cores have worked, or been taken away by a hypervisor."""
    times = psutil.cpu_times()._asdict()
    kinds = ("user", "nice", "system", "irq", "softirq", "steal")
    return float(sum(times.get(kind, 0.0) for kind in kinds))
