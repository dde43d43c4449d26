"""Reads the answer to a question as people type it, and judges it."""

import math
import re
from fractions import Fraction
from typing import Any

import numpy as np

from hingelab.checks.records import Edition, Question, Verdict

UNREADABLE = "unreadable answer"  # as a verdict's `mistake`
# Between digits a space goes only if it groups thousands: "2 1/5" is not 21/5.
NO_PART_OF_A_NUMBER = r"^[≈~=]|\.$|np\.|math\.|(?<![\d\s])\s+|\s+(?![\d\s])|\s(?=\d{3}\b)"
ASKS_FOR_PER_CENT = r"(?i)\b(in per ?cent|percentage|per 100)\b"


class Malformed(ValueError):
    """An answer that cannot be read. The message says how to write it."""


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, str):
        return not answer.strip()
    return answer is None or (isinstance(answer, list | tuple) and not answer)


def fill_verdict(question: Question, answer: Any, edition: Edition, verdict: Verdict) -> None:
    """Judges an answer and fills in `verdict`, which arrives as "untried".

    The study edition explains the options that were chosen, and the key explains all. A course only records the answer.
    """
    if not _is_blank(answer):
        try:
            if question.kind == "number":
                _judge_number(question, read_number(question, answer), edition, verdict)
            else:
                _judge_choice(question, read_letters(question, answer), edition, verdict)
        except Malformed as error:
            verdict.state, verdict.seen, verdict.mistake = "wrong", str(error), UNREADABLE
    if verdict.state == "recorded":
        verdict.advice = "Whether it is right comes with your feedback."
    elif verdict.state == "right" or edition == "key":
        verdict.notes = explanation(question)


def explanation(question: Question) -> list[str]:
    """The right answer with its reason, or one line on each option."""
    if question.kind == "number":
        return [f"The answer is {float(question.answer):.6g}. {question.why}"]
    return [_explain_option(question, letter) for letter in question.lettered]


def read_letters(question: Question, answer: Any) -> list[str]:
    """The letters that an answer chooses, in alphabetical order. Raises `Malformed` if they cannot be read."""
    allowed = list(question.lettered)
    letters: set[str] = set()
    for entry in answer if isinstance(answer, list | tuple | set | np.ndarray) else [answer]:
        letters |= _letters_in(str(entry), question)
    several = question.kind == "choices"
    if not letters or not letters <= set(allowed) or (len(letters) > 1 and not several):
        form = 'letters, such as `"A, C"`,' if several else 'one letter, such as `"A"`,'
        raise Malformed(f"Answer with {form} from A to {allowed[-1]}.")
    return sorted(letters)


def _letters_in(text: str, question: Question) -> set[str]:
    """The letters in a text such as "a and c", or the letter of the option that the text quotes."""

    def plain(words: str) -> str:
        return re.sub(r"[\s`*]|\.\s*$", "", words.upper())

    without_filler = re.sub(r"\b(AND|OPTIONS?|ANSWERS?)\b", " ", text.upper())
    if not re.fullmatch(r"\W*[A-Z]\W*", without_filler):
        for letter, option in question.lettered.items():
            if re.fullmatch(rf"(\(?{letter}[).:]*)?{re.escape(plain(option.text))}", plain(text)):
                return {letter}
    return set(re.findall(r"\w", without_filler))


def read_number(question: Question, answer: Any) -> float:
    """The number in an answer such as 2.5, "1/3" or "40%". Raises `Malformed` if there is none."""
    if isinstance(answer, np.ndarray) and answer.size == 1:
        answer = answer.item()
    if isinstance(answer, int | float) and not isinstance(answer, bool) and not math.isnan(answer):
        return float(answer)
    if isinstance(answer, tuple) or (isinstance(answer, str) and "," in answer):
        raise Malformed("Write one number without commas: `2.5`, not `2,5`, and `1000`, not `1,000`.")
    text = re.sub(NO_PART_OF_A_NUMBER, "", str(answer).lower().strip()).replace("−", "-").replace("∞", "inf")
    text = re.sub(r"per ?cent$", "%", text)
    try:
        number = float(Fraction(text)) if "/" in text else float(text.removesuffix("%"))
    except (ValueError, ZeroDivisionError, OverflowError):
        number = math.nan
    if math.isnan(number):
        raise Malformed("Answer with one number, or an expression without quotes: `2.5`, `np.log(3)` or `np.inf`.")
    if text.endswith("%") and not re.search(ASKS_FOR_PER_CENT, question.prompt):
        return number / 100
    return number


def _judge_number(question: Question, number: float, edition: Edition, verdict: Verdict) -> None:
    def near(text: str) -> bool:
        return math.isclose(number, float(text), rel_tol=1e-9, abs_tol=question.tolerance + 1e-9)

    verdict.seen = f"You answered {number:.10g}."
    if edition == "course":
        verdict.state = "recorded"
    elif near(question.answer):
        verdict.state = "right"
    else:
        known = [option.why for option in question.options if near(option.text)]
        verdict.state, verdict.advice = "wrong", known[0] if len(known) == 1 else ""
        verdict.mistake = verdict.advice or "another number"


def _judge_choice(question: Question, chosen: list[str], edition: Edition, verdict: Verdict) -> None:
    right = question.right_letters
    verdict.seen = f"You chose {', '.join(chosen)}."
    if edition == "course":
        verdict.state = "recorded"
    elif chosen == right:
        verdict.state = "right"
    else:
        verdict.state, verdict.mistake = "wrong", f"chose {', '.join(chosen)}"
        verdict.notes = [_explain_option(question, letter) for letter in chosen if letter not in right]
        if question.kind == "choices" and set(right) - set(chosen):
            verdict.advice = "At least one true option is missing."


def _explain_option(question: Question, letter: str) -> str:
    option = question.lettered[letter]
    return f"{letter}. {option.text.rstrip('.')} — {'yes' if option.right else 'no'}. {option.why}"
