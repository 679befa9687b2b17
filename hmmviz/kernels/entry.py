"""A kernel's entry point: a C function from Python's objects to what the kernel takes.

It takes the tuple `expected` as its `self`, then the arguments, and gives a float. `expected` has
the dtype for each argument that is an array, then `np.ndarray`, then whether to let other threads
run meanwhile. It raises TypeError if an argument is not what the kernel was compiled for.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from hmmviz.kernels.lowering import DOUBLE, WHOLE, array_of, call_external
from hmmviz.kernels.machine_code import ENTRY

INT, POINTER = ir.IntType(32), cgutils.voidptr_t
PY_EQ = 2

# PyArrayObject and its flags, from NumPy's C API. The first field is Python's own header.
NDARRAY = {
    "header": ir.ArrayType(ir.IntType(8), object.__basicsize__),
    "data": POINTER,
    "nd": INT,
    "dimensions": WHOLE.as_pointer(),
    "strides": WHOLE.as_pointer(),
    "base": POINTER,
    "descr": POINTER,
    "flags": INT,
}
C_CONTIGUOUS, ALIGNED, WRITEABLE = 0x1, 0x100, 0x400


def entry_module(context: Any, kernel: Any) -> ir.Module:
    """From numba's context and its description of the kernel."""
    module = context.create_module(ENTRY)
    function = ir.Function(module, ir.FunctionType(POINTER, [POINTER, POINTER]), ENTRY)
    _Entry(context, function).run(kernel)
    return module


class _Entry:
    def __init__(self, context: Any, function: ir.Function) -> None:
        self.context, self.builder = context, ir.IRBuilder(function.append_basic_block())
        self.expected, self.arguments = function.args

    def run(self, kernel: Any) -> None:
        builder, count = self.builder, len(kernel.argtypes)
        self.require(self.equal(self.python("PyTuple_Size", WHOLE, self.arguments), count))
        array_type = self.item(self.expected, count)
        values = [self.unbox(k, kind, array_type) for k, kind in enumerate(kernel.argtypes)]
        self.require(cgutils.is_null(builder, self.python("PyErr_Occurred", POINTER)))

        thread = cgutils.alloca_once_value(builder, POINTER(None))
        is_long = self.is_true(self.item(self.expected, count + 1))
        with builder.if_then(is_long):
            builder.store(self.python("PyEval_SaveThread", POINTER), thread)
        callee = self.context.declare_function(builder.module, kernel)
        _, value = self.context.call_conv.call_function(
            builder, callee, kernel.restype, kernel.argtypes, values
        )
        with builder.if_then(is_long):
            self.python("PyEval_RestoreThread", ir.VoidType(), builder.load(thread))
        if kernel.restype == types.none:
            value = DOUBLE(0.0)
        else:
            value = self.context.cast(builder, value, kernel.restype, types.float64)
        builder.ret(self.python("PyFloat_FromDouble", POINTER, value))

    def unbox(self, index: int, kind: Any, array_type: Any) -> Any:
        given = self.item(self.arguments, index)
        if isinstance(kind, types.Array):
            self.require(self.equal(self.python("PyObject_IsInstance", INT, given, array_type), 1))
            return self.array(given, kind, self.item(self.expected, index))
        if isinstance(kind, types.UniTuple):  # the states, of which only the number is used
            return self.context.get_constant_null(kind)
        if kind == types.boolean:
            return self.is_true(given)
        if kind == types.float64:
            return self.python("PyFloat_AsDouble", DOUBLE, given)
        return self.python("PyLong_AsLongLong", WHOLE, given)

    def array(self, given: Any, kind: Any, dtype: Any) -> Any:
        builder = self.builder
        layout = ir.LiteralStructType(NDARRAY.values()).as_pointer()
        whole = builder.load(builder.bitcast(given, layout))
        field = dict(zip(NDARRAY, cgutils.unpack_tuple(builder, whole), strict=True))
        flags = C_CONTIGUOUS | ALIGNED | WRITEABLE * kind.mutable
        same = self.python("PyObject_RichCompareBool", INT, field["descr"], dtype, INT(PY_EQ))
        self.require(
            self.equal(same, 1),
            self.equal(field["nd"], kind.ndim),
            self.equal(builder.and_(field["flags"], INT(flags)), flags),
        )
        shape, strides = (
            [builder.load(builder.gep(field[name], [WHOLE(axis)])) for axis in range(kind.ndim)]
            for name in ("dimensions", "strides")
        )
        return array_of(self.context, builder, kind, field["data"], shape, strides)

    def require(self, *conditions: Any) -> None:
        builder = self.builder
        with cgutils.if_unlikely(builder, builder.not_(reduce(builder.and_, conditions))):
            self.python("PyErr_BadArgument", INT)
            builder.ret(POINTER(None))

    def item(self, items: Any, index: int) -> Any:
        return self.python("PyTuple_GetItem", POINTER, items, WHOLE(index))

    def is_true(self, given: Any) -> Any:
        return self.equal(self.python("PyObject_IsTrue", INT, given), 1)

    def equal(self, value: Any, number: int) -> Any:
        return self.builder.icmp_signed("==", value, value.type(number))

    def python(self, name: str, result: Any, *arguments: Any) -> Any:
        return call_external(self.builder, name, result, *arguments)
