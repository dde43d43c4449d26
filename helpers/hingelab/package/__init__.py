"""What leaves the course as a bundle: the handout, the Gradescope autograder and a sample class."""
