"""Turns the outcome of a harnessed job into a sample, with one sentence for what went wrong."""

import errno
import re
import signal
from collections.abc import Sequence

from reproducers.sample import Limit, Sample, Statement
from reproducers.script.entry_points import missed_its_work, never_called, working
from reproducers.script.syntax import ParsedSource, source_of
from runners.sandbox.harness_io import HarnessReport
from runners.sandbox.job import Job, JobOutcome
from runners.sandbox.limits import ResourceLimits
from runners.sandbox.script_lines import Mark, ScriptLines, read_statements

_LONGEST_MESSAGE = 300
_WANTED_NETWORK = re.compile(
    r"Network is unreachable|failure in name resolution|Name or service not known"
    r"|Could not resolve host|unable to resolve host|Failed to resolve|getaddrinfo failed"
    r"|couldn't connect to 'https?://",
    re.IGNORECASE,
)
_WANTED_GPU = re.compile(
    r"GPU (?:support )?is (?:not enabled|disabled)|USE_CUDA=1|not compiled with CUDA"
    r"|no (?:NVIDIA driver|CUDA GPUs|CUDA.capable device)|CUDA_ERROR_NO_DEVICE"
    r"|CUDA driver version is insufficient|libcuda\.so[.\d]*: cannot open",
    re.IGNORECASE,
)
_WANTED_ARGUMENTS = re.compile(
    r"\bargv\[\d\].*\n(?:[ ~^]+\n)?IndexError: list index|: the following arguments are required"
)
# What the C++ runtime prints for an exception that nothing caught, before it aborts.
_UNCAUGHT = re.compile(r"^  what\(\): +(.+)", re.MULTILINE)
_REFUSED_A_PROCESS = re.compile(r"can't start new thread|fork(?s:.*)\nBlockingIOError")
_STARTS = re.compile(r"\b(?:start|Popen|Pool|\w+_async)\(")
_WAITS = re.compile(r"\b(?:join|wait|get|map|communicate)\(")
_SIGNAL_CAUSES = {
    signal.SIGSEGV: "a segmentation fault",
    signal.SIGABRT: "native code aborted",
    signal.SIGILL: "an instruction that this processor lacks",
    signal.SIGBUS: "a bus error",
    signal.SIGFPE: "an arithmetic fault",
    signal.SIGKILL: "perhaps the machine ran out of memory",
}
# A line of a stack trace or its heading, as native libraries put in their messages.
_TRACE_LINE = re.compile(r'\s|$|Traceback \(most recent|Stack trace|File "|\[bt\]')
# The time and source line with which MXNet starts a message.
_LOG_PREFIX = re.compile(r"^(?:\w*Error: )?(?:\[[\d:]+\] )?(?:\S+\.(?:cc|cu|h|cpp):\d+: )?")


def read_sample(
    outcome: JobOutcome,
    report: HarnessReport,
    job: Job,
    script: ScriptLines,
    limits: ResourceLimits,
    *,
    offline: bool,
    gpu: bool,
) -> Sample:
    limit = outcome.limit or _limit_behind_error(outcome, report)
    crashed_at_exit = limit is None and _crashed_at_exit(outcome, report)
    failed = (outcome.returncode != 0 and not crashed_at_exit) or limit is not None
    import_time = report.number("final_import_time")
    if import_time is None:
        import_time = report.number("import_time") or 0.0
    script_time = report.number("script_time")
    if limit == "time" or (script_time is None and not failed):  # The latter: `os._exit(0)`.
        script_time = max(outcome.wall_time - import_time, 0.0)
    error, wanted_gpu = None, False
    if failed:
        error = _error(outcome, report, job, limits, limit)
        # The reason goes first, since a row cuts a long error short.
        if wanted_gpu := bool(not gpu and _WANTED_GPU.search(error)):
            error = f"The part that needs a GPU failed, since this run has none. {error}"
        elif offline and _WANTED_NETWORK.search(outcome.output[-20_000:]):
            error = (
                "The script tried to download something, and the sandbox has no network: attach "
                f"the data, or add `--network` on a runner whose owner allows it. {error}"
            )
        elif _WANTED_ARGUMENTS.search(outcome.output[-2000:]):
            error = f"The script needs command-line arguments; give them with `--args`. {error}"
    missing = report.all("missing")[-1:] if failed else []
    lines = script.own(report.lines()) if failed else []
    cpu_time = outcome.cpu_time - (report.number("import_cpu") or 0.0)
    end = Mark(0, outcome.wall_time - import_time, cpu_time, 0)
    statements = read_statements(report, script, end, failed=failed)
    source = source_of("\n".join(script.lines[script.preamble :]))
    unreached = never_called(source) if not failed and missed_its_work(source, statements) else None
    idle = _idle(outcome, report) or (None if failed else _unawaited(report, source, statements))
    return Sample(
        status="timeout" if limit == "time" else "failed" if failed else "ok",
        output=script.renumbered(outcome.output),
        error=error,
        error_line=lines[-1] if lines else None,
        exception=_plain(report.text("exception") or "", 80) or None,
        wanted_gpu=wanted_gpu,
        crashed_at_exit=crashed_at_exit,
        limit=limit,
        missing_module=next(
            (name for name in missing if re.fullmatch(r"[\w.]{1,200}", name)), None
        ),
        sought_modules=tuple(name for name in report.all("sought")[:200] if name.isidentifier()),
        wall_time=outcome.wall_time,
        script_time=script_time,
        variant_time=report.number("variant_time"),
        import_time=import_time if report.text("script") else None,
        cpu_time=outcome.cpu_time,
        peak_memory=max(int(report.number("peak_memory") or 0), outcome.peak_memory) or None,
        memory_after_imports=int(report.number("memory_after_imports") or 0) or None,
        statements=statements,
        idle=idle or (None if working(statements) else unreached),
        unreached=unreached,
        clock_wait=report.number("clock_wait") or 0.0,
        compiled_kernels=bool(report.number("compiled")),
    )


def _crashed_at_exit(outcome: JobOutcome, report: HarnessReport) -> bool:
    """Whether native code failed in Python's shutdown, after the harness had its last figure."""
    ended = report.text("peak_memory") and not (report.text("cut") or report.text("exception"))
    return bool(ended) and outcome.returncode - 128 in (signal.SIGSEGV, signal.SIGABRT)


def _limit_behind_error(outcome: JobOutcome, report: HarnessReport) -> Limit | None:
    """A limit that refused a request outright, and so left no trace for the meter."""
    if outcome.returncode == 0:
        return None
    numbers = report.all("errno")
    if outcome.returncode == 128 + signal.SIGXFSZ:
        return "disk"
    if str(errno.ENOSPC) in numbers or str(errno.EFBIG) in numbers:
        return "disk"
    return "processes" if _REFUSED_A_PROCESS.search(outcome.output[-2000:]) else None


def _error(
    outcome: JobOutcome,
    report: HarnessReport,
    job: Job,
    limits: ResourceLimits,
    limit: Limit | None,
) -> str:
    if outcome.serving:
        return f"Stopped after {outcome.wall_time:.0f} s of waiting for connections."
    if limit:
        return f"Stopped at {limits.describe(limit, job.timeout)}."
    if exception := report.text("exception"):
        return _sentence(f"`{_plain(exception, 80)}`", _gist(report.all("message")))
    number = outcome.returncode - 128
    # Only a process that ended by its own choice gets as far as reporting its memory.
    if number in set(signal.Signals) and report.text("peak_memory") is None:
        known = signal.Signals(number)
        uncaught = _UNCAUGHT.findall(outcome.output[-20_000:]) if known == signal.SIGABRT else []
        cause = _gist(uncaught[-1:]) or _SIGNAL_CAUSES.get(known, "")
        return _sentence(f"Killed by `{known.name}`", cause)
    last_words = outcome.output[-2000:].strip().rpartition("\n")[2]
    return _sentence(f"Exited with status {outcome.returncode}", last_words)


def _gist(message: list[str]) -> str:
    line = next((line for line in message if not _TRACE_LINE.match(line)), "".join(message[:1]))
    return _LOG_PREFIX.sub("", line)


def _sentence(subject: str, detail: str) -> str:
    detail = _plain(detail, _LONGEST_MESSAGE)
    sentence = f"{subject}: {detail}" if detail else subject
    return sentence if sentence.endswith((".", "?", "!", "…")) else f"{sentence}."


def _plain(text: str, longest: int) -> str:
    text = " ".join(text.replace("`", "'").split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _idle(outcome: JobOutcome, report: HarnessReport) -> str | None:
    if outcome.serving:
        return (
            "The script starts a server that never exits, and nothing calls it. "
            "Have the script send requests, time them, and stop the server."
        )
    if count := int(report.number("abandoned") or 0):
        children = "a child process was" if count == 1 else f"{count} child processes were"
        return (
            f"The script ended while {children} still at work. "
            "Have it wait, with `join()` or `wait()`, before it stops its clock."
        )
    return None


def _unawaited(
    report: HarnessReport, source: ParsedSource, statements: Sequence[Statement]
) -> str | None:
    """A script that ended at once may just be quick, so its text must show no wait either."""
    if not (statements and report.number("background")) or _WAITS.search(source.masked):
        return None
    lines = source.masked.split("\n")
    busy = ["\n".join(lines[each.line - 1 : each.end_line]) for each in working(statements)]
    if not all(map(_STARTS.search, [source.masked, *busy])):
        return None
    return (
        "The script ended while threads or children that it started were still alive, and did "
        "no work of its own. Have it wait for them, with `join()` or `wait()`."
    )
