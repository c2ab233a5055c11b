"""Calls into SWI-Prolog. This is the only module that imports pyswip, and the parent process never imports it.

`Prolog.query` parses text and builds Python terms at each call. Calling a looked-up predicate through
`pyswip.core` costs about a twentieth of that, and no text of the user's is ever parsed as a query.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, byref, c_char_p, c_double, c_long, c_size_t
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

from wumpus import paths
from wumpus.errors import WumpusError
from wumpus.host.prolog.installing import missing_prolog, pyswip_variables

Value = int | float | str | list["Value"]


@contextmanager
def _variables_set(variables: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _start_prolog() -> Any:
    """Start Prolog, and return `pyswip.core`.

    The user's init.pl is skipped, so that an agent plays the same way on every machine.
    """
    # Do not run pyswip's __init__.py, which would start Prolog with the user's init.pl.
    if package := find_spec("pyswip"):
        sys.modules["pyswip"] = module_from_spec(package)
    core = import_module("pyswip.core")
    home = [f"--home={core.SWI_HOME_DIR}"] if core.SWI_HOME_DIR else []
    words = ["./", "-q", "--nosignals", "-f", "none", *home]
    if not core.PL_initialise(len(words), words):
        raise RuntimeError("it could not be initialised")
    return core


try:
    with _variables_set(pyswip_variables()):
        core = _start_prolog()
except Exception as error:  # pyswip has no single exception class for "not installed"
    raise missing_prolog(error) from None

_QUIETLY = core.PL_Q_CATCH_EXCEPTION  # not PL_Q_NODEBUG, which would drop the frames that tell an error's line
_CVT_TEXT = core.CVT_ATOM | core.CVT_STRING | core.BUF_DISCARDABLE | core.REP_UTF8
_callbacks: list[object] = []  # Prolog holds only their addresses, so Python must keep them alive.


def version() -> str:
    number = core.PL_VERSION
    return f"{number // 10000}.{number // 100 % 100}.{number % 100}"


def load_harness(name: str) -> None:
    call("user", "load_files", (paths.PROLOG / "harness" / name).as_posix(), [])
    if not call("system", "current_module", "memory_file"):
        raise WumpusError(
            "This SWI-Prolog lacks its library `memfile`, which Prolog agents need. "
            "On Debian and Ubuntu, it comes with `sudo apt-get install swi-prolog-nox`."
        )


def call(module: str, name: str, *inputs: Value, answers: bool = False) -> Any:
    """Call a predicate once. With `answers`, the predicate has one more argument, whose value is returned.

    Strings are passed as atoms. The result is None if the call fails.
    """
    frame = core.PL_open_foreign_frame()
    try:
        arity = len(inputs) + answers
        terms = core.PL_new_term_refs(arity + 1)
        for index, value in enumerate(inputs):
            _put(terms + index, value)
        if not core.PL_call_predicate(None, _QUIETLY, core.PL_predicate(name, arity, module), terms):
            return None
        return _get(terms + len(inputs)) if answers else True
    finally:
        core.PL_discard_foreign_frame(frame)


def integer_test(module: str, name: str) -> Callable[[int], bool]:
    """A quick way to call `name(+Integer)`."""
    predicate, term = core.PL_predicate(name, 1, module), core.PL_new_term_ref()
    put_integer, call_predicate = core.PL_put_integer, core.PL_call_predicate

    def test(number: int) -> bool:
        put_integer(term, number)
        return bool(call_predicate(None, _QUIETLY, predicate, term))

    return test


def integer_function(module: str, name: str, inputs: range) -> Callable[[int], int | None]:
    """The quickest way to call `name(+Integer, -Integer)`, for a few inputs that are known beforehand."""
    predicate = core.PL_predicate(name, 2, module)
    pairs = [core.PL_new_term_refs(2) for _ in inputs]
    for terms, number in zip(pairs, inputs, strict=True):
        core.PL_put_integer(terms, number)
    put_variable, call_predicate, get_long = core.PL_put_variable, core.PL_call_predicate, core.PL_get_long
    result = c_long()
    result_address = byref(result)

    def function(number: int) -> int | None:
        terms = pairs[number]
        put_variable(terms + 1)
        if not call_predicate(None, _QUIETLY, predicate, terms):
            return None
        get_long(terms + 1, result_address)
        return result.value

    return function


def define(module: str, name: str, function: Callable[[], None]) -> None:
    """Make `function`, which must raise no exception, the predicate `name/0`."""

    def succeed() -> bool:
        function()
        return True

    _callbacks.append(CFUNCTYPE(c_size_t)(succeed))
    core.PL_register_foreign_in_module(module, name, 0, _callbacks[-1], 0)


def _put(term: int, value: Value) -> None:
    if isinstance(value, list):
        core.PL_put_nil(term)
        item = core.PL_new_term_ref()
        for each in reversed(value):
            _put(item, each)
            core.PL_cons_list(term, item, term)
    elif isinstance(value, float):
        core.PL_put_variable(term)
        core.PL_unify_float(term, c_double(value))
    elif isinstance(value, int):
        core.PL_put_integer(term, value)
    else:
        data = value.encode(errors="replace")
        core.PL_put_chars(term, core.PL_ATOM | core.REP_UTF8, len(data), data)


def _get(term: int) -> Value:
    number, text = c_long(), c_char_p()
    if core.PL_is_list(term):
        head, rest = core.PL_new_term_ref(), core.PL_copy_term_ref(term)
        items = []
        while core.PL_get_list(rest, head, rest):
            items.append(_get(head))
        return items
    if core.PL_get_long(term, byref(number)):
        return number.value
    core.PL_get_chars(term, byref(text), _CVT_TEXT)
    return (text.value or b"").decode(errors="replace")
