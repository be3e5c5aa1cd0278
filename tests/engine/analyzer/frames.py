"""DataFrame calls that SQL cannot express. frames.txt is what Apache Spark prints for this program."""

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate()
staff = spark.createDataFrame(
    [(1, "Ana", 1, 90), (2, "Bo", 1, 60), (3, "Cy", 2, 70), (4, "Di", None, 99)],
    "id int, name string, dept int, pay int",
)
depts = spark.createDataFrame([(1, "ops"), (3, "law")], "dept int, title string")
boxes = spark.createDataFrame([((1, (2, 3)),), (None,)], "box struct<w:int,lid:struct<x:int,y:int>>")
totals = staff.groupBy("dept").agg(F.sum("pay").alias("total"))
rich = staff.filter("pay > 80")
twice = F.udf(lambda n: None if n is None else 2 * n, "int")
by_id = Window.orderBy("id")

CASES = {
    "join to its own aggregate": lambda: staff.join(totals, staff.dept == totals.dept).select(
        "id", totals.total
    ),
    "ambiguous after a self-join": lambda: staff.join(totals, staff.dept == totals.dept).select(totals.dept),
    "left frame after a self-join": lambda: staff.join(totals, "dept").select(staff.id),
    "self-join on equality": lambda: staff.join(rich, staff.id == rich.id),
    "self-join on inequality": lambda: staff.join(rich, staff.id > rich.id),
    "self-join on not equal": lambda: totals.join(totals, totals.dept != totals.dept),
    "self-join of aliases": lambda: (
        staff.alias("a").join(staff.alias("b"), F.expr("a.id = b.id + 3")).select("b.*")
    ),
    "semi self-join": lambda: staff.join(rich, staff.id == rich.id, "semi").select(staff.name),
    "drop after a self-join": lambda: staff.join(totals, staff.dept == totals.dept).drop(totals.dept),
    "hidden key by frame": lambda: staff.join(depts, "dept", "left").select(staff.id, depts.dept),
    "hidden key in a filter": lambda: staff.join(depts, "dept", "full").filter(staff.dept.isNull()),
    "hidden key in a star": lambda: staff.join(depts, "dept").select(depts["*"]),
    "hidden key as a group": lambda: staff.join(depts, "dept", "left").groupBy(depts.dept).count(),
    "using in another case": lambda: staff.join(depts, "DEPT"),
    "column of another frame": lambda: staff.select(depts.title),
    "replaced column": lambda: staff.withColumn("pay", F.lit(0)).select(staff.pay),
    "filter on a replaced column": lambda: staff.withColumn("pay", F.lit(0)).filter(staff.pay > 90),
    "filter on a renamed column": lambda: staff.withColumnRenamed("pay", "wage").filter("pay > 90"),
    "filter past distinct": lambda: staff.select("name").distinct().filter("pay > 90"),
    "filter past an alias": lambda: staff.select("name").alias("t").filter("pay > 90"),
    "filter on an aggregate": lambda: totals.filter(F.max("pay") > 80),
    "filter on a window": lambda: staff.filter(F.row_number().over(by_id) == 1),
    "filter after dropDuplicates": lambda: staff.dropDuplicates(["id"]).filter(staff.pay > 80),
    "sort by an aggregate": lambda: totals.orderBy(F.min("pay")).limit(1),
    "sort by position": lambda: staff.orderBy(-4).limit(1),
    "sort at random": lambda: staff.orderBy(F.rand(1)),
    "random key": lambda: staff.groupBy((F.rand(1) * 0).cast("int").alias("salt")).count(),
    "aliased key": lambda: staff.groupBy((F.col("id") % 2).alias("odd")).agg(F.max("pay")),
    "key repeated in agg": lambda: staff.groupBy("dept").agg(F.col("dept") + 1, F.count("*")),
    "ungrouped column": lambda: staff.groupBy("dept").agg(F.col("pay")),
    "aggregate in withColumn": lambda: staff.withColumn("top", F.max("pay")),
    "alias inside a call": lambda: staff.select(
        F.sum(F.col("pay").alias("p")), F.max(staff.pay.cast("long"))
    ),
    "casts keep the name": lambda: staff.select(
        staff.id.cast("long").cast("string"), staff.id.alias("n").cast("long")
    ),
    "rollup by frame": lambda: staff.rollup(staff.dept).agg(F.sum(staff.dept), F.grouping(staff.dept)),
    "pivot of lists": lambda: rich.groupBy("name").pivot("dept", [1, 5]).agg(F.collect_list("id")),
    "window names": lambda: staff.select(F.rank().over(by_id), F.sum("pay").over(by_id.rowsBetween(-1, 0))),
    "later withColumns alias": lambda: staff.select("id").withColumns({"a": F.lit(1), "b": F.col("a") + 1}),
    "withColumn over twins": lambda: staff.select("id", "id").withColumn("id", F.lit(0)),
    "explode in withColumn": lambda: depts.withColumn("title", F.explode(F.split("title", "p"))),
    "two columns in withColumn": lambda: depts.withColumn("p", F.posexplode(F.array("dept"))),
    "renames in turn": lambda: depts.withColumnsRenamed({"dept": "a", "a": "b"}),
    "drop twins by name": lambda: staff.join(depts, staff.dept == depts.dept).drop("dept"),
    "drop twins by column": lambda: staff.join(depts, staff.dept == depts.dept).drop(F.col("dept")),
    "toDF of another width": lambda: depts.toDF("a"),
    "colRegex": lambda: staff.select(staff.colRegex("`(id|PAY)`")),
    "nested withField": lambda: boxes.select(
        F.col("box").withField("lid.z", F.lit(4)).dropFields("lid.x", "w").alias("box")
    ),
    "drop every field": lambda: boxes.select(F.col("box").dropFields("w", "lid")),
    "field names": lambda: boxes.select("box.lid.x", boxes.box.lid.y, boxes["box.w"], F.struct(boxes.box.w)),
    "unionByName of structs": lambda: boxes.unionByName(
        spark.sql("SELECT named_struct('lid', named_struct('y', 5, 'z', 6), 'h', 7) AS box"), True
    ),
    "unionByName lacks one": lambda: depts.unionByName(depts.select("dept")),
    "unionByName has more": lambda: depts.select("dept").unionByName(depts),
    "dropDuplicates of nothing": lambda: depts.dropDuplicates(["nothing"]),
    "unpivot the rest": lambda: rich.drop("name").unpivot("id", None, "what", "value"),
    "udf as a key": lambda: staff.groupBy(twice("dept")).agg(twice(F.sum(twice("pay")))),
    "udf in a join": lambda: staff.join(depts, twice(staff.id) == twice(depts.dept), "left").select(
        "id", "title"
    ),
    "udf over both sides": lambda: staff.join(depts, twice(staff.id + depts.dept) == 4).select("id", "title"),
    "udf in a sort": lambda: staff.filter(twice(twice("id")) > 4).orderBy(twice(-staff.id)).limit(1),
    "udf in a window": lambda: staff.select(twice(F.sum(twice("pay")).over(by_id)).alias("v")),
    "repartition by a dropped column": lambda: staff.select("name").repartition(2, "dept"),
}

for name, case in CASES.items():
    try:
        frame = case()
        columns = [f"{f.name} {f.dataType.simpleString()}{'?' * f.nullable}" for f in frame.schema]
        print(f"{name}: {columns}\n  {sorted(str(tuple(row)) for row in frame.collect())}")
    except Exception as error:
        condition = getattr(error, "getCondition", lambda: None)() or ""
        print(f"{name}: {type(error).__name__} {'' if condition.startswith('_') else condition}".rstrip())
