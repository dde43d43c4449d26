"""Writes what the gradebook now says into each student's feedback page and the class report."""

from hingelab.course.assignment import Assignment
from hingelab.course.gradebook import LessonGradebook
from hingelab.grade import autograded
from hingelab.results.feedback import Feedback
from hingelab.results.grades import lesson_grades
from hingelab.results.report import Report


def publish(assignment: Assignment, regraded: set[str]) -> Report:
    """Runs for everyone every time, because manual grades, comments and due dates change without a regrade."""
    book = LessonGradebook(assignment)
    feedback, report = Feedback(assignment), Report(assignment, regraded)
    for lesson_grade in lesson_grades(assignment):
        report.add(lesson_grade)
        if lesson_grade.entry:
            if lesson_grade.late_penalty != (lesson_grade.entry.late_penalty or 0.0):
                book.set_late_penalty(lesson_grade.entry, lesson_grade.late_penalty or None)
                book.commit()
            student = lesson_grade.student
            autograded.copy_sidecars(assignment.submitted(student), assignment.autograded(student).parent)
            feedback.write(lesson_grade)
    report.write()
    return report
