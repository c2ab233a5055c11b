"""Where the files are that ship beside the Python code, and where others may go."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel has these folders inside the package, and a checkout has them next to it.
_ROOT = PACKAGE if (PACKAGE / "prolog").is_dir() else PACKAGE.parent

PROLOG = _ROOT / "prolog"
EXAMPLES = _ROOT / "examples"


def scratch_folder() -> Path:
    """It lasts as long as this program."""
    import atexit
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="wumpus-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
