"""How many bytes a value takes at least, once it is written as JSON."""

import math

from daglint.model.queries import members
from daglint.model.values import Const, Either, Mapping, Sequence, Text, Unknown, Value
from daglint_rules.xcom._sources import number

_SEPARATOR = 2
_DEEPEST = 50
_SAME_SIZE = ("json.dumps()", "builtins.str()", "str.join()", "pandas.DataFrame()")
_SAME_SIZE_METHODS = ("tolist", "to_dict", "to_json", "encode", "decode", "hex")
_ARRAYS = ("zeros", "ones", "arange", "rand", "randn", "random", "urandom", "token_hex")


def least_bytes(value: Value, known: dict[Value, int], depth: int = 0) -> int:
    if value not in known and depth < _DEEPEST:
        known[value] = 0  # a container may hold itself
        known[value] = _measure(value, known, depth + 1)
    return known.get(value, 0)


def _measure(value: Value, known: dict[Value, int], depth: int) -> int:
    def size(part: Value) -> int:
        return least_bytes(part, known, depth)

    match value:
        case Text(text=str(text)) | Const(value=bytes(text)):
            return len(text)
        case Const(value=range(start=start, stop=stop, step=step)):
            return max(0, (stop - start) // step) * (1 + _SEPARATOR)
        case Text():
            return sum(map(size, value.parts))
        case Either():
            return min(map(size, value.options))
        case Sequence() | Mapping():
            sizes = [size(each) + _SEPARATOR for each in members(value)]
            if isinstance(value, Mapping):
                keys = (size(key) + _SEPARATOR for key, _ in value.entries.values())
                sizes = [sum(pair) for pair in zip(sizes, keys, strict=True)]
            if not value.open:
                return sum(sizes)
            if value.size is not None:
                return value.size * min(sizes, default=1 + _SEPARATOR)
            return sum(sizes) if isinstance(value, Mapping) and not value.inputs else 0
        case Unknown(size=int(length)):
            return length * (1 if value.type in ("str", "bytes") else 1 + _SEPARATOR)
        case Unknown(op="element", base=Const(value=range() as span)):
            return max(1, len(str(min(abs(span.stop), 10**18))) - 1)
        case Unknown(op="call") if value.name in _SAME_SIZE and value.arguments.positional:
            return size(value.arguments.positional[0])
        case Unknown(op="call", receiver=Value() as whole) if value.member in _SAME_SIZE_METHODS:
            return 0 if value.arguments.positional and value.member == "to_json" else size(whole)
        case Unknown(op="call") if value.member in _ARRAYS:
            return _array_bytes(value)
    return 1


def _array_bytes(call: Unknown) -> int:
    given = call.arguments.positional
    if not call.name.startswith(("numpy.", "os.", "secrets.")) or not given:
        return 1
    if call.member == "arange" and len(given) > 1:
        return 1
    shape = given[0].items if isinstance(given[0], Sequence) else given
    cells = math.prod(number(each) or 1 for each in shape)
    return cells * (1 + _SEPARATOR) if call.name.startswith("numpy.") else cells
