"""Where one GitHub keeps its site, its API and its files."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from bot.github import DEFAULT_API_URL

# Named one by one: `camo.githubusercontent.com` relays any address, and anyone may own a bucket.
_PUBLIC_FILE_HOSTS = (
    "gist.github.com",
    "codeload.github.com",
    "raw.githubusercontent.com",
    "gist.githubusercontent.com",
    "media.githubusercontent.com",
    "objects.githubusercontent.com",
    "release-assets.githubusercontent.com",
    "user-images.githubusercontent.com",
    "private-user-images.githubusercontent.com",
    "github-production-user-asset-6210df.s3.amazonaws.com",
    "github-production-repository-file-5c1aeb.s3.amazonaws.com",
)
_ENTERPRISE_SUBDOMAINS = ("codeload", "gist", "media", "objects", "raw")


@dataclass(frozen=True)
class Site:
    web: str
    api: str

    @classmethod
    def of_api(cls, api_url: str) -> Self:
        api = api_url.rstrip("/")
        parts = urlsplit(api)
        host = parts.netloc if parts.path else parts.netloc.removeprefix("api.")
        return cls(f"{parts.scheme}://{host.lower()}", api)

    @property
    def host(self) -> str:
        return urlsplit(self.web).netloc

    @property
    def origins(self) -> frozenset[str]:
        """`scheme://host` of every server that belongs to it."""
        if self.api == DEFAULT_API_URL:
            hosts: tuple[str, ...] = _PUBLIC_FILE_HOSTS
        else:
            hosts = tuple(f"{name}.{self.host}" for name in _ENTERPRISE_SUBDOMAINS)
        api = urlsplit(self.api)
        return frozenset(
            {self.web, f"{api.scheme}://{api.netloc}", *(f"https://{h}" for h in hosts)}
        )


PUBLIC = Site.of_api(DEFAULT_API_URL)
