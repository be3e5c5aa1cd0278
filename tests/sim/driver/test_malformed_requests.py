"""A request of the wrong shape is an error in the program that sent it, and the session goes on."""

REQUESTS = [
    'transform("filter", rows)',
    'transform("filter", condition=one)',
    'transform("join", rows, type="inner")',
    'transform("project", rows, items=[None])',
    'transform("project", rows, items=[Expr("cast", type="int")])',
    'transform("project", rows, items=[Expr("alias", one, names=[])])',
    'transform("project", rows, items=[Expr("extract", one)])',
    'transform("project", rows, items=[Expr("over", one, partition_by=[], order_by=[one])])',
    'transform("with_columns", rows, aliases=[one])',
    'transform("aggregate", rows, keys=[], items=[one], grouping_sets=[[3]])',
]


def test_tree_of_the_wrong_shape_is_refused(firedrill):
    printed = firedrill.prints(f"""
        from _firedrill.engine import Expr, transform
        rows, one = spark.range(3)._plan, F.lit(1)._expr
        for request in {REQUESTS!r}:
            try:
                eval(request)
            except Exception as error:
                print("malformed" in str(error) or error)
        print(spark.range(3).count())
    """)
    assert printed.splitlines() == ["True"] * len(REQUESTS) + ["3"]


def test_number_that_fits_no_integer_is_refused_but_in_metadata(firedrill):
    printed = firedrill.prints("""
        from pyspark.sql.types import LongType, StructField, StructType
        schema = StructType([StructField("id", LongType(), metadata={"most": 1e30})])
        rows = spark.createDataFrame([(1,)], schema)
        print(rows.schema["id"].metadata)
        try:
            rows.repartition(10**30)
        except Exception as error:
            print(error)
    """)
    assert printed == "{'most': 1e+30}\nThe argument 1e+30 is out of range.\n"
