"""Searches for the fewest and smallest edits that make an answer pass. The edits are evidence, and are never shown."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from hingelab.checks import values
from hingelab.checks.diagnosis import edits, milestones
from hingelab.checks.diagnosis.edits import SWAP, TERM, WRAP, Edit
from hingelab.checks.diagnosis.experiments import Experiments, Version
from hingelab.checks.diagnosis.listing import Place
from hingelab.checks.diagnosis.machine import OutOfWork

EDIT_COST = 30  # of making an edit
MOST_STEPS = 3
LEADS = 3  # the edits that are followed up, from one version

INTEGERS = (
    "It goes wrong when {names} holds integers, and not when the same numbers are floats. "
    "An integer array drops fractions, and uint8 wraps around below 0 and above 255."
)


@dataclass(frozen=True)
class Step:
    """One edit, and the version that it leads to. `places` are the lines at which an edit does equally well."""

    version: Version
    places: tuple[Place, ...]
    size: int
    cause: str = ""
    edit: Edit | None = None  # None if arguments were turned into floats


class Search:
    """`run` returns steps after which every case passes. Failing that, `partial` may hold one that repairs many."""

    def __init__(self, lab: Experiments, original: Version) -> None:
        self.lab, self.original = lab, original
        self.partial: Step | None = None
        self._tried: defaultdict[Version, list[Step]] = defaultdict(list)  # the promising steps from each version

    def run(self) -> list[Step]:
        """Tries small edits, then a second edit after the most promising, and only then the larger edits."""
        with suppress(OutOfWork):
            for sizes in ((SWAP, WRAP), (TERM,)):
                if found := self._extend([], sizes):
                    return found
        return []

    def _extend(self, path: list[Step], sizes: tuple[int, ...]) -> list[Step]:
        version = path[-1].version if path else self.original
        with suppress(OutOfWork):
            for size in sizes:
                for step in self._promising(version, size):
                    self._tried[version].append(step)
        with self.lab.machine.overtime():
            if found := self._finished(path):
                return found
            leads = self._leads(version) if len(path) + 1 < MOST_STEPS else []
        for rank, lead in enumerate(leads[: 1 if path else LEADS]):
            clear = not rank and len(self.lab.failing(lead.version)) < len(self.lab.failing(version))
            wanted = (SWAP, WRAP, TERM) if TERM in sizes and not rank else (SWAP, WRAP)
            untried = tuple(size for size in wanted if lead.version not in self._tried or size == TERM)
            if untried and (clear or not path) and (found := self._extend([*path, lead], untried)):
                return found
        return []

    def _finished(self, path: list[Step]) -> list[Step]:
        """The path with a last step that passes every case, less any earlier step that turns out not to be needed."""
        version = path[-1].version if path else self.original
        passing = [step for step in self._tried[version] if not self.lab.failing(step.version)]
        if not passing:
            return []
        steps = [*path, self._best(version, passing)]
        for step in path:
            rest = [other for other in steps if other is not step]
            if not any(other.edit and other.edit.before is not None for other in steps):
                without = self.original
                for other in rest:
                    listing = other.edit.apply(without.listing) if other.edit else without.listing
                    without = Version(listing, without.floats if other.edit else other.version.floats)
                if not self.lab.failing(without):
                    steps = rest
        return steps

    def _best(self, version: Version, equals: list[Step]) -> Step:
        """Of steps with the same results, the one most likely to mend the fault and not to make up for it elsewhere.

        That is the one after which most lines give milestones, and then the smallest. A tie keeps all the lines.
        """
        by_floats = next((step for step in equals if step.edit is None), None)
        smallest = {step.places: step for step in sorted(equals, key=lambda step: -step.size) if step.edit}
        if by_floats:
            mends_at_source = [step for step in smallest.values() if step.places[0].number < by_floats.places[0].number]
            if by_floats.places in smallest or not mends_at_source:
                return by_floats
            return replace(self._best(version, mends_at_source), cause=by_floats.cause)
        merit = {step: (len(self.lab.reached(step.version)), -step.size) for step in smallest.values()}
        best = [step for step in merit if merit[step] == max(merit.values())]
        return replace(best[0], places=tuple(sorted(step.places[0] for step in best)))

    def _leads(self, version: Version) -> list[Step]:
        """The steps worth following up, best first: they repair cases, reach milestones or reveal a known mistake."""
        lab, before = self.lab, set(self.lab.failing(version))
        alike = defaultdict(list)
        for step in self._tried[version]:
            results = tuple(run.error or str(milestones.mark(run.result)) for run in lab.runs(step.version))
            alike[results, tuple(lab.failing(step.version))].append(step)
        merit = {}
        for (_, failing), steps in sorted(alike.items(), key=lambda group: len(group[0][1]))[:10]:
            step = self._best(version, steps)
            gained = len(lab.reached(step.version)) - len(lab.reached(version))
            repaired, broken = before - set(failing), set(failing) - before
            known = bool(lab.known_mistake(step.version)) and not lab.known_mistake(version)
            merit[step] = 4 * (len(repaired) - 2 * len(broken)) / len(before) + 1.5 * gained + 1.5 * known - step.size / 9
            if version is self.original and not broken and gained >= 0 and self._convincing(repaired, before):
                best = self.partial and len(lab.failing(self.partial.version))
                self.partial = step if best is None or len(failing) < best else self.partial
        return sorted((step for step in merit if merit[step] > 0), key=lambda step: -merit[step])

    def _convincing(self, repaired: set[int], failed: set[int]) -> bool:
        """Whether so many cases were repaired, with so many different numbers in their results, that it is no luck."""
        rows = [milestones.numbers(self.lab.expected[case]) for case in repaired]
        evidence = sum(4 * len(set(row[row % 1 != 0])) + (row.size > 1) * row.size for row in rows)
        return len(repaired) >= max(2, 0.4 * len(failed)) and evidence >= 16

    def _promising(self, version: Version, size: int) -> Iterator[Step]:
        """The steps that, on one of a few failing cases, give the right result, a known wrong one or a milestone."""
        lab = self.lab
        failing = [case for case in lab.failing(version) if case in lab.visible] or lab.failing(version)
        with_milestones = [case for case in failing if case in lab.exercise.milestones.cases]
        probe = with_milestones[min(1, len(with_milestones) - 1)] if with_milestones else failing[len(failing) // 2]
        second = next((case for case in failing[len(failing) // 4 :] if case != probe), None)
        reached, now = lab.reached(version), lab.runs(version)
        known = {milestones.mark(values.decode(one.outcomes[probe].value)) for one in lab.exercise.mistakes if probe in lab.visible}
        known -= {milestones.mark(now[probe].result), milestones.mark(None)}
        marks = {milestones.mark(one[probe]) for one in lab.milestones if probe in one}
        marks -= set(map(milestones.mark, lab.readings(version, probe).values()))
        solved, hints = set(), defaultdict[Any, int](int)

        def keep(at: int, value: Any, variables: Any) -> Any:
            if at == edit.at:
                given.append(milestones.numbers(value).copy())
            return value

        if size == SWAP:
            yield from self._with_floats(version, failing)
        for edit in self._edits(version, size, failing):
            if edit.at in solved:
                continue
            lab.machine.work += EDIT_COST
            edited = Version(edit.apply(version.listing), version.floats)
            given: list[np.ndarray] = []
            run = lab.run(edited, probe, keep if marks and edit.at not in reached and size < TERM else None)
            if lab.right(run, probe):
                sign: Any = "right"
            elif given and milestones.mark(given) in marks:
                sign = milestones.mark(given)
            elif run.error:
                continue
            elif known and milestones.mark(run.result) in known:
                sign = milestones.mark(run.result)
            elif second is not None and size < TERM and lab.right(lab.run(edited, second), second):
                sign = "right on another"
            else:
                continue
            hints[edit.at, sign] += 1
            if hints[edit.at, sign] > 3 and not (sign == "right" and self._passes(edited, failing)):
                continue
            if not lab.failing(edited):
                solved.add(edit.at)
            yield Step(edited, (edit.line.place,), size, edit.cause, edit)

    def _passes(self, version: Version, cases: list[int]) -> bool:
        return all(self.lab.right(self.lab.run(version, case), case) for case in reversed(cases))

    def _edits(self, version: Version, size: int, failing: list[int]) -> Iterator[Edit]:
        """The edits of all lines in turn, so that a search which runs out of work has treated the lines alike."""
        lab = self.lab
        variables = lab.run(version, failing[-1], record=True).variables
        arguments = lab.arguments[failing[-1]]
        if size > SWAP and lab.machine.reads_large_data:  # which an added axis could multiply beyond any memory
            return
        lines = []
        for at in range(len(version.listing)):
            there = variables.get(at) or max([arguments, *variables.values()], key=len)
            ranks = {name: int(getattr(one, "ndim", isinstance(one, list))) for name, one in there.items() if not callable(one)}
            lines.append(edits.of_line(version.listing, at, size, ranks))
        yield from (edit for row in zip_longest(*lines) for edit in row if edit)

    def _with_floats(self, version: Version, failing: list[int]) -> Iterator[Step]:
        """Steps that give the answer floats for integers, each placed at the first line whose numbers then change."""
        lab = self.lab
        kinds = {name: {np.asarray(one[name]).dtype.kind for one in lab.arguments if isinstance(one[name], np.ndarray)} for name in lab.arguments[0]}
        names = tuple(name for name, found in kinds.items() if "u" in found or found == {"i", "f"})
        if not names or version.floats:
            return
        floated = Version(version.listing, names)
        for case in failing:
            before, after = lab.run(version, case, record=True), lab.run(floated, case, record=True)
            changed = [
                at
                for (at, old), (_, new) in zip(before.held, after.held, strict=False)
                if not milestones.alike(milestones.numbers(old), milestones.numbers(new))
            ] + [before.last] * bool(before.error and not after.error)
            if changed:
                cause = INTEGERS.format(names=" or ".join(f"`{name}`" for name in names))
                yield Step(floated, (version.listing[changed[0]].place,), SWAP, cause)
                return
