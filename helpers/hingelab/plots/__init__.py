"""Pictures for the lessons, one module for each topic: `hingelab.plots.images.grid(...)`.

A module loads on first use, so widgets can read the palette in `style` without importing matplotlib.
"""

import pkgutil

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, [module.name for module in pkgutil.iter_modules(__path__)])
