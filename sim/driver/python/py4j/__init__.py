"""Only the exception classes, which programs import to catch what Spark has no Python class for."""
