"""Users' arrays on their way in, and results on their way back to the same library."""

import importlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core

Floats = NDArray[np.floating[Any]]

_DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


class CudaArray(NamedTuple):
    """An array that has only the CUDA array interface, in DLPack's terms."""

    address: int
    code: int
    bits: int
    shape: tuple[int, ...]
    strides: list[int]


def _describe(name: str, interface: dict[str, Any]) -> CudaArray:
    dtype, shape = np.dtype(interface["typestr"]), tuple(interface["shape"])
    in_c_order = [dtype.itemsize * int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))]
    strides = interface.get("strides") or in_c_order
    is_plain = dtype.kind in _DLPACK_CODES and dtype.isnative and not interface.get("mask")
    if not is_plain or any(stride % dtype.itemsize for stride in strides):
        raise ValueError(f"{name} must be a plain array of real numbers")
    in_numbers = [stride // dtype.itemsize for stride in strides]
    code = _DLPACK_CODES[dtype.kind]
    return CudaArray(interface["data"][0] or 0, code, 8 * dtype.itemsize, shape, in_numbers)


def _library_of(array: object) -> str:
    """The package of its class, or of the class of a known library that it derives from."""
    packages = [base.__module__.partition(".")[0] for base in type(array).__mro__]
    known = ("numpy", "torch", "cupy", "numba", "jax")
    return next((package for package in packages if package in known), packages[0])


def _foreign(name: str, value: Any) -> object | None:
    """A DLPack capsule or a CudaArray, if it can give one."""
    library = _library_of(value)
    try:
        if library == "torch" and value.is_cuda:
            # It exports only from the GPU that is selected.
            with importlib.import_module("torch").cuda.device(value.device):
                capsule: object = value.__dlpack__()
            return capsule
        if hasattr(value, "__dlpack__") and library != "numba":
            capsule = value.__dlpack__()
            return capsule
        interface = getattr(value, "__cuda_array_interface__", None)
    except (BufferError, RuntimeError, TypeError) as error:
        raise ValueError(f"{name} cannot be read: {error}") from error
    return None if interface is None else _describe(name, interface)


def as_input(name: str, value: Any) -> object:
    """What _core takes for an array. The caller keeps `value` alive while that is in use."""
    if type(value) is not np.ndarray:
        if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
            raise ValueError(f"{name} has masked values: fill them in, or leave them out")
        if not isinstance(value, np.ndarray) and (foreign := _foreign(name, value)) is not None:
            return foreign
        try:
            value = np.asarray(value)
        except ValueError as error:
            raise ValueError(f"{name} is no array: {error}") from error
    if value.dtype.kind not in "fiubO":
        raise ValueError(f"{name} must hold real numbers, and not {value.dtype}")
    try:
        return np.asarray(value, np.float64, order="C")
    except (OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from error


class _CudaResult:
    """A result with the CUDA array interface too."""

    def __init__(self, result: Any, shape: tuple[int, ...]) -> None:
        self._result = result
        self.__cuda_array_interface__ = {
            "shape": shape,
            "typestr": "<f8",
            "data": (_core.address_of(result), False),
            "version": 3,
        }

    def __dlpack__(self, **options: Any) -> Any:
        return self._result.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self._result.__dlpack_device__()


def like(model: Any, result: Any, shape: tuple[int, ...]) -> Any:
    """The result, which has __dlpack__, as an array of the library that made `model`.

    Only a model that came in as a CudaArray needs the shape.
    """
    library = _library_of(model)
    if library in ("torch", "cupy"):
        return importlib.import_module(library).from_dlpack(result)
    if library == "numba":
        return importlib.import_module("numba.cuda").as_cuda_array(_CudaResult(result, shape))
    if hasattr(model, "__array_namespace__"):
        return model.__array_namespace__().from_dlpack(result)
    if shape:
        return _CudaResult(result, shape)
    is_on_host = result.__dlpack_device__()[0] == 1
    return np.from_dlpack(result) if is_on_host else result


def to_numpy(array: Any) -> "np.ndarray[Any, Any]":
    """With its own dtype and bits, from any device."""
    for method in ("copy_to_host", "get", "cpu"):
        if hasattr(array, method):
            return np.asarray(getattr(array, method)())
    return np.asarray(array)
