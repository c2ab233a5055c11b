"""Where SWI-Prolog is, and what to tell someone whose SWI-Prolog is missing or does not start."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.formats.text_file import as_utf8
from wumpus.paths import scratch_folder

_COMMANDS = {
    "apt-get": "sudo apt-get install swi-prolog-nox",
    "brew": "brew install swi-prolog",
    "dnf": "sudo dnf install pl",
    "pacman": "sudo pacman -S swi-prolog",
    "conda": "conda install -c conda-forge swi-prolog",
    "micromamba": "micromamba install -c conda-forge swi-prolog",
}
_OVERRIDES = ("LIBSWIPL_PATH", "SWI_HOME_DIR")  # pyswip obeys them only if both are set


def find_swipl() -> str | None:
    """Find `swipl` on the PATH, or else in the folders of its installers, which do not add it to the PATH."""
    return shutil.which("swipl") or shutil.which("swipl", path=os.pathsep.join(map(str, _usual_folders())))


def swipl_word() -> str:
    """The word that runs SWI-Prolog in a command: `swipl` if that is on the PATH, and otherwise its full path."""
    return "swipl" if shutil.which("swipl") else find_swipl() or "swipl"


def installed_files() -> list[Path]:
    """All that SWI-Prolog may read when it runs, outside the system's own folders."""
    files = [Path(os.environ[name]) for name in _OVERRIDES if os.environ.get(name)]
    if swipl := find_swipl():
        files += [Path(swipl), Path(swipl).parents[1] / "lib", Path(swipl).resolve().parent]
    return files


def _usual_folders() -> list[Path]:
    if sys.platform == "win32":
        import winreg

        homes = []
        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError), winreg.OpenKey(hive, r"Software\SWI\Prolog") as key:
                homes.append(Path(winreg.QueryValueEx(key, "home")[0]))
        homes.append(Path(os.environ.get("PROGRAMFILES", r"C:\Program Files"), "swipl"))
        return [home / "bin" for home in homes]
    if sys.platform == "darwin":
        roots, names = ("/", os.environ.get("HOME", "/")), ("swipl-win.app", "SWI-Prolog.app")
        apps = [Path(root, "Applications", name, "Contents/MacOS") for name in names for root in roots]
        return [*apps, Path("/opt/homebrew/bin"), Path("/usr/local/bin"), Path("/opt/local/bin")]
    return []


def pyswip_variables() -> dict[str, str]:
    """The environment variables that point pyswip to SWI-Prolog's library and home folder.

    The result is empty if `swipl` does not report those two paths. Without these variables, pyswip ignores the PATH on
    Windows, and on macOS it looks for the app's home folder in an outdated place.
    """
    if all(map(os.environ.get, _OVERRIDES)) or not (swipl := find_swipl()):
        return {}
    try:
        dump = subprocess.run([swipl, "--dump-runtime-variables"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    except OSError:
        return {}
    told = dict(re.findall(r'(PL\w+)="(.+)"', dump.decode(errors="surrogateescape")))
    if "PLBASE" not in told or not (library := _library(told)):
        return {}
    variables = {"LIBSWIPL_PATH": str(library), "SWI_HOME_DIR": told["PLBASE"]}
    if sys.platform == "win32":  # Windows looks on the PATH for the DLLs that the library needs.
        variables["PATH"] = f"{library.parent};{os.environ.get('PATH', '')}"
    return variables


def _library(told: dict[str, str]) -> Path | None:
    """Find SWI-Prolog's shared library. Versions before 9.0.1 do not report it as PLLIBSWIPL, so it is searched for."""
    if (named := Path(told.get("PLLIBSWIPL", ""))).is_file():
        return named
    home = Path(told["PLBASE"])
    folders = [Path(told.get("PLLIBDIR", home)), home / "bin", *(above / "Frameworks" for above in home.parents[:2])]
    patterns = ["libswipl.so*", "libswipl.dll", "libswipl*.dylib"]
    if frameworks := [above for above in home.parents if above.name == "swipl.framework"]:
        folders, patterns = frameworks, ["**/libswipl*.dylib", "swipl"]
    return next((file for folder in folders for pattern in patterns for file in folder.glob(pattern)), None)


def missing_prolog(cause: object) -> WumpusError:
    trouble = f"SWI-Prolog does not start ({cause})."
    if overrides := [f"{name} is set to {os.environ[name]}" for name in _OVERRIDES if os.environ.get(name)]:
        them = "it" if len(overrides) == 1 else "both"
        remedy = f"unset {them}, so that wumpus asks `swipl` where SWI-Prolog is installed."
        return WumpusError(f"{trouble} {' and '.join(overrides)}: {remedy}")
    command = next((line for tool, line in _COMMANDS.items() if shutil.which(tool)), None)
    if sys.platform == "win32":
        command = "winget install SWI-Prolog.SWI-Prolog"
    how = f"with `{command}`, or " if command else ""
    where = {
        "win32": "SWI-Prolog must be in the installer's folder, or on the PATH.",
        "darwin": "SWI-Prolog must be in Applications, as swipl-win.app or SWI-Prolog.app, or on the PATH.",
    }.get(sys.platform, "`swipl` must be on the PATH.")
    if swipl := find_swipl():
        where = f"The one that was found is {swipl}: it must be built for the same processor as this Python."
    return WumpusError(
        f"Prolog agents need SWI-Prolog, which does not start here ({cause}). Install it {how}"
        f"from https://www.swi-prolog.org/download/stable. {where} Python agents do not need SWI-Prolog."
    )


def path_for_prolog(path: Path) -> Path:
    """Return the path itself if it is UTF-8.

    Otherwise return a link to the file, in a new folder that also has links to the file's neighbours.
    """
    path = path.absolute()
    return path if as_utf8(str(path)) == str(path) else _linked(path)


@cache
def _linked(path: Path) -> Path:
    folder = scratch_folder()
    for entry in [path, *path.parent.iterdir()]:
        with suppress(FileExistsError):
            (folder / as_utf8(entry.name)).symlink_to(entry)
    return folder / as_utf8(path.name)
