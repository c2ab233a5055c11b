"""Messages as HTML. They are written for a terminal, where backticks and indentation mark what is code."""

import re

from markupsafe import Markup

_CODE = re.compile(
    r"""
      \n(?P<lines>[ \t].*(?:\n[ \t].*)*)\n?  # indented lines, such as a line of source and the caret below it
    | `(?P<words>[^`\n]*[^`\s])`(?!\w)
    | `(?P<term>[^`'\n]*)'                   # SWI-Prolog's own way to quote
    """,
    re.VERBOSE,
)


def with_code(message: str) -> Markup:
    """The message with its code in `<code>` and `<pre>`. All of its text is escaped."""
    html, end = Markup(), 0
    for code in _CODE.finditer(message):
        element = Markup("<pre>{}</pre>") if code["lines"] else Markup("<code>{}</code>")
        html += message[end : code.start()] + element.format(code["lines"] or code["words"] or code["term"] or "")
        end = code.end()
    return html + message[end:]
