from _firedrill.arguments import lazy_names

# A worker needs only the types, so nothing is imported before it is named.
_HOMES = {
    "SparkSession": "pyspark.sql.session",
    "SQLContext": "pyspark.sql.context",
    "Catalog": "pyspark.sql.catalog",
    "Column": "pyspark.sql.column",
    "DataFrame": "pyspark.sql.dataframe",
    "DataFrameNaFunctions": "pyspark.sql.missing_values",
    "DataFrameStatFunctions": "pyspark.sql.statistics",
    "DataFrameReader": "pyspark.sql.readwriter",
    "DataFrameWriter": "pyspark.sql.readwriter",
    "GroupedData": "pyspark.sql.group",
    "Row": "pyspark.sql.types",
    "UDFRegistration": "pyspark.sql.udf",
    "Window": "pyspark.sql.window",
    "WindowSpec": "pyspark.sql.window",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(
    __name__,
    _HOMES,
    "DataFrameWriterV2 HiveContext MergeIntoWriter Observation VariantVal",
    "column dataframe functions session types utils window",
)
