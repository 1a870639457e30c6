"""The ways in which a run can fail, and how a command reports them."""

import errno
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Only CUDA's caching allocator raises `OutOfMemoryError`. The driver, cuBLAS, cuDNN, MPS and the CPU say so in words.
OUT_OF_MEMORY = re.compile(r"out of memory|ALLOC(ATION)?_FAILED|can't allocate memory|not enough memory")


class UserError(Exception):
    """A mistake that the user can mend. The message is one line and says what to do."""


class UnusableFile(Exception):
    """One input file is broken or past a limit. The message is the cause; the run goes on without the file."""


class ProgramFault(Exception):
    """A fault of this program or of a library, and not of any input. It stops the run, with a traceback."""


class MissingTable(FileNotFoundError):
    """The stage that writes a table has not run, or its last run failed. The message is the table's path."""


def is_full_disk(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or (
        isinstance(error, RuntimeError) and bool(OUT_OF_MEMORY.search(str(error)))
    )


@contextmanager
def loading(model: str) -> Iterator[None]:
    """A model that does not load fails for every file alike, so none of them may be blamed."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if is_full_disk(error) or is_out_of_memory(error):
            raise
        raise ProgramFault(f"{model} could not be loaded. {type(error).__name__}: {error}") from error


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End a command with one line, not a traceback, when the fault is not the program's."""
    try:
        yield
    except UserError as error:
        sys.exit(f"error: {error}")
    except MissingTable as error:
        sys.exit(f"error: {error} is missing. Run `dvc repro`, or wait for it to end.")
    except KeyboardInterrupt:
        print("Interrupted. Finished work is kept.", file=sys.stderr)
        sys.exit(130)
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        sys.exit(
            f"error: Memory ran out ({str(error).partition('.')[0] or 'on this machine'}). Close other programs, set "
            "MVAD_NAMES_WORKERS lower or, for a full GPU, set MVAD_NAMES_DEVICE=cpu. Finished work is kept."
        )
    except OSError as error:
        if is_full_disk(error):
            sys.exit("error: The disk is full. Free some space and run again; finished work is kept.")
        if isinstance(error, PermissionError):
            sys.exit(f"error: No permission to use {error.filename}.")
        if isinstance(error, FileExistsError | NotADirectoryError):
            sys.exit(f"error: A file stands where {error.filename} needs a folder. Name another place.")
        raise
