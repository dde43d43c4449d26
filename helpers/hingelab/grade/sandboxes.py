"""The sandboxes of one run. Each takes time to warm up, so there are no more than submissions to grade."""

import os
from contextlib import ExitStack
from pathlib import Path

from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.self_test import verify
from hingelab.scoring.sandbox.settings import Kernel, Limits, Unconfined

_MOST_SANDBOXES = 16  # more would only wait for the one process that judges and records


class Sandboxes(ExitStack):
    """A context that ends them all."""

    def __init__(
        self, root: Path, sandboxed: bool = True, jobs: int | None = None, limits: Limits | None = None
    ) -> None:
        super().__init__()
        self._root, self._sandboxed, self._limits = root, sandboxed, limits
        self._most = jobs or _cores()
        self._started: list[Sandbox] = []

    def start(self, submissions: int) -> None:
        """Starts enough for that many submissions, without waiting for them."""
        isolation = Kernel([str(self._root)]) if self._sandboxed else Unconfined()
        while len(self._started) < min(submissions, self._most):
            self._started.append(self.enter_context(Sandbox(isolation, self._limits)))

    def tested(self, submissions: int) -> list[Sandbox]:
        """Enough for that many submissions. Raises UserError if one fails the test of its guards."""
        self.start(submissions)
        if self._sandboxed:
            for sandbox in self._started:
                verify(sandbox, self._root / "private")
        return self._started


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_SANDBOXES)
