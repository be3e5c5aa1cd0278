from enum import Enum


class QueryContextType(Enum):
    SQL = 0
    DataFrame = 1
