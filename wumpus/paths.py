"""The folders that ship with the Python code, the user's cache, and a scratch folder for temporary files."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel has these folders inside the package, and a checkout has them next to it.
_ROOT = PACKAGE if (PACKAGE / "prolog").is_dir() else PACKAGE.parent

PROLOG = _ROOT / "prolog"
EXAMPLES = _ROOT / "examples"

CACHE_VARIABLE = "WUMPUS_CACHE"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("wumpus-world", appauthor=False))


def scratch_folder() -> Path:
    """Make a temporary folder that is deleted when this program exits."""
    import atexit
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="wumpus-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
