"""The worked example of docs/authoring.md, and a lesson whose exercises call each other."""

import re
from pathlib import Path

from hingelab import content

NAME = "09_normalising"
TEXT = re.search(r"```python\n(.*?)```", (content.ROOT / "docs" / "authoring.md").read_text("utf-8"), re.DOTALL)[1]
NET = Path(__file__).with_name("net.txt").read_text("utf-8")
