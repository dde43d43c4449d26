"""Shows a wrong answer's verdict at once, and adds the faulty line to the same output when the search ends."""

from collections.abc import Callable

from IPython.display import DisplayHandle

from hingelab.checks import render
from hingelab.checks.diagnosis import telling
from hingelab.checks.diagnosis.report import Finding, Report
from hingelab.checks.records import Verdict


def show(verdict: Verdict, offer: str, footer: str, search: Callable[[], Report]) -> None:
    """`offer` ends the plain text, and `footer` the HTML."""

    def bundle(report: Report, note: str = "") -> dict[str, str]:
        where = telling.html(report, verdict.label) + note
        return {
            "text/plain": f"{render.text(verdict, telling.text(report, verdict.label))}\n{offer}".strip(),
            "text/html": render.html(verdict, telling.folded_variables(report) + footer, where),
        }

    output, report = DisplayHandle(), Report()
    output.display(bundle(report, render.paragraphs(["<em>Looking for the line…</em>"])), raw=True)
    try:
        report = search()
    except KeyboardInterrupt:
        report = Report([Finding("The search for the line was interrupted.")])
    except Exception as error:  # the verdict stands, whatever odd code has done to the search
        report = Report([Finding(f"The search for the line could not follow this code ({type(error).__name__}).")])
    output.update(bundle(report), raw=True)
