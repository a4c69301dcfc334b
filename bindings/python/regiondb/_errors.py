"""DB-API's exceptions, and which of regiondb's error codes each stands for."""


class Warning(Exception):
    """DB-API asks for it; regiondb raises none."""


class Error(Exception):
    """The base of all errors."""

    code: str | None = None
    """regiondb's own name for the cause, such as "not_found"."""


class InterfaceError(Error):
    """A connection or cursor is closed, busy, or another process's."""


class DatabaseError(Error):
    """The base of the errors that have a code."""


class DataError(DatabaseError):
    """A value is of the wrong type or out of range."""


class OperationalError(DatabaseError):
    """The store cannot be opened or written, a limit is reached, or the call was cancelled."""


class ConflictError(OperationalError):
    """The transaction is rolled back, and may commit if it is run again."""


class IntegrityError(DatabaseError):
    """A key, a unique index, a check or NOT NULL refuses the write."""


class InternalError(DatabaseError):
    """The store is damaged."""


class ProgrammingError(DatabaseError):
    """The statement or its parameters are wrong."""


class NotSupportedError(DatabaseError):
    """regiondb lacks what the statement asks for."""


_CLASSES: dict[str, type[DatabaseError]] = {
    "invalid_argument": ProgrammingError,
    "syntax": ProgrammingError,
    "not_found": ProgrammingError,
    "already_exists": ProgrammingError,
    "type_mismatch": DataError,
    "out_of_range": DataError,
    "constraint": IntegrityError,
    "precondition_failed": IntegrityError,
    "unsupported": NotSupportedError,
    "corruption": InternalError,
    "conflict": ConflictError,
}


def error_of(code: str, message: bytes) -> DatabaseError:
    error = _CLASSES.get(code, OperationalError)(message.decode(errors="replace"))
    error.code = code
    return error
