"""Showing results in a notebook.

A result stays plain data, so the function that builds its page is kept in a table here and not in the result.
"""

import weakref
from collections.abc import Callable
from html import escape
from typing import TypeVar

T = TypeVar("T")

_PAGES: dict[int, Callable[[], str]] = {}


class Displayable:
    __slots__ = ()

    def _repr_html_(self) -> str | None:
        page = page_of(self)
        return page and framed(page, 640, self._as_text())

    def _as_text(self) -> str:
        """The text that a notebook shows below the page."""
        return str(self)


def with_page(result: T, page: Callable[[], str]) -> T:
    _PAGES[id(result)] = page
    weakref.finalize(result, _PAGES.pop, id(result), None)
    return result


def page_of(result: object) -> str | None:
    return _PAGES[id(result)]() if id(result) in _PAGES else None


def framed(page: str, height: int, text: str) -> str:
    """Wrap a page in an iframe, which keeps its names and styles apart from the notebook's and from other pages'.

    A notebook that is not trusted drops the iframe, and shows only `text`.
    """
    style = f"width:100%;height:{height}px;border:0"
    frame = f'<iframe sandbox="allow-scripts" srcdoc="{escape(page)}" style="{style}"></iframe>'
    return f'{frame}<pre style="white-space:pre-wrap">{escape(text)}</pre>'
