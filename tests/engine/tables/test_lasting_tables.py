import textwrap

HELPERS = """\
def rows(query): return sorted(map(tuple, spark.sql(query).collect()), key=repr)
def refusal(action):
    try: spark.sql(action) if isinstance(action, str) else action()
    except Exception as error: return str(error).split("[")[1].split("]")[0]
def frame(*values, schema="id int, v string"): return spark.createDataFrame(values, schema)
def delta(df, mode, **options): df.write.format("delta").mode(mode).options(**options).save("t")
spark.conf.set("spark.sql.shuffle.partitions", 3)
"""


def check(firedrill, body):
    assert firedrill.prints(HELPERS + textwrap.dedent(body) + "print('checked')") == "checked\n"


def test_writes_enforce_the_schema_and_commit_wholly(firedrill):
    check(
        firedrill,
        """
        table = "select * from delta.t"
        delta(frame((1, "a")), "error")
        early = spark.read.format("delta").load("t")
        delta(frame(("b", 2), schema="v string, id int"), "append")
        assert rows(table) == [(1, "a"), (2, "b")] and early.count() == 2
        assert refusal(lambda: delta(early, "error")) == "DELTA_PATH_EXISTS"
        texts = frame(("x",), schema="id string")
        assert refusal(lambda: delta(texts, "append")) == "DELTA_FAILED_TO_MERGE_FIELDS"
        wider = frame((3, 0.5), schema="id int, w double")
        assert refusal(lambda: delta(wider, "overwrite")) == "DELTA_METADATA_MISMATCH"
        failing = spark.range(0, 4, 1, 4).selectExpr("int(1 / (3 - id)) id")
        assert refusal(lambda: delta(failing, "overwrite")) == "DIVIDE_BY_ZERO"
        outside = refusal(lambda: delta(frame((1, "z")), "overwrite", replaceWhere="id > 1"))
        assert outside == "DELTA_REPLACE_WHERE_MISMATCH"
        assert refusal(lambda: spark.read.parquet("t")) == "DELTA_INVALID_FORMAT"
        assert rows(table) == [(1, "a"), (2, "b")]
        delta(frame((5, "e")), "overwrite", replaceWhere="id > 1")
        for version in (1, 1, 0): delta(wider, "append", mergeSchema=True, txnAppId="a", txnVersion=version)
        assert rows(table) == [(1, "a", None), (3, None, 0.5), (5, "e", None)]
        delta(spark.sql(table).select("w").dropna(), "overwrite", overwriteSchema=True)
        assert rows(table) == [(0.5,)]
        assert spark.read.format("delta").option("versionAsOf", 1).load("t").count() == 2
        """,
    )
    check(firedrill, "assert rows('select * from delta.t') == [(0.5,)]\n")


def test_statements_on_a_partitioned_table(firedrill):
    check(
        firedrill,
        """
        spark.sql("create table t (day string, id int not null, n bigint) using delta partitioned by (day)")
        spark.sql("insert into t values ('a', 1, 10), ('a', 2, null), ('b c', 3, 30), (null, 4, 40)")
        spark.sql("cache table t")
        assert rows("update t set n = n + 1 where n > 10 or id in (select 1)") == [(3,)]
        assert rows("delete from t as x where x.n < 20") == [(1,)]
        assert rows("select * from t") == [("a", 2, None), ("b c", 3, 31), (None, 4, 41)]
        assert refusal("update t set id = null") == "DELTA_NOT_NULL_CONSTRAINT_VIOLATED"
        spark.sql("insert overwrite t partition (day = 'a') values (7, 70)")
        assert rows("delete from t where day = 'b c'") == [(1,)]
        late = frame((None, 8, 80), schema="day string, id int, n int")
        late.write.option("partitionOverwriteMode", "dynamic").saveAsTable("t", mode="overwrite")
        assert rows("select * from t") == [("a", 7, 70), (None, 8, 80)]
        spark.sql("create or replace table t using delta as select id * 2 k from t")
        spark.sql("alter table t rename to u")
        spark.sql("create table t (a int) using delta")
        assert (rows("select * from u"), rows("select * from t")) == ([(14,), (16,)], [])
        history = spark.sql("describe history u limit 2").collect()
        assert [row.operation for row in history] == ["CREATE OR REPLACE TABLE", "WRITE"]
        spark.sql("create table p using parquet as select 1 a")
        assert refusal("delete from p") == "DELTA_MISSING_DELTA_TABLE"
        """,
    )


def test_merge(firedrill):
    check(
        firedrill,
        """
        frame((1, "a"), (2, "b"), (3, "c"), (4, "d"), (None, "n")).write.format("delta").saveAsTable("t")
        frame((1, "A"), (2, "gone"), (5, "E"), (6, "skip")).createTempView("s")
        assert rows('''merge into t using s on t.id = s.id
            when matched and s.v = 'gone' then delete
            when matched then update set t.v = t.v || s.v
            when not matched and v != 'skip' then insert (id, v) values (id * 10, v)
            when not matched by source and id = 3 then delete
            when not matched by source and id = 4 then update set v = upper(v)''') == [(5, 2, 2, 1)]
        assert rows("select * from t") == [(1, "aA"), (4, "D"), (50, "E"), (None, "n")]

        twice = "merge into t using (values (7, 'x'), (7, 'y') v(id, v)) s on t.id = s.id "
        upsert = twice + "when matched then update set * when not matched then insert *"
        assert rows(upsert) == [(2, 0, 0, 2)]
        assert refusal(upsert) == "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE"
        assert rows(twice + "when not matched then insert *") == [(0, 0, 0, 0)]
        spark.sql(twice + "when matched then delete")

        from delta.tables import DeltaTable
        table, source = DeltaTable.forName(spark, "t"), frame((4, 1.5), (9, 2.5), schema="id int, w double")
        merge = table.alias("t").merge(source.alias("s"), "t.id = s.id").withSchemaEvolution()
        merge.whenMatchedUpdateAll().whenNotMatchedInsertAll().execute()
        table.update(F.col("id") == 9, {"v": "'i'"})
        table.delete("id is null or id = 50")
        assert rows("select * from t") == [(1, "aA", None), (4, "D", 1.5), (9, "i", 2.5)]
        assert not DeltaTable.isDeltaTable(spark, "nowhere")
        """,
    )


def test_copy_into_loads_each_file_once(firedrill):
    firedrill.write("in/a.csv", "id,v\n1,a\n")
    check(
        firedrill,
        """
        spark.sql("create table t using delta")
        copy = "copy into t from 'in' fileformat = csv format_options ('header' = 'true') "
        copy += "copy_options ('mergeSchema' = 'true'"
        assert [rows(copy + ")")[0][0] for _ in range(2)] == [1, 0]
        for name in "ab":
            with open(f"in/{name}.csv", "w") as file: file.write("id,v\\n2,b\\n")
        spark.sql(copy + ")")
        assert rows("select * from t") == [("1", "a"), ("2", "b")]
        assert rows(copy + ", 'force' = 'true')")[0][0] == 2
        """,
    )


def test_a_real_delta_folder_is_refused_and_left_alone(firedrill):
    log = firedrill.write("t/_delta_log/00000000000000000000.json", "{}")
    check(
        firedrill,
        """
        df = spark.range(1)
        for action in ("select * from delta.t", "select * from parquet.t", "delete from delta.t",
                       "create table x using delta location 't'", lambda: delta(df, "overwrite"),
                       lambda: df.write.parquet("t", "overwrite"), lambda: df.write.parquet("t/a=1")):
            assert refusal(action) == "NOT_SUPPORTED", action
        """,
    )
    assert [path for path in log.parent.parent.rglob("*") if path.is_file()] == [log]


def test_a_real_delta_folder_is_no_data_of_a_scenario(scenario):
    files = {"t/_delta_log/0.json": "{}", "t/a.csv": "1"}
    assert "Delta table" in scenario("{data: {/t: {from: t}}, program: pass}", files).rejection()


def test_statements_keep_the_weights_of_rows(scenario):
    scenario("""
        scale: 1_000_000
        data:
          main.crm.people: {rows: 2e9, files: 8, columns: {id: {sequence: 0}, n: {type: int, value: 0}}}
        program: |
          people = spark.table("main.crm.people").withColumn("n", F.lit(1))
          people.union(people.where("id < 1e9").selectExpr("-1 - id", "n")).createTempView("s")
          print(*spark.sql('''merge into main.crm.people t using s on t.id = s.id
            when matched then update set * when not matched then insert *''').first())
        expect:
          - stdout = '3000 2000 0 1000\\n'
          - (select count(*) = 3000 and sum(n) = 3000 from main.crm.people)
          - array_max(stages.output_records.total) = 3e9
        """).output()


def test_overlapping_and_interrupted_statements(scenario):
    scenario("""
        scale: 1_000_000
        data:
          s3://in/big/: {rows: 4e9, files: 16, columns: {id: {sequence: 0}, day: {choice: [a, b]}}}
        jobs:
          main:
            tasks:
              - task_key: fill
                program: |
                  big = spark.read.parquet("s3://in/big/")
                  for name in "xyz": big.write.partitionBy("day").saveAsTable(f"main.t.{name}")
              - task_key: a
                depends_on: &after [{task_key: fill}]
                program: spark.sql("update main.t.x set id = -1 where day = 'a'")
              - task_key: b
                depends_on: *after
                program: spark.sql("update main.t.x set id = -1 where day = 'b'")
              - task_key: c
                depends_on: *after
                program: &all spark.sql("update main.t.y set id = id + 1")
              - {task_key: d, depends_on: *after, program: *all}
              - task_key: cut
                depends_on: *after
                timeout_seconds: 10
                program: spark.sql("update main.t.z set id = -1")
        expect:
          - (select max(id) = -1 and count(*) = 4000 from main.t.x)
          - array_sort(array(tasks.c.result, tasks.d.result)) = array('FAILED', 'SUCCESS')
          - (select min(id) from main.t.y) = (select min(id) + 1 from parquet.`s3://in/big/`)
          - tasks.cut.result = 'TIMEDOUT' and (select min(id) >= 0 and count(*) = 4000 from main.t.z)
        """).record()
