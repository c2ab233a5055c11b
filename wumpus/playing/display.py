"""Results that can be shown as a page, in a notebook or by `wumpus.save`."""

from collections.abc import Callable
from html import escape
from typing import Self


class Displayable:
    """The function that builds the page is not one of a result's fields, so a copy of a result is plain data."""

    _build_page: Callable[[], str] | None = None

    def _with_page(self, build: Callable[[], str]) -> Self:
        vars(self)["_build_page"] = build
        return self

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_build_page"}

    def _repr_html_(self) -> str | None:
        """The iframe keeps the page's names and styles to itself. An untrusted notebook shows only the text."""
        if not self._build_page:
            return None
        style = "width:100%;height:640px;border:0"
        frame = f'<iframe sandbox="allow-scripts" srcdoc="{escape(self._build_page())}" style="{style}"></iframe>'
        return f'{frame}<pre style="white-space:pre-wrap">{escape(self._as_text())}</pre>'

    def _as_text(self) -> str:
        """The text that a notebook shows below the page."""
        return str(self)
