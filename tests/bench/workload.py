"""The large queries, each as a DataFrame expression, as Spark SQL and, where it differs, as DuckDB's SQL."""

from dataclasses import dataclass

TEXT_SCHEMA = "id bigint, status string, qty int, price decimal(10, 2), day date"

# How each table is opened: its format, and its schema unless the files hold one.
TABLES = {
    "orders": ("parquet", ""),
    "customers": ("parquet", ""),
    "products": ("parquet", ""),
    "orders_csv": ("csv", TEXT_SCHEMA),
    "orders_json": ("json", TEXT_SCHEMA),
}


@dataclass(frozen=True)
class Query:
    name: str
    frame: str
    sql: str = ""  # None for what only Python can say.
    duckdb: str = ""
    writes: str = ""  # A format. Then the rows go to files and are not collected.


QUERIES = [
    Query(
        "scan-cast",
        """orders.where(F.col("weight_text").cast("int") > 100)
           .agg(F.sum(F.col("price") * F.col("qty")), F.max(F.col("score").cast("bigint")))""",
        """select sum(price * qty), max(cast(score as bigint)) from orders
           where cast(weight_text as int) > 100""",
    ),
    Query(
        "strings",
        """orders.where(F.col("email").like("%@mail1%"))
           .agg(F.sum(F.length(F.concat(F.upper("store"), F.substring("email", 5, 6)))),
                F.max(F.replace("email", F.lit("user"), F.lit("u"))))""",
        """select sum(length(concat(upper(store), substring(email, 5, 6)))), max(replace(email, 'user', 'u'))
           from orders where email like '%@mail1%'""",
    ),
    Query(
        "regexp",
        """orders.groupBy(F.regexp_extract("email", "@([a-z0-9]+)", 1)).count()""",
        "select regexp_extract(email, '@([a-z0-9]+)', 1), count(*) from orders group by 1",
    ),
    Query(
        "dates",
        """orders.groupBy(F.date_format("placed_at", "yyyy-MM"), F.year("day"))
           .agg(F.sum(F.datediff("placed_at", "day")), F.max(F.hour("placed_at")))""",
        """select date_format(placed_at, 'yyyy-MM'), year(day), sum(datediff(placed_at, day)),
           max(hour(placed_at)) from orders group by 1, 2""",
        """select strftime(placed_at::timestamp, '%Y-%m'), year(day), sum(placed_at::timestamp::date - day),
           max(hour(placed_at::timestamp)) from orders group by 1, 2""",
    ),
    Query(
        "few-groups",
        """orders.groupBy("status", "store")
           .agg(F.sum("price"), F.avg("qty"), F.max("score"), F.count("*"))""",
        "select status, store, sum(price), avg(qty), max(score), count(*) from orders group by 1, 2",
    ),
    Query(
        "many-groups",
        """orders.groupBy("customer_id").agg(F.sum("price").alias("spent"), F.count("*").alias("n"))
           .agg(F.max("spent"), F.max("n"), F.count("*"))""",
        """select max(spent), max(n), count(*)
           from (select customer_id, sum(price) as spent, count(*) as n from orders group by 1)""",
    ),
    Query(
        "text-groups",
        """orders.groupBy("email").agg(F.sum("qty").alias("items")).agg(F.max("items"), F.count("*"))""",
        "select max(items), count(*) from (select email, sum(qty) as items from orders group by 1)",
    ),
    Query(
        "count-distinct",
        """orders.groupBy("status").agg(F.countDistinct("customer_id"))""",
        "select status, count(distinct customer_id) from orders group by 1",
    ),
    Query(
        "two-distincts",
        """orders.agg(F.countDistinct("customer_id"), F.countDistinct("store"), F.sum("qty"))""",
        "select count(distinct customer_id), count(distinct store), sum(qty) from orders",
    ),
    Query(
        "skewed-join",
        """orders.join(customers, orders.buyer_id == customers.customer_id)
           .groupBy("country").agg(F.sum("price"), F.max("age"))""",
        """select country, sum(price), max(age)
           from orders join customers on buyer_id = customers.customer_id group by 1""",
    ),
    Query(
        "broadcast-join",
        """orders.join(products, "product_id").groupBy("category").agg(F.sum("price"), F.count("qty"))""",
        "select category, sum(price), count(qty) from orders join products using (product_id) group by 1",
    ),
    Query(
        "window-rank",
        """orders.withColumn("n", F.row_number().over(
             Window.partitionBy("customer_id").orderBy("score", "id")))
           .where("n = 1").agg(F.sum("price"), F.count("*"))""",
        """select sum(price), count(*) from
           (select price, row_number() over (partition by customer_id order by score, id) as n from orders)
           where n = 1""",
    ),
    Query(
        "window-frame",
        """orders.select(F.sum("qty").over(
             Window.partitionBy("product_id").orderBy("id").rowsBetween(-6, 0)).alias("recent"))
           .agg(F.sum("recent"))""",
        """select sum(recent) from (select sum(qty) over
           (partition by product_id order by id rows between 6 preceding and current row) as recent
           from orders)""",
    ),
    Query(
        "top-k",
        """orders.select("id", "email", "score").orderBy(F.desc("score"), "id").limit(100)""",
        "select id, email, score from orders order by score desc, id limit 100",
    ),
    Query(
        "sort",
        """orders.select("id", "customer_id", "score").orderBy("score")""",
        "select id, customer_id, score from orders order by score",
        writes="parquet",
    ),
    Query(
        "text-sort",
        """orders.select("id", "email").orderBy("email")""",
        "select id, email from orders order by email",
        writes="parquet",
    ),
    Query(
        "csv-read",
        """orders_csv.groupBy("status").agg(F.sum("price"), F.sum("qty"), F.max("day"))""",
        "select status, sum(price), sum(qty), max(day) from orders_csv group by 1",
    ),
    Query(
        "json-read",
        """orders_json.groupBy("status").agg(F.sum("price"), F.sum("qty"), F.max("day"))""",
        "select status, sum(price), sum(qty), max(day) from orders_json group by 1",
    ),
    Query(
        "parquet-write",
        """orders.select("id", "customer_id", "status", "qty", "price", "day")""",
        "select id, customer_id, status, qty, price, day from orders",
        writes="parquet",
    ),
    Query(
        "csv-write",
        """orders.select("id", "status", "qty", "price", "day")""",
        "select id, status, qty, price, day from orders",
        writes="csv",
    ),
    Query(
        "python-udf",
        """orders.agg(F.sum(F.udf(lambda key: key % 7 + 1, "long")("customer_id")))""",
    ),
    Query(
        "pandas-udf",
        """orders.agg(F.sum(F.pandas_udf(lambda keys: keys % 7 + 1, "long")("customer_id")))""",
    ),
]


def tables_in(text: str) -> list[str]:
    words = set("".join(letter if letter.isidentifier() else " " for letter in text).split())
    return [name for name in TABLES if name in words]


def program(query: Query) -> str:
    """PySpark that opens the tables and runs the query. Its last line is the query alone."""
    lines = [
        "from pyspark.sql import SparkSession, Window, functions as F",
        "spark = SparkSession.builder.getOrCreate()",
    ]
    for name in tables_in(query.frame):
        form, schema = TABLES[name]
        given = f".schema({schema!r}).option('header', True)" if schema else ""
        lines.append(f"{name} = spark.read{given}.{form}({name!r})")
    frame = " ".join(query.frame.split())
    lines.append(
        f"{frame}.write.mode('overwrite').{query.writes}('written')"
        if query.writes
        else f"print(sorted(map(tuple, {frame}.collect())))"
    )
    return "\n".join(lines)


def script(query: Query) -> str:
    """The same in Spark SQL."""
    statements = []
    for name in tables_in(query.sql):
        form, schema = TABLES[name]
        columns, header = (f"({schema})", ", header true") if schema else ("", "")
        statements.append(
            f"create temporary view {name} {columns} using {form} options (path '{name}'{header})"
        )
    target = f"insert overwrite directory 'written' using {query.writes} " if query.writes else ""
    return ";\n".join([*statements, target + query.sql])
