#!/usr/bin/env bash
# Builds a Python for the engine. The system's python3 belongs to Gradescope and is left alone.
set -euo pipefail
cd "${AUTOGRADER_ROOT:-/autograder}"
umask 022  # student code may run as another user, who must be able to read this Python
. source/settings.sh

python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --no-cache-dir --target runtime/uv uv
export UV_PYTHON_INSTALL_DIR="$PWD/runtime/python" UV_NO_CACHE=1 UV_NATIVE_TLS=1
runtime/uv/bin/uv venv --no-project --python "$python_version" runtime/venv
runtime/uv/bin/uv pip install --python "$python" --compile-bytecode -r source/requirements.txt

# Done now, so that no submission waits for it.
"$python" -m compileall -q source/autograder
"$python" -c "import matplotlib.pyplot"
