"""Finds a simple rule that turns the expected numbers into a learner's on every case: a sign, a factor, an offset."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hingelab.checks import coerce, compare
from hingelab.checks.trials import Trial

# The course's notation: what the axes of an argument are called.
AXES = {"scores": "NC", "X": "ND", "W": "CD", "A": "MD", "B": "ND", "distances": "MN", "y": "N"}


@dataclass
class Pattern:
    kind: str
    seen: str  # follows "Your result"
    advice: str


def find_pattern(results: list[tuple[Trial, Any, Any]], tolerance: float) -> Pattern | None:
    """The first pattern that fits, or None. `results` holds each trial with the value it got and the value expected."""
    arrays = [(trial, coerce.as_array(value), coerce.as_array(wanted)) for trial, value, wanted in results]
    rows = [
        (_named_sizes(trial), got, expected)
        for trial, got, expected in arrays
        if got is not None and expected is not None and got.dtype.kind == expected.dtype.kind == "f"
        if got.shape == expected.shape and compare.finite(got) and compare.finite(expected) and got.size
    ]
    # One case fits any factor and any offset.
    if sum(not compare.same(got, expected, tolerance) for _, got, expected in rows) < 2:
        return None
    scope = "on every case" if len(rows) == len(results) else "on every case that gives a comparable result"

    def fits(predictions: Iterator[np.ndarray]) -> bool:
        return all(compare.same(row[1], guess, 10 * tolerance) for row, guess in zip(rows, predictions, strict=True))

    if not any(got.any() for _, got, _ in rows):
        return Pattern("all zero", f"is 0 {scope}", "Is what you compute ever stored in what you return?")
    if fits(expected for _, _, expected in rows):
        return Pattern(
            "imprecise", f"is close, but not close enough, {scope}", "Do you round, or add a small constant?"
        )
    if fits(-expected for _, _, expected in rows):
        return Pattern("wrong sign", f"has the right size but the wrong sign {scope}", "Check each minus sign.")
    fractions = any((expected % 1).any() for _, _, expected in rows)
    if fractions and all(_truncated(got, expected) for _, got, expected in rows):
        advice = "An array of integers drops the fraction of what is stored in it. Which dtype does yours have?"
        return Pattern("truncated", f"is the expected one with its fractions cut off, {scope}", advice)

    gaps = np.concatenate([(expected - got).ravel() for _, got, expected in rows])
    if (np.abs(gaps - 256 * np.round(gaps / 256)) < tolerance).all():
        advice = "An array of uint8 wraps around below 0 and above 255. Which dtype do your arrays have?"
        return Pattern("wraps around", "is wrong only by multiples of 256", advice)

    for name in rows[0][0]:
        if not all(name in sizes for sizes, _, _ in rows):
            continue
        if fits(expected * sizes[name] for sizes, _, expected in rows):
            return Pattern("factor", f"is {name} times too large {scope}", "Is a sum standing where a mean should?")
        if fits(expected / max(sizes[name], 1) for sizes, _, expected in rows):
            return Pattern("factor", f"is {name} times too small {scope}", "Do you divide, or average, once too often?")
        for sign, way in ((1, "large"), (-1, "small")):
            if fits(expected + sign * sizes[name] for sizes, _, expected in rows):
                return Pattern("offset", f"is too {way} by exactly {name} {scope}", "Which terms do you count?")

    got = np.concatenate([got.ravel() for _, got, _ in rows])
    expected = np.concatenate([expected.ravel() for _, _, expected in rows])
    off = ~compare.close(got, expected, 100 * tolerance)
    wrong_only_when_large = off.any() and expected[off].min() > 40 and (~off).sum() >= 3
    # Pixels that wrap around also give too little, so a cap must show on a case without them.
    on_floats = any(not trial.right_value and not _has_pixels(trial) for trial, _, _ in results)
    if wrong_only_when_large and on_floats and got[off].min() > 1 and (got[off] < expected[off] / 2).all():
        advice = "Something caps it. Do you clip, or add a small constant before a log or a division?"
        return Pattern("capped", "is right while the answer is small, but too small once it is large", advice)
    largest = np.abs(expected).argmax()
    factor, offset = got[largest] / (expected[largest] or 1.0), float(np.median(got - expected))
    if fits(expected * factor for _, _, expected in rows):
        advice = "Look for a 2 that is missing or extra." if round(factor, 3) in (2, 0.5) else "Which constant is off?"
        return Pattern("factor", f"is {factor:.4g} times the expected one {scope}", advice)
    if fits(expected + offset for _, _, expected in rows):
        way = "large" if offset > 0 else "small"
        return Pattern(
            "offset", f"is too {way} by exactly {abs(offset):.4g} {scope}", "Which term is extra, or missing?"
        )
    return None


def _has_pixels(trial: Trial) -> bool:
    return any(isinstance(value, np.ndarray) and value.dtype == np.uint8 for value in trial.inputs.values())


def _truncated(got: np.ndarray, expected: np.ndarray) -> bool:
    """Whether `got` is `expected` without its fractions. An expected 2 may have been 1.9999999, and so be cut to 1."""
    return bool(((got == np.trunc(expected)) | (got == np.trunc(expected * (1 - 1e-9)))).all())


def _named_sizes(trial: Trial) -> dict[str, int]:
    """The lengths of the inputs' axes under the course's names, such as {"N": 4, "C": 3}."""
    sizes: dict[str, int] = {}
    for name, value in trial.inputs.items():
        if isinstance(value, np.ndarray) and value.ndim:
            for axis, length in zip(AXES.get(name, [f"`len({name})`"]), value.shape, strict=False):
                sizes.setdefault(axis, length)
    if "N" in sizes and "C" in sizes:
        sizes |= {"C - 1": sizes["C"] - 1, "N·C": sizes["N"] * sizes["C"]}
    return sizes
