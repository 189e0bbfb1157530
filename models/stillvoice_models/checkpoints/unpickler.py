"""Reads the plain data in a pickle without importing or calling anything that it names.

`pickle.Unpickler` with `find_class` restricted would still let a file set attributes and demand
gigabytes through its memo, so this interprets the few opcodes that `torch.save` writes.
"""

import pickletools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

from stillvoice_models.base.errors import Unusable
from stillvoice_models.checkpoints import files

#: large-v3 needs about 40,000.
MAX_OPCODES = 1_000_000

_LITERALS = frozenset(
    {"BININT", "BININT1", "BININT2", "INT", "LONG1", "BINFLOAT", "BINUNICODE", "SHORT_BINUNICODE"}
    | {"BINSTRING", "SHORT_BINSTRING", "BINBYTES", "SHORT_BINBYTES"}
)
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_SHORT_TUPLES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}


@dataclass(frozen=True)
class Global:
    """A name that the pickle refers to. It is never looked up in Python."""

    name: str


Builders = Mapping[str, Callable[..., object]]


def load(file: BinaryIO, builders: Builders, persistent: Callable[[Any], object]) -> Any:
    """Read one pickle. Where it calls a name, the builder of that name stands in; other calls are refused."""
    machine = _Machine(builders, persistent)
    try:
        for count, (opcode, argument, _) in enumerate(pickletools.genops(file)):
            if count > MAX_OPCODES:
                raise files.malformed("its index holds far more than a model's")
            machine.run(opcode.name, argument)
        return machine.stack.pop()
    except Unusable:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, DeprecationWarning) as error:
        raise files.malformed("its index is not that of a PyTorch file") from error


class _Machine:
    def __init__(self, builders: Builders, persistent: Callable[[Any], object]) -> None:
        self.stack: list[Any] = []
        self._marks: list[int] = []
        self._memo: dict[int, Any] = {}
        self._builders = builders
        self._persistent = persistent

    def run(self, opcode: str, argument: Any) -> None:
        stack = self.stack
        match opcode:
            case _ if opcode in _LITERALS:
                stack.append(argument)
            case _ if opcode in _CONSTANTS:
                stack.append(_CONSTANTS[opcode])
            case "PROTO" | "FRAME" | "STOP":
                pass
            case "MARK":
                self._marks.append(len(stack))
            case "BINPUT" | "LONG_BINPUT":
                self._memo[argument] = stack[-1]
            case "MEMOIZE":
                self._memo[len(self._memo)] = stack[-1]
            case "BINGET" | "LONG_BINGET":
                stack.append(self._memo[argument])
            case "EMPTY_DICT":
                stack.append({})
            case "EMPTY_LIST":
                stack.append([])
            case "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append(tuple(self._take(_SHORT_TUPLES.get(opcode))))
            case "APPEND" | "APPENDS":
                items = self._take(1 if opcode == "APPEND" else None)
                stack[-1].extend(items)
            case "SETITEM" | "SETITEMS":
                items = self._take(2 if opcode == "SETITEM" else None)
                # Hashing a deeply nested tuple would overflow the C stack.
                if not all(isinstance(key, str | int) for key in items[::2]):
                    raise TypeError
                stack[-1].update(zip(items[::2], items[1::2], strict=True))
            case "GLOBAL":
                stack.append(Global(argument.replace(" ", ".")))
            case "STACK_GLOBAL":
                stack.append(Global(".".join(self._take(2))))
            case "REDUCE" | "NEWOBJ":
                stack.append(self._call(*self._take(2)))
            case "BINPERSID":
                stack.append(self._persistent(stack.pop()))
            case "BUILD":
                stack.pop()  # A state dict's `_metadata` attribute, which says nothing about weights.
            case _:
                raise ValueError(opcode)

    def _take(self, count: int | None) -> list[Any]:
        """Pop `count` items, or those since the last mark."""
        start = self._marks.pop() if count is None else len(self.stack) - count
        if start < 0:
            raise IndexError
        items = self.stack[start:]
        del self.stack[start:]
        return items

    def _call(self, function: Any, arguments: Any) -> object:
        if not isinstance(function, Global) or not isinstance(arguments, tuple) or len(arguments) > 8:
            raise TypeError
        if function.name not in self._builders:
            raise files.malformed(f"it holds Python objects ({function.name[:60]!r}) as well as weights")
        return self._builders[function.name](*arguments)
