import pytest

from reproducers.options import Options
from reproducers.plan import Project
from reproducers.planning import links_to_fetch, make_plan
from reproducers.reading import Fetched, read_script
from reproducers.reproducer import Reproducer
from reproducers.values import UserError

PROJECT = Project(package="slowpoke")
LINK = "https://gist.github.com/reporter/0123abcd"


def test_what_is_typed_outranks_what_was_read():
    read = Reproducer(script="f()", env={"A": "1", "B": "1"}, tries=({"C": "0"},), args=("-n",))
    fixed = make_plan(read, PROJECT, options=Options(env={"A": "2", "C": "1"}, args=())).reproducer
    assert (fixed.env, fixed.tries, fixed.args) == ({"A": "2", "B": "1", "C": "1"}, (), ())
    varied = make_plan(read, PROJECT, options=Options(tries=({"B": "1"},))).reproducer
    assert (varied.env, varied.tries, varied.args) == ({"A": "1"}, ({"B": "1"},), ("-n",))


@pytest.mark.parametrize(
    ("gpu", "options", "at_hand", "device"),
    [
        ("none", Options(), True, "cpu"),
        ("none", Options(gpus=2), False, "gpu"),
        ("can", Options(), False, "cpu"),
        ("can", Options(), True, "gpu"),
        ("needs", Options(), False, "gpu"),
    ],
)
def test_the_device_follows_the_script(gpu, options, at_hand, device):
    plan = make_plan(
        Reproducer(script="f()", gpu=gpu), PROJECT, options=options, gpu_at_hand=at_hand
    )
    assert plan.device == device


def test_device_cpu_rewrites_a_gpu_script():
    read = read_script("import mxnet as mx\nmx.nd.ones(9, ctx=mx.gpu(0))\n", "mxnet")
    plan = make_plan(read, Project(package="mxnet"), options=Options(device="cpu"))
    assert (plan.device, plan.gpus) == ("cpu", 0)
    assert "mx.cpu(" in plan.reproducer.script


def test_a_linked_script_is_shown_unfetched_and_pinned_once_fetched():
    read, options = Reproducer(), Options(script=LINK)
    assert links_to_fetch(read, options) == (LINK,)
    assert make_plan(read, PROJECT, options=options).reproducer.links == (LINK,)

    def plan_with(content):
        fetched = {"bench.py": Fetched("bench.py", content, LINK, main=True)}
        return make_plan(read, PROJECT, options=options, fetched=fetched)

    first, second = plan_with(b"print(1)\n"), plan_with(b"print(2)\n")
    assert first.reproducer.script == "print(1)\n"
    assert first.fingerprint() == plan_with(b"print(1)\n").fingerprint() != second.fingerprint()


@pytest.mark.parametrize(
    ("reproducer", "arguments", "remedy"),
    [
        (Reproducer(), {}, "fenced code block"),
        (Reproducer(script="f(", problem="Line 1 is cut off."), {}, "Line 1"),
        (Reproducer(script="f()"), {"versions": ("pr/1",)}, "--repo"),
        (Reproducer(script="f()"), {"options": Options(script="a.py")}, "links to no files"),
        (Reproducer(script="f()"), {"options": Options(device="cpu", gpus=1)}, "contradict"),
    ],
)
def test_what_cannot_run_gets_a_remedy(reproducer, arguments, remedy):
    with pytest.raises(UserError, match=remedy):
        make_plan(reproducer, PROJECT, **arguments)
