"""Named implementations of an interface: the built-in ones, and those that other packages declare."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar

from attento.errors import AttentoError

T = TypeVar("T")


class Registry(Generic[T]):
    """Each entry is a `module:Class` reference, imported and instantiated on first use.

    Entries of the entry point group `group` come first, sorted by name, and replace built-in ones.
    """

    def __init__(self, group: str, built_in: Mapping[str, str]) -> None:
        self._group, self._built_in = group, built_in
        self._instances: dict[str, T] = {}

    @cached_property
    def _references(self) -> dict[str, str]:
        plugins = {entry.name: entry.value for entry in entry_points(group=self._group)}
        return dict(sorted(plugins.items())) | dict(self._built_in) | plugins

    @property
    def names(self) -> list[str]:
        return list(self._references)

    def __getitem__(self, name: str) -> T:
        if name not in self._instances:
            if name not in self._references:
                raise AttentoError(
                    f"`{name}` is not registered in {self._group}: install the package that provides it, "
                    f"or choose from {', '.join(self.names)}."
                )
            self._instances.setdefault(name, EntryPoint(name, self._references[name], self._group).load()())
        return self._instances[name]

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, self._references)
