"""The worked example of docs/authoring.md, and a lesson whose exercises call each other."""

import re
from pathlib import Path

from hingelab import content

NAME = "09_normalising"
_MANUAL = (content.ROOT / "docs" / "authoring.md").read_text("utf-8")
TEXT, CHECKS = re.findall(r"```python\n(.*?)```", _MANUAL, re.DOTALL)
# The lesson that goes with CHECKS.
WITHOUT_CHECKS = re.sub(r"(?s)# %% check=.*?(?=# %%)", "", TEXT).replace('answer="centre"', 'answer="centre" points=2')
NET = Path(__file__).with_name("net.txt").read_text("utf-8")
