import pytest

from reproducers.machine import Gpu
from reproducers.options import Options
from reproducers.plan import Plan, Project
from reproducers.profiles import profile_for
from reproducers.profiles.flavours import FlavourChoice
from reproducers.releases import Release, select
from reproducers.reproducer import Reproducer
from reproducers.values import UserError

PUBLISHED = {
    "mxnet": "1.5.1 1.6.0 1.8.0 1.9.1",
    "mxnet-mkl": "1.5.1 1.6.0",
    "mxnet-cu100": "1.5.1 1.8.0",
    "mxnet-cu101": "1.5.1 1.6.0.post0 1.8.0 1.9.1",
    "mxnet-cu101mkl": "1.5.1 1.6.0.post0",
    "mxnet-cu102": "1.6.0.post0 1.8.0 1.9.1",
    "mxnet-cu112": "1.8.0.post0 1.9.1",
    "mxnet-cu117": "1.0.0 1.9.1",
    "torch": "1.12.1 2.0.1 2.0.1+cu118 2.0.1+cpu 2.1.0 2.1.0+cu118 2.1.0+cpu 2.11.0",
    "cupy-cuda11x": "11.0.0 12.0.0 13.6.0",
    "cupy-cuda12x": "12.0.0 13.6.0",
    "cupy-cuda13x": "13.6.0",
}


def card(model, capability, cuda="12.4"):
    return Gpu(model=model, memory=1, driver="550.54", cuda=cuda, capability=capability)


T4, A100, H100 = card("T4", "7.5"), card("A100", "8.0"), card("H100", "9.0")


def choose(package, typed, gpu=None, *, order=None, **report):
    plan = Plan(
        project=Project(package=package),
        reproducer=Reproducer(**report),
        versions=tuple(typed.split()),
        options=Options(flavour=order),
        device="gpu" if gpu else "cpu",
    )
    choice = FlavourChoice(plan, profile_for(package), [gpu] if gpu else [])
    releases = choice.narrow(
        [
            Release(version=version, distribution=name)
            for name in choice.distributions
            for version in PUBLISHED.get(name, "").split()
        ]
    )
    flavours = {release.version: release.flavour for release in releases}
    targets = select(plan, releases).targets
    return [each.unavailable or flavours[each.version] for each in targets], " ".join(choice.notes)


@pytest.mark.parametrize(
    ("package", "typed", "gpu", "flavour"),
    [
        ("mxnet", "1.5.1 1.6.0", T4, "cu101"),
        ("mxnet", "1.6.0 1.9.1", T4, "cu102"),
        ("mxnet", "1.8.0 1.9.1", A100, "cu112"),
        ("mxnet", "1.8.0 1.9.1", card("T4", "7.5", cuda="10.2"), "cu102"),
        ("mxnet", "1.8.0 1.9.1", card("L4", "8.9", cuda="11.0"), "cu112"),
        ("torch", "2.0.1 2.1.0", H100, "cu118"),
        ("cupy", "12.0.0 13.6.0", H100, "cuda12x"),
        ("cupy", "11.0.0 13.6.0", H100, "cuda11x"),
    ],
)
def test_the_flavour_has_all_the_versions_and_suits_driver_and_card(package, typed, gpu, flavour):
    flavours, notes = choose(package, typed, gpu)
    assert flavours == [flavour, flavour]
    assert f"`{flavour}`" in notes


@pytest.mark.parametrize(
    ("package", "version", "gpu", "reason"),
    [
        ("mxnet", "1.6.0", A100, "up to compute capability 7.5, and cannot run on the A100"),
        ("mxnet", "1.9.1", H100, "up to compute capability 8.6, and cannot run on the H100"),
        ("torch", "1.12.1", A100, "is built with CUDA 10.2"),
        ("torch", "2.11.0", H100, "needs CUDA 13.0, and driver 550.54 supports only CUDA 12.4"),
        ("torch", "2.11.0", card("V100", "7.0", "13.0"), "needs compute capability 7.5 or more"),
        ("mxnet", "1.0.0", T4, "has no release `1.0.0`"),
    ],
)
def test_a_build_that_cannot_run_is_explained(package, version, gpu, reason):
    (explanation,), _ = choose(package, version, gpu)
    assert reason in explanation


def test_kernels_that_the_driver_must_compile_are_warned_of():
    flavours, notes = choose("cupy", "12.0.0 13.6.0", card("B200", "10.0", "12.8"))
    assert flavours == ["cuda12x", "cuda12x"]
    assert "the driver must compile them" in notes


def test_the_reporters_flavour_is_kept_though_it_lacks_the_newest_release():
    report = {"versions": ("1.5.1", "1.6.0"), "flavour": "cu101mkl"}
    assert choose("mxnet", "", T4, **report)[0][:2] == ["cu101mkl", "cu101mkl"]
    flavours, notes = choose("mxnet", "", **report)
    assert flavours == ["mkl", "mkl", "cpu"]
    assert "The report uses the flavour `cu101mkl`" in notes


def test_on_a_cpu_the_default_build_is_used():
    assert choose("mxnet", "1.5.1 1.6.0") == (["cpu", "cpu"], "")
    assert choose("mxnet", "1.6.0 1.9.1", flavour="mkl")[0] == ["cpu", "cpu"]
    assert choose("torch", "1.12.1 2.11.0") == ([None, None], "")


def test_the_option_is_an_order():
    flavours, _ = choose("mxnet", "1.5.1 1.6.0", T4, order="cu100")
    assert flavours[0] == "cu100"
    assert flavours[1].startswith("`mxnet-cu100` has no release `1.6.0`")
    assert "has no GPU support" in choose("mxnet", "1.6.0", T4, order="mkl")[0][0]
    with pytest.raises(UserError, match=r"no flavour `cu999`\. Its flavours are cpu, mkl"):
        choose("mxnet", "1.6.0", order="cu999")
