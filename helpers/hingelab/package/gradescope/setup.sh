#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image in which every submission is graded.
set -euo pipefail
umask 022
root=$(cd "$(dirname "$0")" && pwd)
root=${root%/source}

# Only a system-wide Python will do, because students' code runs as another user.
find_python() {
    for python in /usr/bin/python3 /usr/bin/python3.1[1-9]; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11, 0, "final"))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

if ! find_python; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends python3-venv
fi
if ! find_python; then
    # Gradescope's harness needs Ubuntu 22.04's own Python 3.10, and that release's 3.11 is only a release candidate.
    apt-get install -y software-properties-common
    add-apt-repository -y ppa:deadsnakes/ppa
    apt-get install -y --no-install-recommends python3.12-venv
fi
python=$(find_python) || { echo "No Python 3.11 or newer: choose Ubuntu 22.04 or later as the base image." >&2; exit 1; }

"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --quiet "$root/source/runtime"
"$root/venv/bin/python" -I "$root/source/run.py" "$root" --trial
