"""nbgrader's exchange, changed to keep the course closed."""

import os
import shutil
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import Exchange, ExchangeCollect, ExchangeList, ExchangeReleaseAssignment
from nbgrader.utils import ignore_patterns

from hingelab.course.opening import close_course
from hingelab.course.permissions import share_with_team


class _ThenClose(Exchange):
    def start(self) -> Any:
        try:
            return super().start()
        finally:
            close_course(Path(self.coursedir.root).resolve())


class List(_ThenClose, ExchangeList):
    """Formgrader and `NbGraderAPI` begin by listing the exchange, so using them closes the course."""


class ReleaseAssignment(_ThenClose, ExchangeReleaseAssignment):
    """The first release opens the way to an exchange that is inside the course."""


class CollectWithoutLinks(_ThenClose, ExchangeCollect):
    """Stock follows links with the instructor's rights, so a student could hand in a link to the solved notebook."""

    def copy_files(self) -> None:
        super().copy_files()
        share_with_team(self.coursedir)

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if os.path.islink(src) or self.get_size(src) > 1000 * self.coursedir.max_dir_size:
            self.log.warning("Left out %s, which is a link or is too large", src)
            os.makedirs(dest)  # an empty submission needs review, whereas a missing one would pass unnoticed
            return
        settings = self.coursedir
        usual = ignore_patterns(settings.ignore, settings.include, settings.max_file_size, self.log)

        def left_out(folder: str, names: list[str]) -> list[str]:
            links = [name for name in names if os.path.islink(os.path.join(folder, name))]
            for name in links:
                self.log.warning("Left out %s, which is a link", os.path.join(folder, name))
            return links + usual(folder, [name for name in names if name not in links])

        shutil.copytree(src, dest, symlinks=True, ignore=left_out)
