"""Searches for the fewest and smallest edits that make an answer pass. The edits are evidence, and are never shown."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from hingelab.checks.diagnosis import milestones
from hingelab.checks.diagnosis.edits import SWAP, TERM, WRAP
from hingelab.checks.diagnosis.experiments import Experiments, Version
from hingelab.checks.diagnosis.machine import OutOfWork
from hingelab.checks.diagnosis.screening import Screen, Step

MOST_STEPS = 3
MOST_LEADS = 8  # the steps from one version that are weighed up
STRONG = 1.0  # the merit from which a lead is followed before larger edits are tried

Path = tuple[Step, ...]


class Search:
    """`run` returns steps after which every case passes. Failing that, `partial` may hold one that repairs many."""

    def __init__(self, lab: Experiments, original: Version) -> None:
        self.lab, self.original = lab, original
        self.partial: Step | None = None

    def run(self) -> Path:
        """Tries the most promising thing next: small edits, then further edits after a good one, then larger edits."""
        agenda: dict[tuple[Path, tuple[int, ...]], float] = {((), (SWAP, WRAP)): 9.0, ((), (TERM,)): STRONG}
        met = {self.original}
        found: Path = ()
        while agenda and self.lab.machine.work < self.lab.machine.most_work:
            path, sizes = max(agenda, key=lambda task: agenda[task])
            promise, version = agenda.pop((path, sizes)), path[-1].version if path else self.original
            steps: list[Step] = []
            with suppress(OutOfWork):
                screen = Screen(self.lab, version)
                for size in sizes:
                    steps.extend(screen.steps(size))
            with self.lab.machine.overtime():
                if passing := [step for step in steps if not self.lab.failing(step.version)]:
                    found = self._without_needless((*path, self._best(passing)))
                    # Two small edits may only imitate one larger edit, so that gets its turn.
                    agenda = {task: 1.0 for task in agenda if not task[0] and len(found) > 1}
                if found:
                    continue
                leads = self._leads(version, steps) if len(path) + 1 < MOST_STEPS else {}
            for rank, (lead, merit) in enumerate(leads.items()):
                if lead.version not in met:
                    met.add(lead.version)
                    merit = min(merit, promise) / (1 + rank / 2) / (1 + len(path))
                    agenda |= {((*path, lead), (size,)): merit / size for size in (SWAP, WRAP, TERM)}
        return found

    def _without_needless(self, path: Path) -> Path:
        """The path less any step without which every case passes too."""
        if any(step.edit and step.edit.before is not None for step in path[:-1]):  # a move renumbers the later edits
            return path
        for step in path[:-1]:
            rest, without = tuple(other for other in path if other is not step), self.original
            for other in rest:
                listing = other.edit.apply(without.listing) if other.edit else without.listing
                without = Version(listing, without.floats if other.edit else other.version.floats)
            if not self.lab.failing(without):
                path = rest
        return path

    def _best(self, equals: list[Step]) -> Step:
        """Of steps with the same results, the one most likely to mend the fault and not to make up for it elsewhere.

        That is the one after which most lines give milestones, and then the smallest. Doubt keeps several lines.
        """
        smallest = {step.places: step for step in sorted(equals, key=lambda step: -step.size) if step.edit}
        if by_floats := next((step for step in equals if step.edit is None), None):
            makers = [step for place, step in smallest.items() if place[0] in by_floats.places[:-1]]
            return replace(makers[0], cause=by_floats.cause) if makers else by_floats
        merit = {step: (len(self.lab.reached(step.version)), -step.size) for step in smallest.values()}
        best = [step for step in merit if merit[step] == max(merit.values())]
        least = min(step.size for step in merit)
        if best[0].size > least:  # the milestones and the size disagree
            best.append(max((step for step in merit if step.size == least), key=lambda step: merit[step]))
        return replace(best[0], places=tuple(sorted(step.places[0] for step in best)))

    def _leads(self, version: Version, steps: list[Step]) -> dict[Step, float]:
        """The steps worth following up, best first, each with its merit."""
        lab, before = self.lab, set(self.lab.failing(version))
        alike = defaultdict(list)
        for step in steps:
            alike[tuple(run.error or str(milestones.mark(run.result)) for run in lab.runs(step.version))].append(step)

        def first_merit(step: Step) -> float:
            failing = set(lab.failing(step.version))
            repaired = (len(before - failing) - 2 * len(failing - before)) / len(before)
            closer = lab.closeness(step.version) - lab.closeness(version)
            gained = lab.progress(step.version) - lab.progress(version)
            return 3 * repaired + 3 * closer + 1.5 * gained + 1.5 * step.near - step.size / 20

        merit = {}
        best = sorted(map(self._best, alike.values()), key=first_merit, reverse=True)[:MOST_LEADS]
        for step in best:
            reveals = bool(lab.known_mistake(step.version)) and not lab.known_mistake(version)
            merit[step] = first_merit(step) + 1.5 * reveals
        leads = {step: merit[step] for step in sorted(merit, key=lambda step: -merit[step]) if merit[step] > 0}
        if version is self.original and not self.partial:
            self.partial = next(filter(self._convincing, leads), None)
        return leads

    def _convincing(self, step: Step) -> bool:
        """Whether a step breaks nothing, and repairs so many cases, with such varied results, that it is no luck."""
        lab = self.lab
        before, after = set(lab.failing(self.original)), set(lab.failing(step.version))
        rows = [milestones.numbers(lab.expected[case]) for case in before - after]
        evidence = sum(4 * len(set(row[row % 1 != 0])) + (row.size > 1) * row.size for row in rows)
        harmless = after <= before and len(lab.reached(step.version)) >= len(lab.reached(self.original))
        return harmless and len(rows) >= max(2, 0.4 * len(before)) and evidence >= 16
