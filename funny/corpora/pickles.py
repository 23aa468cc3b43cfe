"""Published labels that come as pickles. Only plain data is admitted, so none can run code."""

import pickle
from pathlib import Path
from typing import Any

from funny.core.errors import BadInput

PLAIN = {
    *[("builtins", name) for name in ("set", "frozenset", "dict", "list", "int", "float", "str")],
    ("collections", "OrderedDict"),
    ("collections", "defaultdict"),
    ("_codecs", "encode"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
    ("numpy._core.numeric", "_frombuffer"),
}


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        module = module.replace("numpy.core", "numpy._core").replace("__builtin__", "builtins")
        if (module, name) not in PLAIN:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}")
        return super().find_class(module, name)


def read_plain_pickle(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return _PlainUnpickler(file, encoding="latin1").load()  # as Python 2 wrote them
    except (pickle.UnpicklingError, EOFError, ValueError, IndexError) as error:
        raise BadInput(f"{path.name} is not a pickle of plain data: {error}.") from None
