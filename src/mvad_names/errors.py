"""The ways in which input can be at fault, and how a command reports them."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """A mistake that the user can mend. The message is one line and says what to do."""


class UnusableFile(Exception):
    """One input file is broken or past a limit. The message is the cause; the run goes on without the file."""


class MissingTable(FileNotFoundError):
    """The stage that writes a table has not run, or its last run failed. The message is the table's path."""


def is_full_disk(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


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
    except OSError as error:
        if is_full_disk(error):
            sys.exit("error: The disk is full. Free some space and run again; finished work is kept.")
        if isinstance(error, PermissionError):
            sys.exit(f"error: No permission to use {error.filename}.")
        if isinstance(error, FileExistsError | NotADirectoryError):
            sys.exit(f"error: A file stands where {error.filename} needs a folder. Name another place.")
        raise
