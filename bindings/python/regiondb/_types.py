"""DB-API's constructors and type objects."""

import datetime

Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
Binary = bytes


def TimestampFromTicks(ticks: float) -> datetime.datetime:
    """In UTC, as all of a store's times are."""
    return datetime.datetime.fromtimestamp(ticks, datetime.timezone.utc).replace(tzinfo=None)


def DateFromTicks(ticks: float) -> datetime.date:
    return TimestampFromTicks(ticks).date()


def TimeFromTicks(ticks: float) -> datetime.time:
    return TimestampFromTicks(ticks).time()


class TypeObject:
    """Equals each of some type codes of a cursor's description."""

    def __init__(self, *codes: str) -> None:
        self._codes = codes

    def __eq__(self, other: object) -> bool:
        return other is self or other in self._codes

    def __hash__(self) -> int:
        return hash(self._codes)

    def __repr__(self) -> str:
        return f"TypeObject{self._codes}"


STRING = TypeObject("VARCHAR")
BINARY = TypeObject("VARBINARY")
NUMBER = TypeObject("BOOLEAN", "INTEGER", "BIGINT", "DOUBLE", "DECIMAL")
DATETIME = TypeObject("DATE", "TIMESTAMP")
ROWID = TypeObject()
