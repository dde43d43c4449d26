"""Keeps nbgrader's list of students, and what was made from their submissions, in step with what is collected."""

import re
import shutil

from nbgrader.api import Student

from hingelab.course.assignment import Assignment
from hingelab.course.gradebook import LessonGradebook
from hingelab.course.roster import Roster


def enrol(assignment: Assignment, roster: Roster) -> None:
    """Puts the lesson's students in the gradebook, and names everyone there who has no name yet."""
    gradebook = assignment.course.gradebook
    students = {student.id: student for student in gradebook.students}
    for id in roster.accounts.keys() & assignment.students() - students.keys():
        students[id] = Student(id=id)
        gradebook.db.add(students[id])
    for id, student in students.items():
        name = re.sub("[<>]", "", roster.name(id))  # Formgrader puts names into its pages as HTML
        if name and not (student.first_name or student.last_name):
            student.first_name, _, student.last_name = name.rpartition(" ")
    gradebook.db.commit()


def withdraw(assignment: Assignment, roster: Roster, students: list[str]) -> None:
    """Forgets submissions that were collected by mistake, unless someone has marked them by hand."""
    gradebook, book = assignment.course.gradebook, LessonGradebook(assignment)
    for student in students:
        if entry := book.entry(student):
            if any(mark.by_hand for mark in entry.marks.values()) or any(entry.comments.values()):
                continue
            gradebook.remove_submission(assignment.name, student)
        for made in (assignment.autograded(student), assignment.feedback(student)):
            shutil.rmtree(made.parent, ignore_errors=True)
        known_only_here = student in book.names() and student not in roster.accounts
        if known_only_here and not gradebook.find_student(student).submissions:
            gradebook.remove_student(student)
