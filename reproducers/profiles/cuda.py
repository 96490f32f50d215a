"""What NVIDIA's releases of CUDA support, for the profiles of GPU packages."""

from packaging.version import Version

from reproducers.machine import Gpu
from reproducers.profiles.profile import Flavour

# From each CUDA release on: the oldest and newest compute capability that it compiles for.
_CAPABILITIES = {
    "8.0": ("3.0", "6.2"),
    "9.0": ("3.0", "7.0"),
    "10.0": ("3.0", "7.5"),
    "11.0": ("3.5", "8.0"),
    "11.1": ("3.5", "8.6"),
    "11.8": ("3.5", "9.0"),
    "12.0": ("5.0", "9.0"),
    "12.8": ("5.0", "12.0"),
    "13.0": ("7.5", "12.1"),
}


def release_of(name: str) -> str:
    """The CUDA release that a name such as `cu112` or `cuda92` stands for."""
    digits = "".join(filter(str.isdigit, name))
    return f"{digits[:-1]}.{digits[-1]}"


def capabilities_of(cuda: str) -> tuple[str, str]:
    return [span for since, span in _CAPABILITIES.items() if Version(since) <= Version(cuda)][-1]


def libraries(cuda: str, cudnn: int | None) -> tuple[str, ...]:
    """conda-forge's packages for a CUDA release, with NCCL and a major release of cuDNN."""
    if Version(cuda).major < 12:
        toolkit = [f"cudatoolkit={cuda}"]
    else:
        toolkit = [f"cuda-version={cuda}", "cuda-libraries", "cuda-cudart-dev"]
    nccl = ["nccl"] if Version(cuda) >= Version("10.1") else []
    return (*toolkit, *([f"cudnn={cudnn}"] if cudnn else []), *nccl)


def objection(flavour: Flavour, gpu: Gpu) -> str | None:
    """Why `flavour` cannot run on `gpu`, as the rest of a sentence that begins with the build."""
    if flavour.cuda is None or flavour.capabilities is None:
        return "has no GPU support"
    needed, driver = Version(flavour.cuda), Version(gpu.cuda)
    # From CUDA 11 on, a driver also runs the later minor releases of its own major one.
    if needed > driver and not (needed.major == driver.major >= 11):
        return (
            f"needs CUDA {flavour.cuda}, and driver {gpu.driver} supports only CUDA {gpu.cuda}; "
            "use a runner with a newer driver"
        )
    oldest, newest = flavour.capabilities
    card = f"the {gpu.model} (compute capability {gpu.capability})"
    if Version(gpu.capability) < Version(oldest):
        return f"needs compute capability {oldest} or more, which {card} lacks"
    if is_newer(gpu, flavour) and not (flavour.compiles and needed <= driver):
        return (
            f"is built with CUDA {flavour.cuda} for cards up to compute capability {newest}, and "
            f"cannot run on {card}; use a runner with an older card, or `--device cpu`"
        )
    return None


def is_newer(gpu: Gpu, flavour: Flavour) -> bool:
    """Whether `gpu` is of a later generation than any that `flavour` has kernels for."""
    if flavour.capabilities is None:
        return False
    return Version(gpu.capability).major > Version(flavour.capabilities[1]).major
