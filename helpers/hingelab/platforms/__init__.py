"""One file for each learning platform: the names in its download, its sheet of grades, and how it takes feedback.

To add a platform, add a file here with a subclass of `common.platform.Platform`.
"""

import pkgutil
from functools import cache
from importlib import import_module

from hingelab.platforms.common.platform import Platform


@cache
def known() -> dict[str, Platform]:
    """Every platform by its name, those with the most distinctive file names first."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {kind.name: kind() for kind in sorted(Platform.__subclasses__(), key=lambda kind: -kind.distinctiveness)}
