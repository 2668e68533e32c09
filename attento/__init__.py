"""Attento turns a search click log into an ontology of what people look for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attento.api.client import Attento
    from attento.api.views import Attention, Document
    from attento.apps.tagging.records import DocumentInput
    from attento.errors import AttentoError
    from attento.miners.cluster import Cluster
    from attento.ontology.records import EdgeType, Kind

__all__ = ["Attention", "Attento", "AttentoError", "Cluster", "Document", "DocumentInput", "EdgeType", "Kind"]

# Imported on first use, so that the CLI starts instantly.
_MODULES_BY_NAME = {
    "Attention": "api.views",
    "Attento": "api.client",
    "AttentoError": "errors",
    "Cluster": "miners.cluster",
    "Document": "api.views",
    "DocumentInput": "apps.tagging.records",
    "EdgeType": "ontology.records",
    "Kind": "ontology.records",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES_BY_NAME:
            raise AttributeError(f"module 'attento' has no attribute {name!r}")
        return getattr(import_module(f"attento.{_MODULES_BY_NAME[name]}"), name)
