"""The third stage: the gradebook -> each student's grade, their feedback page and the class report."""
