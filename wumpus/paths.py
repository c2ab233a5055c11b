"""The folders that ship with the Python code, and a scratch folder for temporary files."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel has these folders inside the package, and a checkout has them next to it.
_ROOT = PACKAGE if (PACKAGE / "prolog").is_dir() else PACKAGE.parent

PROLOG = _ROOT / "prolog"
EXAMPLES = _ROOT / "examples"


def scratch_folder() -> Path:
    """Make a temporary folder that is deleted when this program exits."""
    import atexit
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="wumpus-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
