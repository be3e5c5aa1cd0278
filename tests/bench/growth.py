"""How the time of the whole process grows when one dimension of a job is ten times as large."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Figure, Setting, best_of
from small_programs import SESSION

MOST_GROWTH = 12


@dataclass(frozen=True)
class Dimension:
    name: str
    size: int  # The smaller of the two.
    suffix: str
    text: Callable[[int], str]


def listed(item: str, size: int) -> str:
    return ", ".join(item.format(number) for number in range(size))


def files(size: int) -> str:
    return f"""
spark.range({size} * 10, numPartitions={size}).write.mode("overwrite").parquet("parts")
spark.read.parquet("parts").agg(F.sum("id")).show()
"""


def tasks(size: int) -> str:
    return f"""
SET spark.sql.adaptive.enabled = false;
SET spark.sql.shuffle.partitions = {size};
SELECT count(*) FROM (SELECT id % {size} FROM range(0, {size} * 2, 1, {size}) GROUP BY 1)
"""


def columns(size: int) -> str:
    return f"""
wide = spark.range(100).select([(F.col("id") + number).alias(f"c{{number}}") for number in range({size})])
wide.write.mode("overwrite").parquet("wide")
wide = spark.read.parquet("wide")
wide.groupBy("c0").agg(*[F.sum(wide[name].cast("int")) for name in wide.columns]).collect()
"""


def sql_columns(size: int) -> str:
    wide = f"SELECT {listed('id + {0} AS c{0}', size)} FROM range(100)"
    return f"SELECT {listed('sum(c{0})', size)} FROM ({wide}) GROUP BY c0 % 3 ORDER BY 1"


def chain(step: str) -> Callable[[int], str]:
    return lambda size: (
        f"""
frame = spark.range(100).withColumn("c0", F.col("id"))
for number in range({size}):
    frame = frame.withColumn({step})
frame.collect()
"""
    )


def job_runs(size: int) -> str:
    return f"""
until: {size}h
data:
  s3://shop/orders/: {{rows: 1000, files: 2, columns: {{qty: {{type: int, between: [1, 9]}}}}}}
jobs:
  hourly:
    schedule: {{quartz_cron_expression: "0 0 * * * ?", timezone_id: UTC}}
    tasks:
      - {{task_key: count, program: 'spark.read.parquet("s3://shop/orders/").count()'}}
"""


DIMENSIONS = [
    Dimension("files written and read", 500, "py", files),
    Dimension("map and reduce tasks, in SQL", 5000, "sql", tasks),
    Dimension("columns", 100, "py", columns),
    Dimension("columns, in SQL", 100, "sql", sql_columns),
    Dimension(
        "`withColumn` calls that add a column", 100, "py", chain('f"c{number + 1}", frame.id + number')
    ),
    Dimension(
        "`withColumn` calls that read the last one's",
        100,
        "py",
        chain('f"c{number + 1}", F.col(f"c{number}") + 1'),
    ),
    Dimension("`withColumn` calls that replace a column", 100, "py", chain('"c0", F.col("c0") + number')),
    Dimension("job runs", 10, "yaml", job_runs),
]


def seconds(setting: Setting, folder: Path, dimension: Dimension, size: int) -> float:
    file = folder / f"growth.{dimension.suffix}"
    file.write_text((SESSION if dimension.suffix == "py" else "") + dimension.text(size))
    command = "run" if dimension.suffix == "yaml" else "submit"
    return best_of(2, [setting.firedrill, command, file], folder).seconds


def figures(setting: Setting) -> Iterator[Figure]:
    folder = setting.folder / "growth"
    for dimension in DIMENSIONS:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        small, large = (seconds(setting, folder, dimension, dimension.size * times) for times in (1, 10))
        yield Figure(
            f"From {dimension.size:,} to {dimension.size * 10:,} {dimension.name}",
            f"{large / small:.1f}x: {small:.2f} s to {large:.2f} s",
            f"{MOST_GROWTH}x",
            large <= MOST_GROWTH * small,
        )
