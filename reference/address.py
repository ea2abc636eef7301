"""Where remote data is and how to reach it. Nothing here touches the network."""

import ipaddress
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote, urlsplit

from reference.storage import Unreachable

WEB_SCHEMES = ("http", "https")

# Each tuple is one complete way to sign in. Given none, obstore would ask the machine's metadata service.
_CREDENTIALS: dict[str, list[tuple[str, ...]]] = {
    "s3": [
        ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
        ("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN"),
        ("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",),
        ("AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
        ("AWS_METADATA_ENDPOINT",),
    ],
    "gs": [
        ("GOOGLE_APPLICATION_CREDENTIALS",),
        ("GOOGLE_SERVICE_ACCOUNT",),
        ("GOOGLE_SERVICE_ACCOUNT_PATH",),
        ("GOOGLE_SERVICE_ACCOUNT_KEY",),
        ("GOOGLE_BEARER_TOKEN",),
        ("GCE_METADATA_HOST",),
    ],
    "az": [
        ("AZURE_STORAGE_ACCOUNT_KEY",),
        ("AZURE_STORAGE_ACCESS_KEY",),
        ("AZURE_STORAGE_MASTER_KEY",),
        ("AZURE_STORAGE_SAS_KEY",),
        ("AZURE_STORAGE_SAS_TOKEN",),
        ("AZURE_STORAGE_TOKEN",),
        ("AZURE_CLIENT_ID", "AZURE_TENANT_ID", "AZURE_CLIENT_SECRET"),
        ("AZURE_CLIENT_ID", "AZURE_TENANT_ID", "AZURE_FEDERATED_TOKEN_FILE"),
        ("AZURE_STORAGE_CLIENT_ID", "AZURE_STORAGE_TENANT_ID", "AZURE_STORAGE_CLIENT_SECRET"),
        ("AZURE_IDENTITY_ENDPOINT",),
        ("AZURE_MSI_ENDPOINT",),
    ],
}
_SWITCHES = {
    "s3": ["AWS_SKIP_SIGNATURE"],
    "gs": ["GOOGLE_SKIP_SIGNATURE"],
    "az": ["AZURE_SKIP_SIGNATURE", "AZURE_USE_AZURE_CLI"],
}
_ENDPOINTS = {
    "s3": ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"),
    "gs": ("GOOGLE_BASE_URL",),
    "az": ("AZURE_STORAGE_ENDPOINT", "AZURE_ENDPOINT"),
}
_GCLOUD_LOGIN = ".config/gcloud/application_default_credentials.json"
_SECRET_VARIABLE = re.compile(r"(AWS|GOOGLE|AZURE)_\w*(KEY|KEY_ID|SECRET|TOKEN)")
_HOST = re.compile(r"(\[.*\]|[^:]*)(:[0-9]*)?")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")


@dataclass(frozen=True)
class Access:
    anonymous: bool = False
    endpoint: str | None = None
    requests: int = 64
    """How many requests to keep in flight."""
    timeout: float = 30
    """Seconds for which a server may be silent."""
    follow_links: bool = False
    """Whether to follow a link out of a local dataset."""
    cross_check: bool = True
    """Whether to spend a few requests on testing what a web server says, as a mere reader would not."""
    identifies: bool = False
    """Whether to remember ETags, without which a remote object has no identity."""


def is_url(location: str) -> bool:
    return bool(_URL.match(location))


def public(location: str) -> str:
    """A path as it is, or a URL without its user, password, query and fragment."""
    if not is_url(location):
        return location
    scheme, _, rest = location.partition("://")
    if "@" in rest and not _HOST.fullmatch(re.split(r"[/?#]", rest)[0].rpartition("@")[2]):
        # An unescaped password has swallowed the host.
        rest = rest.rpartition("@")[2]
    return f"{scheme}://" + re.sub(r"^[^/]*@", "", re.split(r"[?#]", rest)[0])


def scrubbed(message: str, environment: Mapping[str, str]) -> str:
    """A library's message without the credentials in its URLs, or any that a server has echoed."""
    message = re.sub(_URL.pattern + r"\S+", lambda url: public(url[0]), message)
    for name, value in environment.items():
        if len(value) >= 8 and _SECRET_VARIABLE.fullmatch(name):
            message = message.replace(value, f"<{name}>")
    return message


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise Unreachable("The URL has no valid host and port. Escape any /, ? or # in a password.")


@dataclass(frozen=True, repr=False)
class Address:
    """A folder or object under a URL. Only `str()` of it is fit to be shown."""

    scheme: str
    host: str
    path: tuple[str, ...]
    query: str = ""
    login: str = ""

    @classmethod
    def parse(cls, url: str) -> "Address":
        parts = _split(url)
        login, _, host = parts.netloc.rpartition("@")
        if parts.scheme in WEB_SCHEMES:
            path = tuple(unquote(name) for name in parts.path.split("/") if name)
            return cls(parts.scheme, host, path, parts.query, login)
        if parts.scheme not in _CREDENTIALS:
            raise Unreachable(f"Cannot read {parts.scheme}:// URLs. Use a path, https, http, s3, gs or az.")
        if login or parts.query:
            raise Unreachable(f"{public(url)} takes its credentials from the environment, not from the URL.")
        return cls(parts.scheme, host, tuple(name for name in url.split("/")[3:] if name))

    def __str__(self) -> str:
        names = map(quote, self.path) if self.is_web else self.path
        return "/".join([f"{self.scheme}://{self.host}", *names])

    @property
    def is_web(self) -> bool:
        return self.scheme in WEB_SCHEMES

    @property
    def parent(self) -> "Address":
        return replace(self, path=self.path[:-1])

    @property
    def signed(self) -> str:
        """The URL to request, with its query."""
        return f"{self}?{self.query}" if self.query else str(self)

    @property
    def headers(self) -> dict[str, str]:
        if not self.login:
            return {}
        user, _, password = map(unquote, self.login.partition(":"))
        return {"Authorization": "Basic " + b64encode(f"{user}:{password}".encode()).decode()}

    def joined(self, key: str) -> "Address":
        return replace(self, path=(*self.path, *key.split("/")))

    def server(self, access: Access, environment: Mapping[str, str]) -> str | None:
        """The URL that requests go to, unless it is the provider's own."""
        if self.is_web:
            return str(self)
        named = (environment[name] for name in _ENDPOINTS[self.scheme] if environment.get(name))
        endpoint = access.endpoint or next(named, None)
        if endpoint and not (endpoint.startswith(("http://", "https://")) and _split(endpoint)):
            raise Unreachable("The endpoint must be a URL that starts with https:// or http://.")
        return endpoint

    def require_credentials(self, access: Access, environment: Mapping[str, str]) -> None:
        """Refuse to go on where the only source left is a metadata service that nobody named."""
        if self.is_web or access.anonymous:
            return
        ways = _CREDENTIALS[self.scheme]
        if (
            any(all(environment.get(name) for name in way) for way in ways)
            or any(environment.get(name, "").lower() in ("1", "true") for name in _SWITCHES[self.scheme])
            or (self.scheme == "gs" and Path(environment.get("HOME", "/"), _GCLOUD_LOGIN).is_file())
        ):
            return
        raise Unreachable(
            f"No credentials for {self}. Pass --anonymous for public data, or set {' and '.join(ways[0])}. "
            f"To use this machine's own identity, name its metadata service in {ways[-1][0]}."
        )
