"""Reads a CSV file that a teacher's spreadsheet may have saved, and writes it back in the same style."""

import codecs
import csv
import io
import re
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from wumpus.errors import WumpusError
from wumpus.formats.text_file import read_bytes

ENCODING = "utf-8-sig"  # without the byte order mark, Excel garbles accents

_MAX_BYTES = 16 * 1024 * 1024
_MARK = "\ufeff"
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# Excel's plain CSV does not say which code page it is in, and a few names are too little text to detect that from.
_CODE_PAGE = "mbcs" if sys.platform == "win32" else "cp1252"
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass
class Sheet:
    path: Path
    rows: list[list[str]]
    header: int  # the index of the row with the headings
    delimiter: str
    start: str  # the byte order mark, if the file has one
    newline: str
    quotes_all: bool
    encoding: str

    @property
    def headings(self) -> list[str]:
        return [cell.strip() for cell in self.rows[self.header]]

    def body(self) -> list[tuple[int, list[str]]]:
        """The rows below the headings that are not empty, with their numbers. Short rows are padded in place."""
        numbered = list(enumerate(self.rows, 1))[self.header + 1 :]
        body = [(number, row) for number, row in numbered if any(map(str.strip, row))]
        for _, row in body:
            row += [""] * (len(self.headings) - len(row))
        return body

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        quoting: Any = csv.QUOTE_ALL if self.quotes_all else csv.QUOTE_MINIMAL
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline, quoting=quoting).writerows(self.rows)
        return (self.start + text.getvalue()).encode(self.encoding, "replace")


def read_sheet(path: Path, what: str, is_header: Callable[[list[list[str]], int], bool], expected: str) -> Sheet:
    """Try each delimiter until `is_header(rows, index)` finds the row of headings.

    `expected` describes the headings, for the error message if they are not found.
    """
    data = read_bytes(path, what, _MAX_BYTES)
    is_utf8 = data.decode(errors="ignore").encode() == data or data.startswith(codecs.BOM_UTF8)
    encoding = _UTF_16.get(data[:2], "utf-8" if is_utf8 else _CODE_PAGE)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise WumpusError(f"{path}: this {what} is a workbook, or is in an unknown encoding. Save it as CSV, in UTF-8.")
    start, text = (_MARK, text[1:]) if text.startswith(_MARK) else ("", text)
    newline = found[0] if (found := re.search("\r\n|\r|\n", text)) else "\r\n"
    for delimiter in ",;\t":
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        except csv.Error as error:
            raise WumpusError(f"{path}: this {what} is not valid CSV: {error}. Is a quote never closed?") from None
        for index in range(min(len(rows), 20)):
            if is_header(rows, index):
                quotes_all = text.startswith('"') and delimiter not in re.sub(
                    f'"{delimiter}"', "", text.split(newline)[0]
                )
                return Sheet(path, rows, index, delimiter, start, newline, quotes_all, encoding)
    raise WumpusError(f"{path}: this {what} has no row of headings. {expected}")


@lru_cache(maxsize=65536)
def key_of(cell: str) -> str:
    """A key for comparing headings, names or ids. It ignores case, extra spaces and the Unicode form of accents."""
    return unicodedata.normalize("NFC", " ".join(from_text(cell.strip()).split())).casefold()


def number_in(cell: str) -> float | None:
    """The cell's number, with a decimal point or comma. None if the cell is not a number, or is ambiguous: 1,000."""
    text = "".join(cell.removeprefix("'").replace("−", "-").replace("–", "-").split())
    return float(text.replace(",", ".")) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+|\d*,(\d\d?|\d{4,}))", text) else None


def as_text(cell: str | None) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    cell = " ".join((cell or "").replace("\0", "").splitlines())
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith("\t") else cell


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(_FORMULA_STARTS) else cell


def as_number(points: float) -> str:
    return f"{points:.2f}".rstrip("0").removesuffix(".")
