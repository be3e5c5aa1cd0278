"""An expression gives the same answer by each way that the evaluator and the kernels may take."""

import datetime as dt
import random

import pyarrow as pa
import pyarrow.parquet as pq

EXPRESSIONS = r"""
length(s); bit_length(s); upper(s); initcap(s); reverse(s); trim(s); translate(s, 'ab a', 'x_')
substring(s, n, 3); substring(s, 2, n); right(s, n); lpad(s, 9, '*'); rpad(s, n * 4, 'xy'); concat(s, '-', t)
contains(s, 'ab'); contains(s, 'a b@a'); contains(s, ''); contains(s, t); s ilike '%A_b%'; s like 'a%b %1'
s rlike '^a.*[^b]$'; regexp_extract(s, '(?i)(a+)\\W'); regexp_replace(s, 'b*', '#'); split(s, '@')
s in ('a', 'b', null); coalesce(s, 'none'); case when s < 'a' then 'low' when s < 'b' then 'mid' end
if(s rlike '^[0-9]{1,5}$', int(s), -1); try_cast(s as int); date_format(d, 'MMM y'); year(d) * 100 + month(d)
"""


def write_texts(folder):
    draw = random.Random(3)
    words = [
        None,
        *("".join(draw.choices("aab A1@", k=draw.randrange(70) // draw.randint(1, 9))) for _ in range(200)),
    ]
    rows = range(5000)
    columns = {
        "id": list(rows),
        "s": draw.choices(words, k=len(rows)),
        "t": draw.choices(["a", "b A", None], k=len(rows)),
        "n": pa.array(draw.choices([*range(-5, 6), None], k=len(rows)), pa.int32()),
        "d": [draw.choice([None, dt.date(2020, 1, 1) + dt.timedelta(draw.randrange(99))]) for _ in rows],
    }
    pq.write_table(pa.table(columns), folder / "coded")
    pq.write_table(pa.table(columns), folder / "ascii", use_dictionary=False)
    # One such row in each batch sends all the others the general way.
    for row in (0, len(rows) - 1):
        columns["s"][row] = "é"
    pq.write_table(pa.table(columns), folder / "general", use_dictionary=False)


def test_dictionaries_and_ascii_change_no_answer(firedrill):
    write_texts(firedrill.folder)
    expressions = EXPRESSIONS.strip().replace("\n", "; ").split("; ")
    differing = firedrill.prints(f"""
        expressions = {expressions}
        def columns(name):
            return list(zip(*spark.read.parquet(name).selectExpr(*expressions).collect()[1:-1]))
        for text, *answers in zip(expressions, columns("general"), columns("ascii"), columns("coded")):
            if not answers[0] == answers[1] == answers[2]:
                print(text)
    """)
    assert differing == ""


def test_texts_of_days_are_those_of_each_row(firedrill):
    # The hour in the second pattern rules out the shortcut.
    assert (
        firedrill.prints("""
        spark.conf.set("spark.sql.session.timeZone", "Asia/Kolkata")
        seconds = "if(id % 7 = 0, null, if(id = 30000, 9e10, (id * 9973 % 1000 - 500) * id))"
        times = spark.range(0, 40000, 1, 1).selectExpr(f"timestamp_seconds({seconds}) as t")
        same = "date_format(t, 'EEE d MMM y') <=> substring_index(date_format(t, 'EEE d MMM y/H'), '/', 1)"
        print(times.where(same).count())
    """)
        == "40000\n"
    )


def test_an_entry_that_no_row_needs_cannot_fail(firedrill):
    texts = ["1", "2", "x", "2000000000"] * 2000
    pq.write_table(pa.table({"s": texts, "n": [1, 1, 0, 0] * 2000}), firedrill.folder / "in")
    assert firedrill.prints("""
        rows = spark.read.parquet("in")
        print(*rows.where("n = 1").selectExpr("sum(int(s))", "sum(length(repeat('ab', int(s))))").first())
        print(*rows.selectExpr("sum(if(n = 1, int(s), 0))", "sum(if(n = 0, 0, 6 div n))").first())
    """).splitlines() == ["6000 12000", "6000 24000"]
    assert (
        "The value 'x'" in firedrill.submit("spark.read.parquet('in').selectExpr('int(s)').collect()").stderr
    )


def test_equal_texts_are_encrypted_apart(firedrill):
    pq.write_table(pa.table({"s": ["same"] * 5000}), firedrill.folder / "in")
    distinct = "count(distinct aes_encrypt(s, '0123456789abcdef'))"
    assert (
        firedrill.prints(f'print(spark.read.parquet("in").selectExpr("{distinct}").first()[0])') == "5000\n"
    )
