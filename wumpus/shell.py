"""Writing a command so that a shell reads back the same words."""

import re
import shlex
import sys


def shell_line(*words: str) -> str:
    """Quote the words for the shell of this system."""
    return portable_line(*words) if sys.platform == "win32" else shlex.join(words)


def portable_line(*words: str) -> str:
    """Quote the words for Windows. The line also works elsewhere if no word has a `$`, a backquote or a backslash."""
    return " ".join(map(_double_quoted, words))


def _double_quoted(word: str) -> str:
    """Put a word in double quotes if it needs them.

    `subprocess.list2cmdline` is not enough, because it leaves & and ; unquoted for the shell to interpret. Double
    quotes inside the word are not escaped, since no file name on Windows can contain one.
    """
    if re.fullmatch(r"(?!@)[\w.:=+/\\@-]+", word):
        return word
    return '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'
