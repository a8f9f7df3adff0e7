"""Install the project into .venv when it has changed, and run programs from there."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / ("python.exe" if os.name == "nt" else "python"))


def install(*extras):
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked
        sys.exit(f"moviefinder needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    target = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + target.encode()).hexdigest()
    stamp = VENV / f"installed-{digest[:12]}"
    if stamp.exists():
        return
    print(f"Installing into {VENV}; this is done once.", file=sys.stderr)
    installers = [[PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]]
    if uv := shutil.which("uv"):
        installers.insert(0, [uv, "pip", "install", "--compile-bytecode", "--python", PYTHON])
    if not Path(PYTHON).exists():
        try:
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        except subprocess.CalledProcessError:
            shutil.rmtree(VENV)
            sys.exit("This Python cannot make a virtual environment. Install python3-venv.")
    commands = ([*installer, "-q", "-e", target] for installer in installers)
    if all(subprocess.call(command, stdout=sys.stderr) for command in commands):
        sys.exit("The installation failed; see above. Check the network, and run this again.")
    stamp.touch()


def become(*command):
    """Hand this process over, so that signals and the exit status are the program's own."""
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
