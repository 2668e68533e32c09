"""The base class of configuration sections."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    """Immutable settings of one stage. Users can override only the fields that have a description."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def expose_count(default: int, description: str, minimum: int = 1) -> Any:
    return Field(default, description=description, ge=minimum)


def expose_ratio(default: float, description: str) -> Any:
    return Field(default, description=description, ge=0, le=1)
