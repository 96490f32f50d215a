"""What a runner's owner decides. No repository or comment can raise these ceilings."""

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class RunnerSettings(BaseSettings):
    """Each field is read from the variable `REPROBOT_<FIELD>`."""

    model_config = SettingsConfigDict(env_prefix="REPROBOT_", frozen=True, env_ignore_empty=True)

    cache: Path = Field(default_factory=lambda: user_cache_path("reprobot"))
    cache_gb: float = Field(default=30, gt=0)
    index_url: str | None = None

    max_timeout: float = Field(default=3600, gt=0)
    max_budget: float = Field(default=1800, gt=0)
    max_build_seconds: float = Field(default=4 * 3600, gt=0)
    max_bisect_seconds: float = Field(default=6 * 3600, gt=0)
    allow_network: bool = False
    allow_unapproved: bool = False
