"""Graded, interactive lessons on image classification.

Submodules load on first use, so `import hingelab` is instant and `hingelab.knn` works without a second import.
"""

import pkgutil

import lazy_loader

# The modules are looked up, not listed, because a learner's copy leaves some of them out.
_modules = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
__getattr__, __dir__, _ = lazy_loader.attach(__name__, _modules, {"checks.lesson": ["Lesson"]})
