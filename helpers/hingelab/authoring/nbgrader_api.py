"""What a course's `nbgrader_config.py` calls. Stored courses name this module, so it must stay where it is."""

from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, SaveCells
from traitlets.config import Config

from hingelab.authoring.notebook import ClearAnswers
from hingelab.authoring.save_cells import SaveChangedCells
from hingelab.course import opening
from hingelab.nbgrader_hooks import redirect


def configure(c: Config, config_file: str) -> None:
    """Called by a course's `nbgrader_config.py`. Paths follow that file, so the folder may be moved.

    Formgrader loads the file again for each request, so this only assigns: a second call must change nothing.
    """
    root = Path(config_file).resolve().parent
    opening.register(root, c)
    redirect.install()
    c.CourseDirectory.root = str(root)
    c.Exchange.root = str(root / "exchange")
    c.ExchangeFactory.list = "hingelab.nbgrader_hooks.exchange.List"
    c.ExchangeFactory.release_assignment = "hingelab.nbgrader_hooks.exchange.ReleaseAssignment"
    c.ExchangeFactory.collect = "hingelab.nbgrader_hooks.exchange.CollectWithoutLinks"
    c.ExchangeFactory.release_feedback = "hingelab.nbgrader_hooks.redirect.ReleaseCurrentFeedback"
    ours = {ClearSolutions: ClearAnswers, SaveCells: SaveChangedCells}
    steps = GenerateAssignment.class_traits()["preprocessors"].default()
    c.GenerateAssignment.preprocessors = [ours.get(step, step) for step in steps]
