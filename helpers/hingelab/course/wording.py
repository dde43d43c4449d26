"""Pieces of what the commands print."""

from collections.abc import Iterator, Sequence

from hingelab.scoring.submissions import printable


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"{title}:"
    for item in items:
        yield f"  {printable(item)}"
