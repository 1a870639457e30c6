"""Reading a pickle of plain data and NumPy numbers without running any code that it names."""

import pickle
import re
from pathlib import Path
from typing import Any

import numpy as np

from mvad_names.errors import UserError

MAX_BYTES = 2**30  # the boxes of some thousand hours of film
# A damaged pickle calls the wrong things with the wrong arguments, and states lengths that no memory holds.
DAMAGED = (
    pickle.UnpicklingError,
    EOFError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    OverflowError,
    MemoryError,
)


class _Dtype:
    """Stands in for `numpy.dtype`, whose own `__setstate__` trusts the pickle with flags that govern memory."""

    def __init__(self, code: str | bytes, *_: object) -> None:
        if not re.fullmatch(r"[iufSU]\d{1,4}", code := _ascii(code)):
            raise pickle.UnpicklingError(f"it holds NumPy values of the type {code!r}, not numbers or text")
        self.dtype = np.dtype(code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(">" if _ascii(state[1]) == ">" else "<")


class _Array(list[Any]):
    """Stands in for `numpy.ndarray`, as nested lists."""

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, dtype, fortran, data = state[-4:]
        self.extend(_from_buffer(data, dtype, shape, "F" if fortran else "C"))


def _from_buffer(data: bytes, dtype: _Dtype, shape: tuple[int, ...], order: Any = "C") -> Any:
    values = np.frombuffer(data, dtype.dtype).reshape(shape, order=order)
    return values.tolist() if values.size else []


def _ascii(text: str | bytes) -> str:
    return text.decode("ascii") if isinstance(text, bytes) else text


_STAND_INS: dict[str, Any] = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": None,  # only ever handed to `_reconstruct`
    "numpy.core.multiarray._reconstruct": lambda *_: _Array(),
    "numpy.core.multiarray.scalar": lambda dtype, data: _from_buffer(data, dtype, ()),
    "numpy.core.numeric._frombuffer": _from_buffer,
    "_codecs.encode": lambda text, _: text.encode("latin-1"),  # how protocol 2 spells bytes
    "builtins.bytes": lambda: b"",
    "builtins.list": None,  # these two as a defaultdict's factory
    "builtins.dict": None,
    "collections.defaultdict": lambda *_: {},
    "collections.OrderedDict": lambda pairs=(): dict(pairs),
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        wanted = f"{module}.{name}".replace("numpy._core", "numpy.core").replace("__builtin__", "builtins")
        if wanted not in _STAND_INS:
            raise pickle.UnpicklingError(f"it would run {wanted!r}, and only plain data is read")
        return _STAND_INS[wanted]


def read_pickle(path: Path) -> Any:
    """Dicts, lists, tuples, numbers and text. NumPy's values come as Python's, and Python 2's `str` as bytes."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES >> 30} GB, the limit: import it a few movies at a time.")
    with path.open("rb") as file:
        try:
            return _Unpickler(file, encoding="bytes").load()
        except DAMAGED as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise UserError(f"{path} cannot be read as mvad-names.pkl: {cause}.") from None
