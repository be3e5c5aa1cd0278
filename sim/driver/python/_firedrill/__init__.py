"""What runs a program and its Python functions, and what the `pyspark` package is built on.

Every program pays for the imports on the way to its first line. So modules on that path keep `typing`,
`json`, `re` and `decimal` out of their top level: together they would double the time to start.
"""
