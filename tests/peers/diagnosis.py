"""On event logs that real Spark writes, the first finding must be the fault in the program."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from spark_runs import argument_parser, spark_environment, spark_home, submit

# Each is logged in another of Spark's formats: the job, its cause, the codec, and whether the log rolls.
CASES = [
    ("skewed", "data_skew", "zstd", True),
    ("spilling", "spill", "lz4", False),
    ("healthy", None, None, False),
]


def record(spark: Path, job: str, codec: str | None, rolling: bool, folder: Path) -> Path:
    folder.mkdir(parents=True)
    conf = {
        "spark.ui.enabled": "false",
        "spark.driver.memory": "512m" if job == "spilling" else "2g",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": str(folder.resolve()),
        "spark.eventLog.compress": str(codec is not None).lower(),
        "spark.eventLog.compression.codec": codec or "zstd",
        "spark.eventLog.rolling.enabled": str(rolling).lower(),
    }
    submit(
        [str(spark_home(spark) / "bin/spark-submit")], "diagnosis.py", [job], conf, spark_environment(spark)
    )
    return next(folder.glob("[!.]*"))


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--keep", type=Path, help="leave the logs in this folder, and reuse those that it has"
    )
    options = parser.parse_args()
    wrong = 0
    with tempfile.TemporaryDirectory() as temporary:
        for job, cause, codec, rolling in CASES:
            folder = (options.keep or Path(temporary)) / job
            log = next(folder.glob("[!.]*"), None) or record(options.spark, job, codec, rolling, folder)
            findings = json.loads(subprocess.check_output([options.firedrill, "diagnose", "--json", log]))[
                "findings"
            ]
            first = findings[0] if findings else {"cause": None, "evidence": "no findings"}
            wrong += first["cause"] != cause
            print(
                f"{'ok   ' if first['cause'] == cause else 'WRONG'} {job}: "
                f"{first['cause']}: {first['evidence']}"
            )
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
