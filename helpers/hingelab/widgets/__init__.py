"""Interactive pictures. Python computes and draws each one; a small script shows the drawing and reports input.

Each module named `*_explorer` holds one widget, which loads on first use: `WeightExplorer` from `weight_explorer`.
"""

import pkgutil

import lazy_loader

_modules = [module.name for module in pkgutil.iter_modules(__path__)]
_widgets = {name: [name.title().replace("_", "")] for name in _modules if name.endswith("_explorer")}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, _modules, _widgets)
