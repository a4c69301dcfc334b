"""An embedded region store whose secondary indexes are always exact, through DB-API 2.0."""

import os

from . import _native
from ._errors import (
    ConflictError, DatabaseError, DataError, Error, IntegrityError, InterfaceError, InternalError,
    NotSupportedError, OperationalError, ProgrammingError, Warning,
)
from ._native import Connection, Cursor
from ._types import (
    BINARY, DATETIME, NUMBER, ROWID, STRING,
    Binary, Date, DateFromTicks, Time, TimeFromTicks, Timestamp, TimestampFromTicks,
)

__all__ = [
    "connect", "Connection", "Cursor", "apilevel", "paramstyle", "threadsafety",
    "ConflictError", "DatabaseError", "DataError", "Error", "IntegrityError", "InterfaceError",
    "InternalError", "NotSupportedError", "OperationalError", "ProgrammingError", "Warning",
    "BINARY", "DATETIME", "NUMBER", "ROWID", "STRING",
    "Binary", "Date", "DateFromTicks", "Time", "TimeFromTicks", "Timestamp", "TimestampFromTicks",
]

__version__ = _native.version
apilevel = "2.0"
paramstyle = "qmark"
threadsafety = 2


def connect(
    path: str | os.PathLike[str], *, autocommit: bool = False, **options: str | int | bool
) -> Connection:
    """Opens the store in a directory or at a cluster's address, and makes it if it is missing.

    The options are the store's, such as sync=False or cache_bytes="256MB". All of a process's
    connections to a directory share one store, with the options of the first.
    """
    if b"\0" in os.fsencode(path):
        raise ValueError("the path holds a null character")
    settings = {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in options.items()
    }
    try:
        connection = Connection(path, settings)
    except ProgrammingError as cause:
        # Such as a directory that holds something else, which is no fault of a statement.
        error = OperationalError(*cause.args)
        error.code = cause.code
        raise error from None
    connection.autocommit = autocommit
    return connection
