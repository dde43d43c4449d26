"""The second stage: `submitted/` -> scores in the gradebook, and `autograded/`."""
