"""A lambda is refused wherever a function takes a value."""

EXPRESSIONS = [
    "date'2020-01-31' + x -> 1",
    "if(x -> x, 1, 2)",
    "zip_with(array(1), x -> x, (a, b) -> a)",
    "aggregate(array(1), x -> x, (a, b) -> a)",
]


def test_lambda_in_the_place_of_a_value(firedrill):
    printed = firedrill.prints(f"""
        for text in {EXPRESSIONS!r}:
            try:
                spark.sql("select " + text)
            except Exception as error:
                print(error.getCondition())
    """)
    assert printed.split() == ["INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION"] * len(EXPRESSIONS)
