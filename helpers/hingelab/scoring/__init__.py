"""A saved notebook -> verdicts. `score.score` does it for `grade`, `progress`, the start page and Gradescope."""
