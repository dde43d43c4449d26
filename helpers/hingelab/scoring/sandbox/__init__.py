"""Runs a student's notebook in confined, limited, throw-away processes.

    grader (`client`, holds the key)  ->  `supervisor` (holds nothing, enforces limits)  ->  `child` (runs the `shell`)

The supervisor starts from a fresh interpreter and never reads a job, so a child forked from it inherits no key, no
seed and no classmate's work.
"""
