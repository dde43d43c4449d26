"""`python -m benchmarks` runs every benchmark beside its peer, each in a fresh process."""

import subprocess
import sys

for name in ("numerics", "drag", "grading", "waits", "diagnosis"):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
