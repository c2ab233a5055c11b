"""Removing folders from file paths, so that a page that is shared does not reveal the folders of its author."""

import os
import re
from typing import Any

from wumpus import paths
from wumpus.agents.source import Source


def without_folders(data: Any, source: Source | None) -> Any:
    """Shorten the paths in every string of `data`.

    A path to one of our own files then starts at our package or Prolog folder, and a path to one of the agent's files
    is relative to the agent's folder.
    """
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
