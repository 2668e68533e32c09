"""The per-user download cache, shared by workspaces and safe for concurrent processes."""

import asyncio
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from attento.errors import AttentoError
from attento.runtime.files import open_atomic_path, remove_path, translate_disk_errors
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.settings import Settings

_COMPLETE_MARKER = ".complete"
_THREAD_COUNT = 8


def get_cached_directory(name: str, fill: Callable[[Path], None], settings: Settings | None = None) -> Path:
    """Return the cache directory `name`. `fill` runs under a file lock until it has succeeded once."""
    directory = (settings or Settings.load()).downloads.expanduser().resolve() / name
    if not (directory / _COMPLETE_MARKER).exists():
        with translate_disk_errors(directory):
            directory.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(directory.parent / f"{name}.lock"):
                if not (directory / _COMPLETE_MARKER).exists():
                    remove_path(directory)
                    directory.mkdir()
                    fill(directory)
                    (directory / _COMPLETE_MARKER).touch()
    return directory


@contextmanager
def open_download(name: str, directory: Path, mirror_variable: str) -> Iterator[Path]:
    """Yield a temporary directory for a client library's cache, which would otherwise be under the home.

    Any failure becomes an `AttentoError`: the errors of HTTP, proxy and conda clients share no base class.
    """
    try:
        with translate_disk_errors(directory), TemporaryDirectory(dir=directory, prefix=".") as cache:
            yield Path(cache)
    except AttentoError:
        raise
    except Exception as error:
        # A proxy URL in the message may contain a password.
        cause = re.sub(r"//[^/\s]*@", "//", str(error).partition("\n")[0]) or type(error).__name__
        raise AttentoError(
            f"Could not download {name} ({cause}): check the network and the proxy in HTTPS_PROXY or "
            f"ALL_PROXY, or set a mirror in {mirror_variable}."
        ) from error


def fetch_conda_package(
    name: str,
    version: str,
    progress: Progress = ignore_progress,
    *,
    dependencies: bool = False,
    settings: Settings | None = None,
) -> Path:
    """Return the directory of the newest conda-forge package whose version starts with `version`.

    It is only extracted, so a Python package is under `site-packages/`; with `dependencies` it is
    installed as an environment. Both are verified against the channel's SHA-256 checksums.
    """
    settings = settings or Settings.load()
    download = _install_environment if dependencies else _extract_package

    def fill_directory(directory: Path) -> None:
        progress(f"Downloading {name}", 0, 1)
        # A separate thread, since the caller's thread may already run an event loop.
        with open_download(name, directory, "ATTENTO_CONDA_CHANNEL") as cache, ThreadPoolExecutor(1) as pool:
            coroutine = download(f"{name} {version}.*", settings.conda_channel, directory, cache)
            pool.submit(asyncio.run, coroutine).result()
        progress(f"Downloading {name}", 1, 1)

    return get_cached_directory(f"{name}-{version}", fill_directory, settings)


async def _extract_package(spec: str, channel: str, directory: Path, cache: Path) -> None:
    from rattler import Client, Gateway, Subdir
    from rattler.package_streaming import download_and_extract

    subdirs = await Gateway(cache).query([channel], [Subdir.current(), "noarch"], [spec], recursive=False)
    records = [record for subdir in subdirs for record in subdir]
    if not records:
        raise LookupError(f"the channel has no {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    digest, _ = await download_and_extract(Client.default_client(), newest.url, directory, newest.sha256)
    if digest != newest.sha256:
        raise ValueError("its checksum is wrong")


async def _install_environment(spec: str, channel: str, directory: Path, cache: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    records = await solve([channel], [spec], Gateway(cache), virtual_packages=VirtualPackage.detect())
    await install(records, directory, cache / "packages", show_progress=False)


@dataclass(frozen=True, slots=True)
class Jar:
    coordinates: str
    """`group:artifact:version`, then `:classifier` if there is one."""
    sha256: str

    @property
    def file_name(self) -> str:
        return "-".join(self.coordinates.split(":")[1:]) + ".jar"

    @property
    def repository_path(self) -> str:
        group, artifact, version = self.coordinates.split(":")[:3]
        return "/".join([*group.split("."), artifact, version, self.file_name])


def fetch_maven_jars(
    name: str, jars: Sequence[Jar], progress: Progress = ignore_progress, *, settings: Settings | None = None
) -> Path:
    """Return the cache directory `name`, with `jars` from Maven Central or ATTENTO_MAVEN_MIRROR."""
    settings = settings or Settings.load()

    def fill_directory(directory: Path) -> None:
        import httpx
        from jgo.constants import MAVEN_CENTRAL_URL

        def download_jar(jar: Jar) -> None:
            with (
                open_atomic_path(
                    directory / f"{jar.coordinates.partition(':')[0]}.{jar.file_name}"
                ) as temporary_path,
                temporary_path.open("wb") as file,
                client.stream("GET", jar.repository_path) as response,
            ):
                if response.is_error:
                    raise ValueError(f"{jar.file_name} returned status {response.status_code}")
                digest = hashlib.sha256()
                for chunk in response.iter_bytes():
                    digest.update(chunk)
                    file.write(chunk)
                if digest.hexdigest() != jar.sha256:
                    raise ValueError(f"{jar.file_name} has the wrong checksum")
                temporary_path.chmod(0o644)

        base_url = settings.maven_mirror or MAVEN_CENTRAL_URL
        with (
            open_download(name, directory, "ATTENTO_MAVEN_MIRROR"),
            httpx.Client(base_url=base_url, follow_redirects=True, timeout=60) as client,
            ThreadPoolExecutor(_THREAD_COUNT) as pool,
        ):
            for completed, _ in enumerate(pool.map(download_jar, jars), 1):
                progress(f"Downloading {name}", completed, len(jars))

    return get_cached_directory(name, fill_directory, settings)
