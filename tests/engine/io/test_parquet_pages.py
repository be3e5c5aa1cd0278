"""Our reader of flat columns gives what Arrow wrote, in each layout of pages, and survives damage."""

import datetime as dt
import decimal
import random

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 9000
LAYOUTS = {
    "dictionaries": {},
    "plain": {"use_dictionary": False},
    "short_pages": {"data_page_size": 700, "write_batch_size": 77, "row_group_size": 5000},
    "full_dictionaries": {"dictionary_pagesize_limit": 2000, "data_page_size": 3000, "write_batch_size": 100},
    "second_version": {"data_page_version": "2.0", "data_page_size": 5000},
    "second_version_zstd": {"data_page_version": "2.0", "compression": "zstd", "use_dictionary": False},
    "as_spark": {"use_deprecated_int96_timestamps": True, "store_decimal_as_integer": True},
    "deltas": {
        "compression": "none",
        "use_dictionary": False,
        "column_encoding": {
            "long": "DELTA_BINARY_PACKED",
            "word": "DELTA_BYTE_ARRAY",
            "text": "DELTA_LENGTH_BYTE_ARRAY",
            "double": "BYTE_STREAM_SPLIT",
            "flag": "RLE",
        },
    },
}


def drawn_table(rows):
    draw = random.Random(7)

    def money(digits):
        return lambda: decimal.Decimal(f"{draw.randint(1 - 10**digits, 10**digits - 1)}E-2")

    def moment():
        return dt.datetime(2020, 1, 1) + dt.timedelta(milliseconds=draw.randint(-(10**12), 10**12))

    makers = {
        "flag": (pa.bool_(), lambda: draw.random() < 0.5),
        "tiny": (pa.int8(), lambda: draw.randint(-128, 127)),
        "short": (pa.int16(), lambda: draw.randint(-999, 999)),
        "long": (pa.int64(), lambda: draw.randint(-(2 ** draw.randrange(63)), 99999)),
        "float": (pa.float32(), lambda: draw.randrange(99) / 4),
        "double": (pa.float64(), draw.random),
        "cents": (pa.decimal128(7, 2), money(7)),
        "money": (pa.decimal128(18, 2), money(18)),
        "wealth": (pa.decimal128(30, 2), money(30)),
        "day": (pa.date32(), lambda: dt.date(2020, 1, 1) + dt.timedelta(draw.randrange(300))),
        "millis": (pa.timestamp("ms", "UTC"), moment),
        "word": (pa.string(), lambda: draw.choice(["", "new", "paid", "été"])),
        "text": (pa.string(), lambda: "abc"[: draw.randrange(4)] * draw.randrange(40) + str(draw.random())),
        "nothing": (pa.string(), lambda: None),
        "list": (pa.list_(pa.int32()), lambda: [1] * draw.randrange(3)),
    }
    columns = {
        name: pa.array(
            [None if row % 5000 < 2000 and draw.random() < 0.3 else make() for row in range(rows)], kind
        )
        for name, (kind, make) in makers.items()
    }
    required = pa.field("id", pa.int64(), nullable=False)
    return pa.table(columns).append_column(required, pa.array(range(rows)))


def test_each_layout_reads_as_it_was_written(firedrill):
    table = drawn_table(ROWS)
    for name, layout in LAYOUTS.items():
        pq.write_table(table, firedrill.folder / f"{name}.parquet", **layout)
    firedrill.prints(f"""
        for name in {list(LAYOUTS)}:
            spark.read.parquet(name + ".parquet").coalesce(1).write.parquet(name)
    """)
    for name in LAYOUTS:
        (file,) = (firedrill.folder / name).glob("part-*")
        copy = pq.ParquetFile(file).read()
        for column in table.column_names:
            assert copy[column].cast(table[column].type).equals(table[column]), (name, column)


def test_a_damaged_page_is_an_error_or_other_values(firedrill):
    draw = random.Random(11)
    table = drawn_table(300).drop_columns("list")
    for index in range(120):
        file = firedrill.folder / f"{index}.parquet"
        pq.write_table(table, file, **list(LAYOUTS.values())[index % len(LAYOUTS)])
        data = bytearray(file.read_bytes())
        pages_end = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
        for _ in range(6):
            data[draw.randrange(4, pages_end)] = draw.choice([0, 255, draw.randrange(256)])
        file.write_bytes(data)
    outcomes = firedrill.prints("""
        for index in range(120):
            try:
                spark.read.parquet(f"{index}.parquet").write.format("noop").mode("append").save()
                print("read")
            except Exception as error:
                print("refused" if "FAILED_READ_FILE" in str(error) else error)
    """)
    assert set(outcomes.splitlines()) == {"read", "refused"}


def test_milliseconds_out_of_range_are_an_error(firedrill):
    pq.write_table(pa.table({"t": pa.array([2**62], pa.timestamp("ms", "UTC"))}), firedrill.folder / "in")
    assert "FAILED_READ_FILE" in firedrill.submit('spark.read.parquet("in").show()').stderr
