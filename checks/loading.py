"""Running a Python file that the user names, as pytest would import it."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from traceback import walk_tb
from types import ModuleType

from ..errors import DagproofError, InputError
from ..formats.files import read_text
from .trial import summary


def load_module(path: str) -> ModuleType:
    source, file = read_text(path), Path(path).absolute()
    module = ModuleType(f"dagproof_claims_{file.stem.replace('.', '_')}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    if str(file.parent) not in sys.path:
        sys.path.insert(0, str(file.parent))  # its neighbours can be imported, as under pytest
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        frames = walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        cause = error if isinstance(error, DagproofError) else summary(error)
        raise InputError(f"{path}, line {line}: {cause}") from None
    return module
