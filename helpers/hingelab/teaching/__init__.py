"""Numerics that only the lessons and widgets need: the library's versions of exercises, and the experiments."""

import pkgutil

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, [module.name for module in pkgutil.iter_modules(__path__)])
