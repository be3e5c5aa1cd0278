"""How time grows with rows and falls with cores, and the memory of a very large shuffle."""

from collections.abc import Iterator
from statistics import geometric_mean

from large_queries import data_folder, submit
from measure import Figure, Setting, time_once
from workload import QUERIES, program

NAMES = ["scan-cast", "few-groups", "many-groups", "skewed-join", "window-rank", "sort"]
SHUFFLED_ROWS = 200_000_000
LARGE_SHUFFLE = f"""
data:
  s3://shop/orders/:
    rows: {SHUFFLED_ROWS}
    files: 200
    columns:
      id: {{sequence: 1}}
      customer_id: {{between: [1, 20000000]}}
      qty: {{type: int, between: [1, 9]}}
program: |
  orders = spark.read.parquet("s3://shop/orders/").repartition(200, "customer_id")
  orders.write.format("noop").mode("overwrite").save()
expect:
  - slowest_stage.shuffle_write_records.total + slowest_stage.shuffle_read_records.total = {SHUFFLED_ROWS}
"""


def figures(setting: Setting) -> Iterator[Figure]:
    large, small = data_folder(setting, setting.rows), data_folder(setting, setting.rows // 10)
    growth, gain = {}, {}
    for query in (query for query in QUERIES if query.name in NAMES):
        seconds = [
            submit(setting, folder, f"{query.name}.py", program(query), "--threads", threads).seconds
            for folder, threads in ((small, "2"), (large, "1"), (large, "2"))
        ]
        growth[query.name], gain[query.name] = seconds[2] / seconds[0], seconds[1] / seconds[2]
    worst = max(growth, key=lambda name: growth[name])
    yield Figure(
        f"Ten times the rows, at worst ({worst})", f"{growth[worst]:.1f}x", "12x", growth[worst] <= 12
    )
    mean = geometric_mean(gain.values())
    spread = f"{mean:.2f}x ({min(gain.values()):.2f} to {max(gain.values()):.2f})"
    yield Figure("Two threads against one, geometric mean", spread, "1.7x", mean >= 1.7)

    (setting.folder / "shuffle.yaml").write_text(LARGE_SHUFFLE)
    run = time_once([setting.firedrill, "run", "shuffle.yaml", "--scale", "1"], setting.folder)
    measured = f"{run.peak_megabytes:.0f} MB, {run.seconds:.1f} s"
    yield Figure("A shuffle of 200 million rows at `--scale 1`", measured, "4 GB", run.peak_megabytes <= 4096)
