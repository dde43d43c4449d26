"""Writes what the gradebook now says into each student's feedback page and the class report."""

from collections.abc import Iterable

from hingelab.course.assignment import Assignment
from hingelab.course.gradebook import LessonGradebook
from hingelab.grade import autograded
from hingelab.results.feedback import Feedback
from hingelab.results.grades import LessonGrade, lesson_grades
from hingelab.results.report import Report


def publish(assignment: Assignment, regraded: set[str]) -> Report:
    """Brings everyone's late penalty and page up to date, since marks and due dates change without a regrade."""
    book = LessonGradebook(assignment)

    def entered(grade: LessonGrade) -> LessonGrade:
        if grade.entry:
            if grade.late_penalty != (grade.entry.late_penalty or 0.0):
                book.set_late_penalty(grade.entry, grade.late_penalty or None)
                book.commit()
            autograded.copy_sidecars(assignment.submitted(grade.student), assignment.autograded(grade.student).parent)
        return grade

    return write_pages(assignment, map(entered, lesson_grades(assignment)), regraded)


def write_pages(assignment: Assignment, grades: Iterable[LessonGrade], regraded: set[str]) -> Report:
    """Makes the feedback pages and the class report show these grades."""
    feedback, report = Feedback(assignment), Report(assignment, regraded)
    for grade in grades:
        report.add(grade)
        if grade.entry:
            feedback.write(grade)
    report.write()
    return report
