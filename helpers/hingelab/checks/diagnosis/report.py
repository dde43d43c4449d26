"""What the search for a faulty line hands back."""

from dataclasses import dataclass, field

from hingelab.checks.diagnosis import variables
from hingelab.checks.diagnosis.listing import Place


@dataclass(frozen=True)
class Finding:
    """`claim` has `{}` where the lines are named. Several places mean that the experiments could not choose."""

    claim: str
    places: tuple[Place, ...] = ()
    cause: str = ""


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    rows: list[variables.Row] = field(default_factory=list)  # on the smallest failing input
    inputs: list[tuple[str, str, str]] = field(default_factory=list)  # its arguments' names, shapes and values
