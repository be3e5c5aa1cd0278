"""`submit` behaves as spark-submit does."""

import pytest

SESSION = "import sys\nfrom pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n"
PARALLELISM = SESSION + "print(spark.sparkContext.defaultParallelism)"


@pytest.fixture
def run_file(firedrill, tmp_path):
    def run(name, source, *options):
        (tmp_path / name).write_bytes(source.encode())
        return firedrill("submit", name, *options, cwd=tmp_path)

    return run


def test_stdout_is_the_programs_and_the_traceback_goes_to_stderr(run_file):
    done = run_file("job.py", SESSION + "print(spark.range(3).count())\nspark.sql('SELECT nope')")
    assert (done.returncode, done.stdout) == (1, "3\n")
    assert 'job.py", line 5' in done.stderr
    assert "UNRESOLVED_COLUMN" in done.stderr


def test_arguments_and_settings(run_file):
    done = run_file(
        "job.py",
        SESSION + "print(sys.argv[1:], spark.conf.get('app.x'))",
        "--conf",
        "app.x=1",
        "a",
        "--",
        "--b",
    )
    assert (done.returncode, done.stdout) == (0, "['a', '--b'] 1\n")


def test_master(run_file):
    assert run_file("job.py", PARALLELISM, "--master", "local[3]").stdout == "3\n"


@pytest.mark.parametrize(
    "cluster", ["num_workers: 5\nnode_type_id: n", "cluster: {num_workers: 5, node_type_id: n}"]
)
def test_cluster_file(run_file, tmp_path, cluster):
    (tmp_path / "c.yaml").write_text(cluster + "\nnode_types: {n: {cores: 2, memory: 8GiB}}")
    assert run_file("job.py", PARALLELISM, "--cluster", "c.yaml").stdout == "10\n"


def test_sql_script_with_bom_and_crlf(run_file):
    done = run_file(
        "q.sql", "\ufeffCREATE TEMP VIEW v AS SELECT 'a\r\nb' AS s;\r\nSELECT length(s) AS n FROM v;\r\n"
    )
    assert done.returncode == 0
    assert "|3  |" in done.stdout


@pytest.mark.parametrize(("code", "status"), [(0, 0), (3, 1)])
def test_exit(run_file, code, status):
    assert run_file("job.py", f"raise SystemExit({code})").returncode == status
