"""The two ways in which input can be at fault."""


class UserError(Exception):
    """A mistake that the user can mend. The message is one line and says what to do."""


class UnusableFile(Exception):
    """One input file is broken or past a limit. The message is the cause; the run goes on without the file."""
