"""What the conformance cases cannot hold: files from other writers, damage, and what we refuse."""

import datetime as dt
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def test_types_follow_parquet_and_not_arrows_description(firedrill):
    columns = {
        "category": pa.array(["a"]).dictionary_encode(),
        "unsigned": pa.array([2**64 - 1], pa.uint64()),
        "small": pa.array([255], pa.uint8()),
        "zoned": pa.array([dt.datetime(2024, 3, 14, 8)], pa.timestamp("ms", "Asia/Tokyo")),
        "local": pa.array([dt.datetime(2024, 3, 14, 8)], pa.timestamp("us")),
        "span": pa.array([5], pa.duration("s")),
        "pair": pa.array([[1, 2]], pa.list_(pa.int32(), 2)),
        "nothing": pa.array([None]),
    }
    pq.write_table(pa.table(columns), firedrill.folder / "in.parquet")
    assert firedrill.prints("""
        df = spark.read.parquet("in.parquet").filter("zoned > '2024-03-14' and unsigned > 1 and small = 255")
        texts = df.select([F.col(c).cast("string") for c in df.columns]).first()
        for (name, kind), text in zip(df.dtypes, texts):
            print(name, kind, text)
    """).splitlines() == [
        "category string a",
        "unsigned decimal(20,0) 18446744073709551615",
        "small smallint 255",
        "zoned timestamp 2024-03-14 08:00:00",
        "local timestamp_ntz 2024-03-14 08:00:00",
        "span bigint 5",
        "pair array<int> [1, 2]",
        "nothing int None",
    ]


def test_nanosecond_timestamps_are_refused_as_in_spark(firedrill):
    pq.write_table(
        pa.table({"n": [1], "t": pa.array([7], pa.timestamp("ns"))}), firedrill.folder / "in.parquet"
    )
    assert "[PARQUET_TYPE_ILLEGAL]" in firedrill.submit("spark.read.parquet('in.parquet')").stderr
    assert (
        firedrill.prints("print(spark.read.schema('n long').parquet('in.parquet').first())") == "Row(n=1)\n"
    )
    as_long = ["--conf", "spark.sql.legacy.parquet.nanosAsLong=true"]
    assert firedrill.prints("print(spark.read.parquet('in.parquet').first())", *as_long) == "Row(n=1, t=7)\n"


def test_skipping_row_groups_changes_no_answer(firedrill):
    draw = random.Random(1)
    numbers = sorted(draw.randrange(60) for _ in range(80))
    table = pa.table({"n": [n if n % 7 else None for n in numbers], "s": [f"k{n % 13}" for n in numbers]})
    pq.write_table(table, firedrill.folder / "in.parquet", row_group_size=3)
    tests = [
        "n < {}",
        "{} <= n",
        "n = {}",
        "n <=> {}",
        "n in ({}, 9)",
        "n is null",
        "s = 'k{}'",
        "s like 'k{}%'",
    ]

    def test():
        return draw.choice(["({})", "not ({})"]).format(draw.choice(tests).format(draw.randrange(30)))

    filters = [f"{test()} {draw.choice(['and', 'or'])} {test()}" for _ in range(60)]
    program = f"for test in {filters!r}: print(spark.read.parquet('in.parquet').filter(test).count())"
    counts = firedrill.prints(program)
    assert len(set(counts.split())) > 10
    assert counts == firedrill.prints(program, "--conf", "spark.sql.parquet.filterPushdown=false")


def test_damaged_parquet_never_ends_the_process(firedrill):
    table = pa.table({"n": range(50), "s": [f"k{n % 5}" for n in range(50)], "a": [[n] for n in range(50)]})
    pq.write_table(
        table, firedrill.folder / "whole", row_group_size=20, compression="none", store_schema=False
    )
    whole = (firedrill.folder / "whole").read_bytes()
    draw = random.Random(1)
    for index in range(150):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[draw.randrange(len(whole))] = draw.randrange(256)
        (firedrill.folder / str(index)).write_bytes(damaged)
    outcomes = firedrill.prints("""
        for index in range(150):
            try:
                spark.read.parquet(str(index)).filter("s = 'k1'").write.format("noop").mode("append").save()
                print("read")
            except Exception:
                print("failed")
    """)
    assert set(outcomes.split()) == {"read", "failed"}


def test_lines_longer_than_a_block(firedrill):
    # The first CR is the last byte of the first block.
    (firedrill.folder / "in.txt").write_bytes(b"a" * (2**18 - 1) + b"\r\n" + b"b" * 3_000_000 + b"\r\nc")
    program = "print([row[0] for row in spark.read.text('in.txt').select(F.length('value')).collect()])"
    assert firedrill.prints(program) == "[262143, 3000000, 1]\n"


def test_deep_json_is_a_malformed_record(firedrill):
    firedrill.write("in.json", '{"a": 1}\n' + '{"a":' * 100_000 + "\n")
    assert firedrill.prints("print(spark.read.json('in.json').columns)") == "['_corrupt_record', 'a']\n"


@pytest.mark.parametrize(
    ("call", "named"),
    [
        ("read.format('avro').load('in.csv')", "the data source `avro`"),
        ("read.csv('in.csv', locale='de-DE')", "`locale`"),
        ("read.csv('in.csv', unescapedQuoteHandling='SKIP_VALUE')", "`unescapedQuoteHandling`"),
        ("read.csv('in.csv', encoding='UTF-16')", "`multiLine`"),
        ("read.option('singleVariantColumn', 'v').json('in.csv')", "`singleVariantColumn`"),
        ("range(1).write.csv('out', compression='snappy')", "snappy"),
    ],
)
def test_refused_by_name(firedrill, call, named):
    firedrill.write("in.csv", "1\n")
    error = firedrill.submit("spark." + call).stderr
    assert "NOT_SUPPORTED" in error
    assert named in error


@pytest.mark.parametrize(
    ("kind", "lines"),
    [("json", ['{"a": [1]}', '[{"b": 2}, {"b": 3}]', "broken"]), ("csv", ["id,name", "1,Zoë", '2,"a,b"'])],
)
def test_rdd_of_strings_reads_as_a_file_does(firedrill, kind, lines):
    firedrill.write("in", "\n".join(lines))
    from_file, from_rdd = firedrill.prints(f"""
        for source in ["in", spark.sparkContext.parallelize({lines!r}, 2)]:
            df = spark.read.options(header=True, inferSchema=True).{kind}(source)
            print(df.dtypes, df.collect())
    """).splitlines()
    assert from_rdd == from_file
    assert "Row(" in from_rdd
