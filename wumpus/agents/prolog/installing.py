"""What to tell someone whose SWI-Prolog is missing or does not start."""

import os
import shutil
import sys

from wumpus.errors import WumpusError

_COMMANDS = {
    "apt-get": "sudo apt-get install swi-prolog-nox",
    "brew": "brew install swi-prolog",
    "dnf": "sudo dnf install pl",
    "pacman": "sudo pacman -S swi-prolog",
    "conda": "conda install -c conda-forge swi-prolog",
    "micromamba": "micromamba install -c conda-forge swi-prolog",
}


def missing_prolog(cause: object) -> WumpusError:
    if os.environ.get("SWI_HOME_DIR"):
        return WumpusError(
            f"SWI-Prolog does not start ({cause}). SWI_HOME_DIR is set to {os.environ['SWI_HOME_DIR']}: "
            "unset it, or set it to the PLBASE that `swipl --dump-runtime-variables` prints."
        )
    command = next((line for tool, line in _COMMANDS.items() if shutil.which(tool)), None)
    if sys.platform == "win32":
        command = "winget install SWI-Prolog.SWI-Prolog"
    how = f"with `{command}`" if command else "(the package is swi-prolog-nox on Debian and Ubuntu)"
    return WumpusError(
        f"Prolog agents need SWI-Prolog, which does not start here ({cause}). Install it {how}, "
        "or from https://www.swi-prolog.org/download/stable, so that `swipl` is on the PATH. "
        "Python agents play without it."
    )
