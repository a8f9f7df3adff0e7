"""Install the project into .venv when it has changed, and run programs from there."""

import ast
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
PINS = "constraints.txt"  # Relative to ROOT, since uv splits this option's value at spaces.
FAILED = "The installation failed; see above. Check the network, and run this again."


def install(*extras):
    """Bring .venv to the pinned versions, with these extras."""
    pins = (ROOT / "pyproject.toml").read_bytes() + (ROOT / PINS).read_bytes()
    wanted = {hashlib.sha256(pins + bytes(ROOT)).hexdigest(), *extras}
    stamp = VENV / "installed"
    present = set(stamp.read_text().split()) if stamp.exists() else set()
    if wanted <= present and Path(PYTHON).exists():
        return
    target = f".[{','.join(extras)}]" if extras else "."
    say(f"Installing {target} into {VENV}; this is done once.")
    stamp.unlink(missing_ok=True)
    if not _install(target):
        sys.exit(FAILED)
    same_pins = wanted - set(extras) <= present
    stamp.write_text(" ".join(sorted(wanted | present if same_pins else wanted)))


def uv(*arguments, **options):
    """Run uv, fetching it into .venv if there is none. True if it succeeded."""
    _create()
    if not _find_uv():
        pip("install", "-c", PINS, "--only-binary", "uv", "uv")
    program = _find_uv()
    return bool(program) and _run(program, *arguments, env=_uv_variables(), **options)


def pip(*arguments):
    if not shutil.which("pip3", path=BIN) and not _run(PYTHON, "-m", "ensurepip", "--default-pip"):
        sys.exit("This Python has no pip. Install python3-venv or uv, and run this again.")
    return _run(PYTHON, "-m", "pip", "--disable-pip-version-check", *arguments)


def become(*command):
    """Hand this process over, so that signals and the exit status are the program's own."""
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def say(text):
    print(text, file=sys.stderr)


def _install(target):
    with_uv = ["pip", "install", "--python", PYTHON, "pip", "-e", target]
    # Otherwise each module is compiled when first imported, and most never are.
    if sys.dont_write_bytecode:
        with_uv.append("--compile-bytecode")
    if uv(*with_uv, "--constraints", PINS, "--build-constraints", PINS):
        return True
    say("uv could not install the pinned versions. Trying pip, which is slower.")
    if pip("install", "-c", PINS, "-e", target):
        return True
    say("A pinned version may have no build for this machine. Trying the newest that have one.")
    return uv(*with_uv)


def _create():
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked
        sys.exit(f"moviefinder needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not Path(PYTHON).exists():  # Also when it links to a Python that is gone.
        venv.create(VENV, clear=True, symlinks=os.name != "nt")


def _find_uv():
    return shutil.which("uv", path=BIN) or shutil.which("uv")


def _run(*command, **options):
    try:  # The standard output is kept for the program's answer.
        return not subprocess.run(command, cwd=ROOT, stdout=sys.stderr, **options).returncode
    except KeyboardInterrupt:
        sys.exit(130)


def _uv_variables():
    """uv reads neither pip's settings nor, unless asked, the system's certificates."""
    variables = {"UV_SYSTEM_CERTS": "1"}
    settings = _pip_settings()
    if "cert" in settings:
        variables["SSL_CERT_FILE"] = settings["cert"]
    if "index-url" in settings and "UV_INDEX_URL" not in os.environ:
        variables["UV_DEFAULT_INDEX"] = settings["index-url"]
    return variables | dict(os.environ)


def _pip_settings():
    python = PYTHON if shutil.which("pip3", path=BIN) else sys.executable
    listed = subprocess.run([python, "-m", "pip", "config", "list"], capture_output=True, text=True)
    pairs = [line.partition("=")[::2] for line in listed.stdout.splitlines()]
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")  # Later ones win, as in pip.
        for key, value in pairs
        if key.startswith(section)
    }
