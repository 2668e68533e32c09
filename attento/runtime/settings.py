"""Settings, read from the environment."""

from pathlib import Path

import platformdirs
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from attento.errors import AttentoError

_MEMORY = r"^[1-9]\d*[mMgG]$"


class Settings(BaseSettings):
    """Each alias is the public name of an environment variable."""

    # Fields are also read by name; the prefix keeps unrelated variables such as TOKEN from matching.
    model_config = SettingsConfigDict(
        env_prefix="ATTENTO_", env_ignore_empty=True, frozen=True, validate_by_name=True
    )

    neo4j_uri: str | None = Field(default=None, validation_alias="NEO4J_URI")
    """An external server. If unset, Attento runs a local one."""
    neo4j_username: str = Field(default="neo4j", validation_alias="NEO4J_USERNAME")
    neo4j_password: SecretStr | None = Field(default=None, validation_alias="NEO4J_PASSWORD")
    neo4j_database: str | None = Field(default=None, validation_alias="NEO4J_DATABASE")
    browser_url: str | None = Field(default=None, validation_alias="ATTENTO_BROWSER_URL")
    """The URL of the external server's Neo4j Browser, if not on port 7474."""
    neo4j_heap: str = Field(default="2g", pattern=_MEMORY, validation_alias="ATTENTO_NEO4J_HEAP")
    neo4j_page_cache: str = Field(default="1g", pattern=_MEMORY, validation_alias="ATTENTO_NEO4J_PAGE_CACHE")
    java: Path | None = Field(default=None, validation_alias="ATTENTO_JAVA")
    """A Java 21 executable to use instead of a downloaded one."""
    downloads: Path = Field(
        default_factory=lambda: platformdirs.user_cache_path("attento"), validation_alias="ATTENTO_DOWNLOADS"
    )
    maven_mirror: str | None = Field(default=None, validation_alias="ATTENTO_MAVEN_MIRROR")
    conda_channel: str = Field(default="conda-forge", validation_alias="ATTENTO_CONDA_CHANNEL")
    token: SecretStr | None = Field(default=None, validation_alias="ATTENTO_TOKEN")
    """The bearer token that API clients must send."""

    @classmethod
    def load(cls) -> "Settings":
        try:
            return cls()
        except ValidationError as error:
            details = error.errors()[0]
            fix = "give a size such as 512m or 4g" if "pattern" in details["type"] else details["msg"]
            raise AttentoError(f"{details['loc'][0]} is not valid: {fix}.") from None
