"""Runs the script as `__main__`, and reports on a pipe, a line for each `name value`."""

import atexit
import faulthandler
import os
import sys
from time import perf_counter, sleep

from .importlib_bootstrap import ImportTimer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict

_PIPE = int(os.environ.pop("REPROBOT_REPORT_FD"))
_PID = os.getpid()
_HERE = os.path.dirname(os.path.abspath(__file__))
_FOLDER = os.getcwd() + os.sep


def report(name: str, value: object) -> None:
    if os.getpid() == _PID:
        try:
            os.write(_PIPE, f"{name} {value}\n".encode("utf-8", "replace"))
        except OSError:  # The script closed every descriptor.
            return


def run() -> None:
    with open(os.path.join(_HERE, "orders")) as file:
        orders = eval(file.read())
    os.set_inheritable(_PIPE, False)
    faulthandler.enable(_PIPE)  # So that a crash in native code still names the script's line.
    atexit.register(_at_exit, orders)
    script = _FOLDER + orders["script"]
    report("script", script)
    _become(script, orders)
    try:
        _measure(script, orders)
    except SystemExit:
        raise
    except BaseException as error:
        from .failure import describe

        describe(error, script, report)
        _stop_children()
        if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
            _at_exit(orders)
            os._exit(1)  # Python would wait for those threads, and the error would be a timeout.
        sys.exit(1)


def _become(script: str, orders: "Dict[str, Any]") -> None:
    """Arrange what `python SCRIPT ARGS` would, except that the script shadows no package."""
    vars(sys.modules["__main__"]).update(__file__=script, __cached__=None)
    sys.argv[:] = [orders["script"], *orders["args"]]
    if hasattr(sys, "orig_argv"):  # Reloaders start the script again from this.
        sys.orig_argv[1:] = sys.argv
    folder, name = os.path.split(script)
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.path.dirname(_HERE))]
    shadows = any(
        finder.find_spec(module, None)
        for module in {os.path.splitext(name)[0], orders["module"].partition(".")[0]}
        if module.isidentifier()
        and any(os.path.exists(os.path.join(folder, module + end)) for end in ("", ".py"))
        for finder in sys.meta_path
        if hasattr(finder, "find_spec")
    )
    sys.path.insert(len(sys.path) if shadows else 0, folder)


def _measure(script: str, orders: "Dict[str, Any]") -> None:
    with open(script, "rb") as file:
        code = compile(file.read(), script, "exec", dont_inherit=True)
    engine = None
    if orders["synchronise"]:
        from .clocks import Engine

        engine = Engine(orders["module"], orders["synchronise"], _FOLDER, orders["own_waits"])
        if os.environ.get("REPROBOT_HOLD_CLOCKS") != "0":
            engine.hold_clocks()
    snippets: "Dict[str, Any]" = {}
    exec(orders["before"], snippets)
    imports = ImportTimer(_FOLDER, lambda seconds: report("import_time", seconds))
    imports.before_importing = engine.before_importing if engine else None
    began = perf_counter()
    try:
        try:
            exec(code, vars(sys.modules["__main__"]))
        except SystemExit as ending:
            if ending.code:
                raise
        if os.getpid() != _PID:
            return
        _join_threads()
        if engine:
            engine.wait()
    finally:
        script_time = perf_counter() - began - imports.seconds
        report("script_time", script_time)
        report("final_import_time", imports.seconds)
        report("clock_wait", engine.clock_wait if engine else 0.0)
    if _has_children():
        from .leftovers import abandoned

        report("abandoned", abandoned(max(0.1, script_time)))
    exec(orders["after"], snippets)
    if orders["variable"]:
        import json

        report("value", json.dumps(snippets.get(orders["variable"]), default=str))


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


def _at_exit(orders: "Dict[str, Any]") -> None:
    if os.getpid() != _PID:
        return
    sleep(orders["linger"])
    caches = (os.environ.get(name, "") for name in orders["caches"])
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
