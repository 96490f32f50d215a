"""The profile of a package that has no file of its own."""

from reproducers.profiles.distributions import modules_of
from reproducers.profiles.profile import GpuMarkers, Profile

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
_EXTRAS = {"jax": ("cpu",)}

_IMPORTED_AS = {
    "pd": "pandas", "nx": "networkx", "xr": "xarray", "pl": "polars", "pa": "pyarrow",
    "pq": "pyarrow.parquet", "tf": "tensorflow", "jnp": "jax.numpy", "da": "dask.array",
    "dd": "dask.dataframe", "gpd": "geopandas", "plt": "matplotlib.pyplot", "mpl": "matplotlib",
    "sns": "seaborn", "nb": "numba", "sm": "statsmodels.api", "xgb": "xgboost", "lgb": "lightgbm",
    "sa": "sqlalchemy", "ak": "awkward",
}  # fmt: skip


def _from(module: str, names: str) -> dict[str, str]:
    return {name: f"from {module} import {name}" for name in names.split()}


_SYMPY = """
    symbols Symbol Function Matrix Rational Integer Poly Eq S I E pi oo sin cos tan exp log sqrt
    diff integrate simplify expand factor solve dsolve series limit lambdify cse sympify trigsimp
"""
_CONVENTIONS = {
    "cvxpy": {"cp": "import cvxpy as cp"},
    "matplotlib": {
        "ax": "import matplotlib.pyplot as plt; ax = plt.gca()",
        "fig": "import matplotlib.pyplot as plt; fig = plt.gcf()",
    },
    "pandas": _from(
        "pandas", "DataFrame Series Index MultiIndex Timestamp Timedelta date_range concat"
    ),
    "pandera": {"pa": "import pandera as pa"},
    "pydantic": _from("pydantic", "BaseModel Field"),
    "scipy": {"sp": "import scipy as sp"} | _from("scipy", "sparse stats signal ndimage"),
    "shapely": _from("shapely.geometry", "Point LineString Polygon MultiPoint MultiPolygon box"),
    "sympy": {"sp": "import sympy as sp"} | _from("sympy", _SYMPY) | _from("sympy.abc", "x y z"),
}
_GPU = {
    "dask": GpuMarkers(modules=("dask_cuda",)),
    "jax": GpuMarkers(selectors=("devices", "backend")),
    "numba": GpuMarkers(without_cpu_form=("cuda.jit", "cuda.to_device")),
    "polars": GpuMarkers(selectors=("engine",)),
    "tensorflow": GpuMarkers(strings={r"/(?:device:)?gpu:\d+": "/cpu:0"}),
    "xgboost": GpuMarkers(strings={"gpu_hist": "hist"}),
} | {
    name: GpuMarkers(modules=(name,), probes=("gpu_count",))
    for name in ("cudf", "cugraph", "cuml", "pycuda", "tensorrt")
}

DESCRIBED = sorted({*_GPU, *(module.partition(".")[0] for module in _IMPORTED_AS.values())})
"""The packages of which these tables say something that holds in any script."""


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
        extras=_EXTRAS.get(package, ()),
        imported_as={
            short: module
            for short, module in _IMPORTED_AS.items()
            if module.partition(".")[0] == package
        },
        conventions=_CONVENTIONS.get(package, {}),
        gpu=_GPU.get(package, GpuMarkers()),
    )
