"""Checks settings against the frozen dataclasses that declare them."""

import dataclasses
import difflib
from collections.abc import Mapping
from typing import Any, TypeVar, get_type_hints

import pydantic

from rasa_ojl.errors import SettingError

T = TypeVar("T")


def parse_settings(cls: type[T], values: Any, where: str) -> T:
    """Builds `cls` from `values`; `where` names the place that the user has to edit.

    A field's `metadata` may bound it, as in `field(default=3, metadata={"ge": 1})`.
    """
    values = {} if values is None else values
    if not isinstance(values, Mapping):
        raise SettingError(f"{where}: expected `key: value` lines, found {values!r}.")
    hints = get_type_hints(cls)
    fields = {field.name: field for field in dataclasses.fields(cls)}  # type: ignore[arg-type]
    parsed = {}
    for name, value in values.items():
        if name not in fields:
            nearest = difflib.get_close_matches(str(name), fields, n=1, cutoff=0)[0]
            raise SettingError(f"{where}: unknown setting '{name}'. Did you mean '{nearest}'?")
        if dataclasses.is_dataclass(hints[name]):
            parsed[name] = parse_settings(hints[name], value, f"{where}, under '{name}'")
        else:
            parsed[name] = _parse_value(fields[name], hints[name], value, where)
    return cls(**parsed)


def _parse_value(field: dataclasses.Field, hint: Any, value: Any, where: str) -> Any:
    model = pydantic.create_model("Setting", value=(hint, pydantic.Field(..., **field.metadata)))
    try:
        return model(value=value).value  # type: ignore[attr-defined]
    except pydantic.ValidationError as error:
        raise SettingError(
            f"{where}: '{field.name}' cannot be {value!r} ({error.errors()[0]['msg']}). "
            f"Correct it, or remove it to get the default, {field.default!r}."
        ) from None
