"""Java, Neo4j and its Browser, downloaded once and run as a separate program."""

import os
import shutil
import zipfile
from collections.abc import Mapping
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path

from attento.errors import AttentoError
from attento.runtime.downloads import Jar, fetch_conda_package, fetch_maven_jars, get_cached_directory
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.settings import Settings

SERVER_VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"
_BROWSER_JAR = Jar(
    f"org.neo4j.client:neo4j-browser:{BROWSER_VERSION}",
    "064b3291c4236002c9ea04c89592ebebc80fe1f790eda36642599c9a1ee80bb8",
)


def fetch_java(settings: Settings, progress: Progress = ignore_progress) -> Path:
    if settings.java:
        if not (executable := shutil.which(settings.java)):
            raise AttentoError(
                f"ATTENTO_JAVA is {settings.java}, which is not an executable: "
                "set it to Java 21's `java`, or unset it to download one."
            )
        return Path(executable).absolute()
    prefix = fetch_conda_package("openjdk", "21", progress, dependencies=True, settings=settings)
    return prefix / ("Library/lib/jvm/bin/java.exe" if os.name == "nt" else "lib/jvm/bin/java")


def fetch_server_jars(settings: Settings, progress: Progress = ignore_progress) -> Path:
    lines = files(__package__).joinpath("jars.txt").read_text("utf-8").splitlines()
    jars = [Jar(*line.split()) for line in lines if not line.startswith("#")]
    return fetch_maven_jars(f"neo4j-{SERVER_VERSION}", jars, progress, settings=settings)


def fetch_browser(pages: Mapping[str, str], settings: Settings, progress: Progress) -> Path:
    """Return a class path directory that contains Neo4j Browser and the additional `pages`."""

    def extract_browser(directory: Path) -> None:
        jars = fetch_maven_jars(
            f"neo4j-browser-{BROWSER_VERSION}", [_BROWSER_JAR], progress, settings=settings
        )
        with zipfile.ZipFile(next(jars.glob("*.jar"))) as jar:
            jar.extractall(directory, [name for name in jar.namelist() if name.startswith("browser/")])
        for name, content in pages.items():
            (directory / "browser" / name).write_text(content, "utf-8")

    digest = blake2b(repr(sorted(pages.items())).encode(), digest_size=4).hexdigest()
    return get_cached_directory(f"neo4j-browser-{BROWSER_VERSION}-{digest}", extract_browser, settings)
