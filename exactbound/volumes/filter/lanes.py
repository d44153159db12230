"""Vectors of float64 or int64 as values in compiled code, so that one operation serves many lanes.

Numba vectorises only long, simple loops, and spills every partial sum. These lanes stay in
registers, and LLVM splits them to fit the processor. Each lane gets plain IEEE arithmetic.
A number beside a vector stands for itself in every lane, and a comparison gives a whole number
with one bit a lane. Nothing here checks an index.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any
WIDE = 32
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)

# The instruction for floats, and that for integers.
_ARITHMETIC = {
    operator.add: ("fadd", "add"),
    operator.sub: ("fsub", "sub"),
    operator.mul: ("fmul", "mul"),
    operator.truediv: ("fdiv", None),
    operator.and_: (None, "and_"),
    operator.lshift: (None, "shl"),
    operator.rshift: (None, "ashr"),
}
_COMPARISONS = {operator.gt: ">", operator.le: "<=", operator.eq: "=="}


class _Lanes(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"{width} × {dtype}")

    @property
    def floating(self) -> bool:
        return bool(self.dtype == types.float64)

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.DoubleType() if self.floating else _INT64, self.width)


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, kind.vector)  # type: ignore[no-untyped-call]


def _common(*kinds: Any) -> Any:
    """The one type of lanes among these, if the others are numbers that fit it."""
    found = {kind for kind in kinds if isinstance(kind, _Lanes)}
    if len(found) != 1:
        return None
    (lanes,) = found
    fitting = types.Number if lanes.floating else types.Integer
    return lanes if all(isinstance(kind, _Lanes | fitting) for kind in kinds) else None


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: _Lanes) -> Any:
    if kind == lanes:
        return value
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(lanes.vector(ir.Undefined), number, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, lanes.width)(None))


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, Any, Any]:
    lanes = _common(*signature.args)
    left, right = (_spread(context, builder, *pair, lanes) for pair in zip(values, signature.args))
    return lanes, left, right


def _compare(builder: Any, sign: str, lanes: _Lanes, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if lanes.floating else builder.icmp_signed)(sign, left, right)


def _define(operation: Any) -> None:
    def result(left: Any, right: Any) -> Any:
        lanes = _common(left, right)
        return types.int64 if lanes and operation in _COMPARISONS else lanes

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, left, right = _operands(context, builder, signature, values)
        if operation in _ARITHMETIC:
            return getattr(builder, str(_ARITHMETIC[operation][not lanes.floating]))(left, right)
        truths = _compare(builder, _COMPARISONS[operation], lanes, left, right)
        return builder.zext(builder.bitcast(truths, ir.IntType(lanes.width)), _INT64)

    type_callable(operation)(lambda _context: result)
    for kinds in ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)):
        lower_builtin(operation, *kinds)(emit)


for _operation in (*_ARITHMETIC, *_COMPARISONS):
    _define(_operation)


def _address(context: Any, builder: Any, kind: Any, values: Any, lanes: _Lanes) -> Any:
    table = context.make_array(kind)(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, kind, table, values[1:3])
    return builder.bitcast(first, lanes.vector.as_pointer())


def _loading(table: Any, width: int) -> tuple[_Lanes, Any]:
    lanes = _Lanes(table.dtype, width)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = _address(context, builder, table, values, lanes)
        return builder.load(address, align=8, typ=lanes.vector)

    return lanes, emit


def _load(_typing: Any, table: Any, _row: Any, _start: Any) -> Any:
    lanes, emit = _loading(table, WIDE)
    return lanes(table, types.intp, types.intp), emit


def _load_row(_typing: Any, table: Any, _row: Any, slots: Any) -> Any:
    lanes, emit = _loading(table, len(slots))

    def from_start(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(context, builder, signature, [*values[:2], _INT64(0)])

    return lanes(table, types.intp, slots), from_start


def _store(_typing: Any, table: Any, _row: Any, _start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        builder.store(values[3], _address(context, builder, table, values, lanes), align=8)
        return context.get_dummy_value()

    return types.none(table, types.intp, types.intp, lanes), emit


def _chooser(sign: str) -> Callable[[Lanes, Lanes], Lanes]:
    def choose(_typing: Any, first: Any, second: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            lanes, left, right = _operands(context, builder, signature, values)
            return builder.select(_compare(builder, sign, lanes, left, right), left, right)

        return _common(first, second)(first, second), emit

    return _intrinsic(choose)


def _builtin(name: str) -> Callable[[Lanes], Lanes]:
    def apply(_typing: Any, lanes: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            kind = ir.FunctionType(lanes.vector, [lanes.vector])
            symbol = f"llvm.{name}.v{lanes.width}f64"
            return builder.call(
                cgutils.get_or_insert_function(builder.module, kind, symbol), values
            )

        return lanes(lanes), emit

    return _intrinsic(apply)


def _reinterpreted(_typing: Any, lanes: Any) -> Any:
    other = _Lanes(types.int64 if lanes.floating else types.float64, lanes.width)

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], other.vector)

    return other(lanes), emit


def _lane(_typing: Any, lanes: Any, _place: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return lanes.dtype(lanes, types.intp), emit


def _first_lane(_typing: Any, _bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), emit


def _intrinsic(definition: Any) -> Callable[..., Any]:
    made: Callable[..., Any] = intrinsic(definition)
    return made


load = _intrinsic(_load)  # (table, row, start): WIDE entries of a row of a C-ordered table
load_row = _intrinsic(_load_row)  # (table, row, slots): a lane for each member of the tuple
store = _intrinsic(_store)  # (table, row, start, lanes)
maximum, minimum = _chooser(">"), _chooser("<")
absolute, root = _builtin("fabs"), _builtin("sqrt")
reinterpreted = _intrinsic(_reinterpreted)  # the same bits, as floats or as integers
lane = _intrinsic(_lane)  # (lanes, place)
first_lane = _intrinsic(_first_lane)  # the place of the lowest bit that a comparison set
