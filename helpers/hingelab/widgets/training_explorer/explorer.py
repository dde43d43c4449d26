"""The training widget's controls and readouts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from hingelab import datasets, linear, losses, optimise
from hingelab.arrays import Floats
from hingelab.widgets.kit import Explorer, Node, ui
from hingelab.widgets.training_explorer import panels
from hingelab.widgets.training_explorer.run import Run, Settings, Split

LADDERS: dict[str, tuple[str, tuple[float, ...]]] = {
    "learning_rate": ("Learning rate", (1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)),
    "batch_size": ("Batch size", (8, 16, 32, 64, 128, 256, 512)),
    "lam": ("lam", (0, 0.001, 0.01, 0.1, 1, 10)),
    "momentum": ("Momentum", (0, 0.5, 0.9, 0.99)),
}


class TrainingExplorer(Explorer):
    """Start, stop and step the training of a linear classifier, and watch its loss, accuracy and templates.

    Parameters
    ----------
    data : Dataset or str, optional
        A data set, or a name or folder for `hingelab.datasets.load`. By default, the images that come with hingelab.
    loss : {"softmax", "svm", "squared_svm", "one_vs_all"}, default "softmax"
        The loss to minimise.
    learning_rate : float, default 0.001
        The step size at the start. It falls to 0 during a run.
    batch_size : int, default 128
        The number of images in each step.
    lam : float, default 0.01
        The strength of the penalty on W.
    momentum : float, default 0.9
        The share of the velocity that each step keeps.
    momentum_step : callable, optional
        Your `momentum_step(w, velocity, gradient, learning_rate, momentum)`, which gives the new w and velocity.
        It then moves W and b. By default the library's runs.

    Attributes
    ----------
    model : hingelab.linear.Model or None
        The classifier so far, or None before the first step.
    """

    def __init__(
        self,
        data: datasets.Dataset | str = datasets.EMBEDDED,
        loss: str = "softmax",
        *,
        learning_rate: float = 0.001,
        batch_size: int = 128,
        lam: float = 0.01,
        momentum: float = 0.9,
        momentum_step: Callable[..., Any] | None = None,
    ) -> None:
        super().__init__()
        self.data = data if isinstance(data, datasets.Dataset) else datasets.load(data)
        self._step = self.learner("momentum_step", momentum_step, optimise.momentum_step)
        self._earlier: Run | None = None
        self._runs: dict[Settings, Run] = {}  # those that a change of setting has put aside
        self.run = Run(Split.of(self.data), Settings(loss, learning_rate, batch_size, lam, momentum), self._update)

    @property
    def model(self) -> linear.Model | None:
        return self.run.model

    def tick(self) -> None:
        self.run.advance(self.run.stride)
        self.running = not self.run.finished

    def function_changed(self) -> None:
        self._runs.clear()
        if self.run.taken:
            self.run.outdated, self.running = True, False

    def draw(self) -> Node:
        run = self.run
        loss = "diverged" if run.failure else ui.hinge_figure(run.loss[-1]) if run.loss else "–"
        titles = {key: loss.title for key, loss in losses.LOSSES.items()}
        ladders = [
            ui.ladder(title, getattr(run.settings, name), values, partial(self._change, name))
            for name, (title, values) in LADDERS.items()
        ]
        return ui.column(
            ui.toolbar(
                ui.button("Stop" if self.running else "Start", self._start_or_stop, main=True),
                ui.button("One step", self._one_step, disabled=run.finished),
                ui.button("Reset", self._reset),
                ui.choice("Loss", run.settings.loss, titles, partial(self._change, "loss")),
            ),
            ui.row(ui.column(*ladders[::2]), ui.column(*ladders[1::2])),
            panels.charts(run, self._earlier),
            panels.templates(run, self.data),
            ui.row(
                ui.readout("Steps", str(run.taken), remark=f"of {run.planned}"),
                ui.readout("Minibatch loss", loss),
                ui.readout("Validation accuracy", 100 * run.validation[-1] if run.loss else "–", 1, remark="%"),
            ),
            ui.note(run.failure, "problem") if run.failure else None,
            ui.note("This run used your earlier momentum_step. Start begins anew.", "plain") if run.outdated else None,
            ui.note(f"{len(run.split.y):,} training images. The learning rate falls from your setting to 0 in a run."),
        )

    def _update(self, *arguments: Any) -> tuple[Floats, Floats]:
        # After a fault the library finishes the run, or the next call that works would wipe the message.
        step = optimise.momentum_step if self._step.problem else self._step
        return step(*arguments)

    def _start_or_stop(self) -> None:
        if self.run.finished:
            self._restart(self.run.settings)
        self.running = not self.running

    def _one_step(self) -> None:
        self.running = False
        self.run.advance(1)

    def _reset(self) -> None:
        self._restart(self.run.settings)
        self.running, self._earlier, self._runs = False, None, {}

    def _change(self, name: str, value: Any) -> None:
        if value != getattr(self.run.settings, name):
            settings = replace(self.run.settings, **{name: value})
            if self.run.taken:
                self._runs[self.run.settings] = self.run
            self._restart(settings)
            self.run, self.running = self._runs.pop(settings, self.run), False
            if self._earlier is self.run:
                self._earlier = next(reversed(self._runs.values()), None)

    def _restart(self, settings: Settings) -> None:
        if self.run.taken:
            self._earlier = self.run
        self.run = Run(self.run.split, settings, self._update)
