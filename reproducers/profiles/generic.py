"""The profile of a package that has no file of its own."""

from reproducers.profiles.distributions import modules_of
from reproducers.profiles.profile import Profile

_REPOSITORIES = {
    "dask": "dask/dask",
    "jsonschema": "python-jsonschema/jsonschema",
    "matplotlib": "matplotlib/matplotlib",
    "networkx": "networkx/networkx",
    "pandas": "pandas-dev/pandas",
    "pillow": "python-pillow/Pillow",
    "pydantic": "pydantic/pydantic",
    "scikit-learn": "scikit-learn/scikit-learn",
    "scipy": "scipy/scipy",
    "shapely": "shapely/shapely",
    "sympy": "sympy/sympy",
    "xarray": "pydata/xarray",
}
# The index reserves these names and publishes nothing usable under them.
_MISNAMED = {"sklearn": "scikit-learn", "skimage": "scikit-image", "pil": "pillow"}
_COMPANIONS = {"dask": ("distributed", "dask-expr"), "jax": ("jaxlib",)}


def generic_profile(name: str) -> Profile:
    """A profile from the normalised `name` alone."""
    package = _MISNAMED.get(name, name)
    modules = modules_of(package)
    repository = _REPOSITORIES.get(package)
    return Profile(
        package=package,
        module=modules[0],
        aliases=tuple(module.lower() for module in modules if module.lower() != package),
        repository=repository and f"https://github.com/{repository}",
        companions=_COMPANIONS.get(package, ()),
    )
