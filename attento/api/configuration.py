"""A workspace's configuration: the defaults, and the overrides in its `config.toml`."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from attento.config import AUTO, Config
from attento.config.section import Section
from attento.errors import AttentoError
from attento.nlp.encoder import ENCODERS
from attento.nlp.languages import LANGUAGES
from attento.registry import Registry
from attento.runtime.files import write_atomically
from attento.runtime.workspace import CONFIG_FILE, Workspace
from attento.sources.profile import SOURCE_PROFILES

_REGISTRIES: dict[str, Registry[Any]] = {
    "language": LANGUAGES,
    "source_profile": SOURCE_PROFILES,
    "encoder": ENCODERS,
}


class Setting(NamedTuple):
    key: str
    value: Any
    default: Any
    is_overridden: bool
    description: str


def load_config(root: Path) -> Config:
    """Return the effective configuration; the defaults if `root` has no `config.toml`."""
    overrides = _read_overrides(root / CONFIG_FILE)
    try:
        return _validate_overrides(overrides)
    except AttentoError as error:
        raise AttentoError(f"{root / CONFIG_FILE}: {error}") from None


def list_settings(root: Path) -> list[Setting]:
    config, overrides = load_config(root), _read_overrides(root / CONFIG_FILE)
    return [
        Setting(key, _get_value(config, key), _get_value(Config(), key), key in overrides, description)
        for key, description in _iterate_keys(Config())
    ]


def set_override(root: Path, key: str, value: object) -> Any:
    """Store `value` for `key`, creating the workspace if needed, and return the parsed value."""
    parsed_value = _get_value(_validate_overrides({key: value}), key)
    with _edit_table(Workspace.open(root), key) as (table, name):
        table[name] = parsed_value
    return parsed_value


def unset_override(root: Path, key: str) -> None:
    """Restore the default of `key`. An unknown key that the file contains is removed too."""
    if key not in _read_overrides(root / CONFIG_FILE):
        _check_key(key)
        return
    with _edit_table(Workspace.open(root), key) as (table, name):
        del table[name]


def _iterate_keys(section: Section, prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, field in type(section).model_fields.items():
        if isinstance(value := getattr(section, name), Section):
            yield from _iterate_keys(value, f"{prefix}{name}.")
        elif field.description:
            yield prefix + name, field.description


def _get_value(config: Config, key: str) -> Any:
    return reduce(getattr, key.split("."), config)


def _check_key(key: str) -> None:
    if key not in (keys := dict(_iterate_keys(Config()))):
        similar_keys = get_close_matches(key.lower(), keys, 1) or [k for k in keys if k.endswith(f".{key}")]
        hint = (
            f"did you mean `{similar_keys[0]}`?" if similar_keys else "`attento config show` lists the keys."
        )
        raise AttentoError(f"Unknown configuration key `{key}`: {hint}")


def _validate_overrides(overrides: Mapping[str, Any]) -> Config:
    values: dict[str, Any] = {}
    for key, value in overrides.items():
        _check_key(key)
        if key in _REGISTRIES:
            choices = {name.lower(): name for name in (AUTO, *_REGISTRIES[key].names)}
            if str(value).lower() not in choices:
                raise AttentoError(f"`{key}` cannot be {value!r}: choose from {', '.join(choices.values())}.")
            value = choices[str(value).lower()]
        table, name = _find_table(values, key)
        table[name] = value
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        details = error.errors()[0]
        expected = details["msg"].removeprefix("Value error, ").replace("Input", "it")
        key = ".".join(map(str, details["loc"]))
        raise AttentoError(f"`{key}` cannot be {details['input']!r}: {expected}.") from None


def _read_overrides(path: Path) -> dict[str, Any]:
    try:
        return dict(_flatten_table(tomllib.loads(path.read_text("utf-8-sig"))))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise AttentoError(
            f"Cannot read {path} ({error}): correct it as UTF-8 TOML, or delete it."
        ) from error


def _flatten_table(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from (
            _flatten_table(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
        )


def _find_table(table: dict[str, Any], key: str) -> tuple[dict[str, Any], str]:
    """Return the table that holds the dotted `key`, and its name there. A quoted key may contain dots."""
    section_name, _, rest = key.partition(".")
    return (
        _find_table(table.setdefault(section_name, {}), rest) if rest and key not in table else (table, key)
    )


@contextmanager
def _edit_table(workspace: Workspace, key: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Edit `config.toml`, preserving its comments and layout."""
    import tomlkit

    path = workspace.root / CONFIG_FILE
    with workspace.create_lock("config"):
        _read_overrides(path)
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
        yield _find_table(document, key)
        write_atomically(path, tomlkit.dumps(document))
