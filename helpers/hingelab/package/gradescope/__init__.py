"""Gradescope's autograder: `build` makes the zip on the instructor's machine, and `run` grades inside Gradescope."""
