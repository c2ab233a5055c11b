"""Writing a command so that a shell reads back the same words."""

import re
import shlex
import sys


def shell_line(*words: str) -> str:
    """For the shell of this system."""
    return portable_line(*words) if sys.platform == "win32" else shlex.join(words)


def portable_line(*words: str) -> str:
    """For Windows, and for any other system if no word has a `$`, a backquote or a backslash."""
    return " ".join(map(_double_quoted, words))


def _double_quoted(word: str) -> str:
    """`subprocess.list2cmdline` would leave a bare & or ; to the shell. No name on Windows has a double quote."""
    if re.fullmatch(r"(?!@)[\w.:=+/\\@-]+", word):
        return word
    return '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'
