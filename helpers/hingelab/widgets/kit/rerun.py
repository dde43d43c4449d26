"""Keeps the work in a widget when its cell runs again, as it does on Shift+Enter after a drag."""

import dataclasses
import inspect
import zlib
from typing import Any

import numpy as np
import traitlets

from hingelab.widgets.kit import kernel


class Resuming(traitlets.MetaHasTraits):
    """The type of every widget class. A cell that asks for the same widget as last time gets the same object back.

    The same widget has the same class and equal arguments, apart from the learner's functions, which it takes anew.
    """

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if not kernel.running_cell():
            return super().__call__(*args, **kwargs)
        try:
            given = inspect.signature(cls.__init__).bind(None, *args, **kwargs).arguments  # type: ignore[misc]
        except TypeError:
            return super().__call__(*args, **kwargs)  # for Python's usual message
        settings = {name: value for name, value in given.items() if value is not None and not callable(value)}
        recipe = cls, _fingerprint(settings)
        if (widget := kernel.take_up(recipe)) is None:
            widget = super().__call__(*args, **kwargs)
        else:
            widget.resume(given)
        widget.recipe, widget.arguments = recipe, (args, kwargs)
        kernel.remember(widget)
        return widget


def _fingerprint(value: Any) -> object:
    """A small value that is equal for equal arguments, and does not change if an array is later changed in place."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, zlib.crc32(np.ascontiguousarray(value).data)
    if dataclasses.is_dataclass(value):
        return [_fingerprint(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        return {key: _fingerprint(entry) for key, entry in value.items()}
    return list(map(_fingerprint, value)) if isinstance(value, list | tuple) else repr(value)
