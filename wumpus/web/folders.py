"""A page that is sent to others names files, but not where they lie on the sender's machine."""

import os
import re
from typing import Any

from wumpus import paths
from wumpus.agents.source import Source


def without_folders(data: Any, source: Source | None) -> Any:
    """In every text of the `data`, our own files begin at our folder, and the agent's at their names."""
    short = {f"{folder}{os.sep}": f"{folder.name}{os.sep}" for folder in (paths.PACKAGE, paths.PROLOG)}
    if source and source.path and source.path.parent.name:
        short.setdefault(f"{source.path.parent}{os.sep}", "")
        if source.shown.is_absolute() and source.shown.parent.name:
            short.setdefault(f"{source.shown.parent}{os.sep}", "")
    short |= {folder.replace(os.sep, "/"): name for folder, name in short.items()}  # as Prolog writes them
    folders = re.compile(rf"(?<![\w.])(?:{'|'.join(map(re.escape, sorted(short, key=len, reverse=True)))})")

    def cleaned(part: Any) -> Any:
        if isinstance(part, str):
            return folders.sub(lambda found: short[found[0]], part)
        if isinstance(part, dict):
            return {cleaned(key): cleaned(value) for key, value in part.items()}
        return [cleaned(each) for each in part] if isinstance(part, list | tuple) else part

    return cleaned(data)
