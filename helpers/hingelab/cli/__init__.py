"""The `hingelab` command. Each module here declares commands and imports its workings only when one runs."""

import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from hingelab.errors import UserError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="hingelab")
def main() -> None:
    """Graded, interactive lessons on image classification. Begin with `hingelab lab`."""
    # jsonschema, under nbformat, builds this optional parser of URLs on import: a second's work that we never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


# A handout leaves out the folder `instructor`, and so its commands.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)
