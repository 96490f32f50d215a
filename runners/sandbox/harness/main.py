"""Runs the script as `__main__`, and reports on a pipe, a line for each `name value`."""

import atexit
import faulthandler
import os
import sys
from time import perf_counter, sleep

from .importlib_bootstrap import ImportTimer
from .statements import StatementClock, compile_marked
from .usage import resident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, Sequence

_PIPE = int(os.environ.pop("REPROBOT_REPORT_FD"))
_PID = os.getpid()
_HERE = os.path.dirname(os.path.abspath(__file__))
_FOLDER = os.getcwd() + os.sep


def report(name: str, value: object) -> None:
    global _PIPE
    if os.getpid() == _PID:
        try:
            os.write(_PIPE, f"{name} {value}\n".encode("utf-8", "replace"))
        except OSError:  # The script closed every descriptor, and may use the number again.
            _PIPE = -1


def run() -> None:
    with open(os.path.join(_HERE, "config")) as file:
        config = eval(file.read())
    os.set_inheritable(_PIPE, False)
    faulthandler.enable(_PIPE)  # So that a crash in native code still names the script's line.
    atexit.register(_at_exit, config)
    script = _FOLDER + config["script"]
    report("script", script)
    _become(script, config)
    try:
        _measure(script, config)
    except SystemExit:
        raise
    except BaseException as error:
        from .failure import describe

        describe(error, script, report)
        _stop_children()
        if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
            _at_exit(config)
            os._exit(1)  # Python would wait for those threads, and the error would be a timeout.
        sys.exit(1)


def _become(script: str, config: "Dict[str, Any]") -> None:
    """Arrange what `python SCRIPT ARGS` would, except that the script shadows no package."""
    vars(sys.modules["__main__"]).update(__file__=script, __cached__=None)
    sys.argv[:] = [config["script"], *config["args"]]
    if hasattr(sys, "orig_argv"):  # Reloaders start the script again from this.
        sys.orig_argv[1:] = sys.argv
    folder, name = os.path.split(script)
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.path.dirname(_HERE))]
    shadows = any(
        finder.find_spec(module, None)
        for module in {os.path.splitext(name)[0], config["module"].partition(".")[0]}
        if module.isidentifier()
        and any(os.path.exists(os.path.join(folder, module + end)) for end in ("", ".py"))
        for finder in sys.meta_path
        if hasattr(finder, "find_spec")
    )
    sys.path.insert(len(sys.path) if shadows else 0, folder)


def _measure(script: str, config: "Dict[str, Any]") -> None:
    engine = None
    if config["synchronise"]:
        from .clocks import Engine

        engine = Engine(config["module"], config["synchronise"], _FOLDER, config["own_waits"])
        if os.environ.get("REPROBOT_HOLD_CLOCKS") != "0":
            engine.hold_clocks()
    if config["seekers"]:
        from .optional_imports import LastFinder

        sys.meta_path.append(LastFinder(config["seekers"], report))
    snippets: "Dict[str, Any]" = {}
    exec(config["before"], snippets)
    imports = ImportTimer(_FOLDER, lambda timer: _report_imports(timer, config["watched"]))
    imports.before_importing = engine.before_importing if engine else None
    imports.on_importing = lambda importing: report("importing", int(importing))
    clock = StatementClock(imports, report)
    clock.own_line = config["own_line"]
    if engine:
        clock.end_setup = engine.wait
    with open(script, "rb") as file:
        code, starts = compile_marked(
            file.read(), script, clock, config["preamble"], config["most_statements"]
        )
    report("starts", " ".join(map(str, starts)))
    imports.seconds, imports.cpu, imports.memory = 0.0, 0.0, resident()
    _report_imports(imports, config["watched"])
    began = clock.began = perf_counter()
    try:
        try:
            coroutine = eval(code, vars(sys.modules["__main__"]))
            if coroutine:
                __import__("asyncio").run(coroutine)
        except BaseException as ending:
            if not isinstance(ending, SystemExit) or ending.code:
                report("cut", 1)
                raise
        finally:
            clock.mark(0)
            clock.pauses.stop()
        if os.getpid() != _PID:
            return
        _join_threads()
        if engine:
            engine.wait()
    finally:
        script_time = perf_counter() - began - imports.seconds
        report("script_time", script_time)
        if clock.setup_seconds:
            report("variant_time", script_time - clock.setup_seconds)
        report("final_import_time", imports.seconds)
        report("clock_wait", engine.clock_wait if engine else 0.0)
    threads = sys.modules["threading"].active_count() if "threading" in sys.modules else 1
    children = _has_children()
    report("background", int(threads > 1 or children))
    if children:
        from .leftovers import abandoned

        report("abandoned", abandoned(max(0.1, script_time)))
    exec(config["after"], snippets)
    if config["variable"]:
        import json

        report("value", json.dumps(snippets.get(config["variable"]), default=str))


def _report_imports(imports: ImportTimer, watched: "Sequence[str]") -> None:
    report("import_time", imports.seconds)
    report("import_cpu", imports.cpu)
    report("memory_after_imports", imports.memory)
    report("loaded", " ".join(name for name in watched if name in sys.modules))


def _join_threads() -> None:
    """Python waits for these before it exits, so their work is the script's."""
    if "threading" in sys.modules:
        # The first step of Python's own exit, which may be taken only once.
        threading = vars(sys.modules["threading"])
        shut_down, threading["_shutdown"] = threading["_shutdown"], lambda: None
        shut_down()
    # Up to Python 3.8, these are joined at a later step.
    for name in ("concurrent.futures.process", "concurrent.futures.thread"):
        if name in sys.modules:
            sys.modules[name]._python_exit()


def _has_children() -> bool:
    if not hasattr(os, "waitid"):
        return "multiprocessing" in sys.modules
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _stop_children() -> None:
    if "multiprocessing" in sys.modules and os.getpid() == _PID:
        for child in sys.modules["multiprocessing"].active_children():
            child.terminate()


def _at_exit(config: "Dict[str, Any]") -> None:
    if os.getpid() != _PID:
        return
    sleep(config["linger"])
    caches = (os.environ.get(name, "") for name in config["caches"])
    report("compiled", int(any(_holds_kernels(folder) for folder in caches)))
    try:
        # On Linux `ru_maxrss` would include the memory of the runner, from before `exec`.
        with open("/proc/self/status", "rb") as file:
            own = next(int(line.split()[1]) for line in file if line.startswith(b"VmHWM")) * 1024
    except (OSError, StopIteration):
        own = 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    own = own or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    report("peak_memory", max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit))


def _holds_kernels(folder: str) -> bool:
    # CUDA writes its index whether or not it compiles anything.
    return any(name != "index" for _, _, names in os.walk(folder) for name in names)
