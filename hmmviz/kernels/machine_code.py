"""Compiled kernels as object files: kept on disk, and run without numba.

numba's own cache cannot be read without loading its whole compiler, which takes fifteen times as
long as this, and it misses a change to a helper in another file.
"""

import ctypes
import os
import sysconfig
import tempfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from ctypes import c_char_p, c_int, c_void_p, py_object
from functools import cache
from hashlib import sha256
from pathlib import Path

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path

ENTRY = "hmmviz_entry"
METH_VARARGS = 1


class _PyMethodDef(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("code", c_void_p), ("flags", c_int), ("doc", c_char_p))


_new_function = ctypes.PYFUNCTYPE(py_object, ctypes.POINTER(_PyMethodDef), py_object, c_void_p)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()


def this_processor() -> llvm.TargetMachine:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(name, features, opt=3, jit=True)


@cache
def _processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # on some systems LLVM cannot tell, and the name has to do
        return llvm.get_host_cpu_name(), ""


def link(code: bytes, expectations: Iterable[object]) -> list[Callable[..., float]]:
    """The code's entry point (see `entry.py`), as a built-in function for each `expected`."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), this_processor())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    definition = _PyMethodDef(ENTRY.encode(), engine.get_function_address(ENTRY), METH_VARARGS)
    # Neither is ever freed: while Python exits, a function or a thread may still be using them.
    ctypes.pythonapi.Py_IncRef(py_object(definition))
    engine.detach()
    return [_new_function(definition, expected, None) for expected in expectations]


def kept(name: str) -> bytes | None:
    """zlib's checksum catches a damaged file, which would crash the process."""
    try:
        return zlib.decompress(_folder().joinpath(name).read_bytes())
    except OSError, zlib.error:
        return None


def keep(name: str, code: bytes) -> None:
    with suppress(OSError):  # with nowhere to write, each process compiles for itself
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=_folder(), delete=False) as draft:
            draft.write(zlib.compress(code))
        os.replace(draft.name, _folder() / name)


def _folder() -> Path:
    """Machines that share a home folder each get their own."""
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    machine = _processor(), llvmlite.__version__, sysconfig.get_config_var("EXT_SUFFIX"), settings
    cache = Path(os.environ.get("HMMVIZ_CACHE") or user_cache_path("hmmviz", False))
    return cache / sha256(repr(machine).encode()).hexdigest()[:16]
