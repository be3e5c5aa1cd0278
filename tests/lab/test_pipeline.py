"""A user's package, with a dependency and a test of its own, outside this tree."""

import os
import subprocess
import sys
import venv
from pathlib import Path

HELPER = Path(__file__).resolve().parents[2] / "python"

PIPELINE = """
from pyspark.sql import functions as F
from shop_ids import CUSTOMER

def enrich(orders, customers):
    return orders.join(F.broadcast(customers), CUSTOMER, "left")
"""
SIMPLIFIED = PIPELINE.replace("F.broadcast(customers)", "customers")

NIGHTLY = """
python_path: [src]
scale: 100_000
cluster: {num_workers: 8, spark_conf: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 64}}
data:
  s3://crm/customers/:
    rows: 20e6
    files: 32
    columns: {customer_id: {sequence: 0}, country: {choice: [US, DE]}}
  s3://shop/orders/:
    rows: 4e8
    files: 40
    columns:
      customer_id: {references: {data: s3://crm/customers/, column: customer_id}}
      basket: {length: 100}
program: |
  from sales.pipeline import enrich
  orders, customers = spark.read.parquet("s3://shop/orders/"), spark.read.parquet("s3://crm/customers/")
  enrich(orders, customers).write.parquet("s3://out/")
variants:
  campaign: {events: [{hot_key: {data: s3://shop/orders/, column: customer_id, value: 0, rows: 1e8}}]}
"""

ITS_TEST = """
import firedrill, pytest

def test_guests_do_not_skew_the_join():
    record = firedrill.run("nightly.yaml", variant="campaign", python=".venv/bin/python")
    assert record.result == "SUCCESS", record.attempts[-1]["error"]
    assert "data_skew" not in record.causes

def test_misspelt_variant():
    with pytest.raises(firedrill.FiredrillError, match="did you mean 'campaign'"):
        firedrill.run("nightly.yaml", variant="campain")
"""


def test_change_that_brings_skew_back_fails_the_packages_own_test(firedrill):
    venv.create(firedrill.folder / ".venv", symlinks=True)
    (next(firedrill.folder.glob(".venv/lib/*/site-packages")) / "shop_ids.py").write_text(
        "CUSTOMER = 'customer_id'\n"
    )
    files = {"src/sales/__init__.py": "", "nightly.yaml": NIGHTLY, "test_nightly.py": ITS_TEST}
    for name, text in files.items():
        firedrill.write(name, text)

    def tested(pipeline):
        firedrill.write("src/sales/pipeline.py", pipeline)
        environment = {**os.environ, "PYTHONPATH": str(HELPER), "FIREDRILL": str(firedrill.path)}
        command = [sys.executable, "-m", "pytest", "-q", "test_nightly.py"]
        return subprocess.run(
            command, cwd=firedrill.folder, env=environment, capture_output=True, text=True
        ).stdout

    assert "2 passed" in tested(PIPELINE)
    regressed = tested(SIMPLIFIED)
    assert "1 failed, 1 passed" in regressed
    assert "assert 'data_skew' not in ['data_skew'" in regressed
