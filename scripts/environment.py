"""What the launchers share: a local .venv that holds the project. It runs on an older Python too, to say so."""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
_OLDEST = "3, 11"


def python_in(venv):
    return venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command, **options):
    """Run a command, and exit with status 1 if it fails. It has then printed the cause itself."""
    if subprocess.run([str(word) for word in command], **options).returncode:
        sys.exit(1)


def _has_pip(python):
    try:
        return not subprocess.run([str(python), "-c", "import pip"], capture_output=True).returncode
    except OSError:
        return False


def install(venv, *requirements):
    """Install the requirements into a venv, which is made first if it is missing or broken."""
    # A venv is left half made where Python lacks ensurepip, and stops working when its Python is removed.
    if not _has_pip(python_in(venv)):
        python = os.environ.get("PYTHON", sys.executable)
        if subprocess.run([python, "-c", f"import sys; sys.exit(sys.version_info < ({_OLDEST}))"]).returncode:
            sys.exit(
                "manille needs Python 3.11 or later. Set PYTHON to one, or get it from https://www.python.org/downloads/"
            )
        run(python, "-m", "venv", "--clear", venv)
    # An older wheel is better than a newer source archive, which for llvmlite would need LLVM to build.
    pip = "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"
    # Somebody who watches sees each download, and a log is spared them.
    run(python_in(venv), *pip, *([] if sys.stderr.isatty() else ["--quiet"]), *requirements, stdout=sys.stderr)


def prepare(extra=""):
    """Make .venv hold the project and that optional extra, and return its Python."""
    # A copy of pyproject.toml records what was installed, so an edit to it installs again.
    stamp, wanted = VENV / f"installed-{extra or 'base'}.toml", (ROOT / "pyproject.toml").read_bytes()
    if not python_in(VENV).exists() or not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Setting up {VENV} (once; it takes a minute or two)...", file=sys.stderr)
        install(VENV, "--editable", f"{ROOT}[{extra}]" if extra else ROOT)
        # Windows' Python before 3.13 reads this file in the ANSI code page, so it must not spell a path with accents.
        for link in VENV.glob("[Ll]ib/**/site-packages/*manille.pth"):
            link.write_text(os.path.relpath(ROOT / "analysis", link.parent.resolve()))
        stamp.write_bytes(wanted)
    return python_in(VENV)


def launch(extra, *arguments):
    """Become .venv's Python, with these arguments and then the user's."""
    command = [str(word) for word in (prepare(extra), *arguments, *sys.argv[1:])]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no true exec. Ctrl-C reaches both processes, and is the child's to answer.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    sys.exit(subprocess.run(command).returncode)
