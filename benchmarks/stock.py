"""nbgrader's own execution, which is the peer in tests and benchmarks."""

from pathlib import Path


def make_stock(root: Path) -> Path:
    """Takes hingelab out of a course's config, so that `nbgrader autograde` runs whole notebooks, with no sandbox."""
    config = root / "nbgrader_config.py"
    lines = config.read_text(encoding="utf-8").splitlines(keepends=True)
    config.write_text("".join(line for line in lines if "configure" not in line), encoding="utf-8")
    return root
