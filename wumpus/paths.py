"""Where the files are that ship beside the Python code."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel has these folders inside the package, and a checkout has them next to it.
_ROOT = PACKAGE if (PACKAGE / "prolog").is_dir() else PACKAGE.parent

PROLOG = _ROOT / "prolog"
EXAMPLES = _ROOT / "examples"
