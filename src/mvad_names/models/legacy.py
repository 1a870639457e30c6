"""The file format of `torch.save` before PyTorch 1.6, which torch itself now reads only by running the file's code.

The published weights of MTCNN, FaceNet and C3D are in it. A file is five pickles (a magic number, a version, facts of
the machine, the saved object, and the keys of its storages), then each storage as a count and that many elements.
"""

import pickle
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAGIC_NUMBER = 0x1950A86A20F9469CFC6C
STORAGES = {
    "DoubleStorage": "<f8",
    "FloatStorage": "<f4",
    "HalfStorage": "<f2",
    "LongStorage": "<i8",
    "IntStorage": "<i4",
    "ShortStorage": "<i2",
    "CharStorage": "i1",
    "ByteStorage": "u1",
    "BoolStorage": "?",
}


class Storage(NamedTuple):
    key: str
    start: int


class Tensor(NamedTuple):
    """Where a tensor's elements are in its storage."""

    storage: Storage
    start: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def read(self, storages: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
        """NumPy refuses a view that reaches outside the storage."""
        values = storages[self.storage.key]
        start, strides = self.storage.start + self.start, [stride * values.itemsize for stride in self.strides]
        view: NDArray[Any] = np.ndarray(self.shape, values.dtype, values, start * values.itemsize, strides)
        if view.size > values.size:
            raise pickle.UnpicklingError("a tensor is larger than its storage")
        return view


class Unpickler(pickle.Unpickler):
    """Builds dicts and descriptions of tensors, and calls nothing else that a file names."""

    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file, encoding="latin1")  # C3D's file comes from Python 2
        self.types: dict[str, np.dtype[Any]] = {}

    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch._utils", "_rebuild_tensor" | "_rebuild_tensor_v2":
                return lambda storage, start, shape, strides, *_: Tensor(storage, start, shape, strides)
            case "torch._utils", "_rebuild_parameter":
                return lambda tensor, *_: tensor
            case "torch" | "torch.cuda", _ if name in STORAGES:
                return STORAGES[name]
        raise pickle.UnpicklingError(f"it holds {module}.{name}, which is no tensor")

    def persistent_load(self, saved: Any) -> Storage:
        _, element, key, _device, _count, view = saved
        if element not in STORAGES.values():
            raise pickle.UnpicklingError("a storage is of no known type")
        self.types[key] = np.dtype(element)
        return Storage(key, view[1] if view else 0)


def read_legacy(file: BinaryIO) -> Any:
    """The saved object, with arrays for the tensors in its dicts."""
    if Unpickler(file).load() != MAGIC_NUMBER:
        raise pickle.UnpicklingError("it was not written by `torch.save`")
    for _ in ("version", "machine"):
        Unpickler(file).load()
    saved = (unpickler := Unpickler(file)).load()
    keys = Unpickler(file).load()
    rest, storages = memoryview(file.read()), {}
    for key in keys:
        storages[key] = np.frombuffer(rest, unpickler.types[key], int.from_bytes(rest[:8], "little"), offset=8)
        rest = rest[8 + storages[key].nbytes :]

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: filled(inner) for name, inner in value.items()}
        return value.read(storages) if isinstance(value, Tensor) else value

    return filled(saved)
