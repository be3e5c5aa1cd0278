"""The part of the `delta-spark` package that changes rows, over firedrill's own tables."""

from delta.tables import DeltaTable

__all__ = ["DeltaTable"]
