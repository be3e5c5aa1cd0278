import json
import re
import sys

import pytest

NEEDS_EVERYTHING = """
program: |
  import datetime, hashlib, zoneinfo
  import pandas as pd, pyarrow as pa

  @F.pandas_udf("long")
  def twice(ids: pd.Series) -> pd.Series:
      return ids * 2

  noon = datetime.datetime(2024, 7, 1, 12, tzinfo=datetime.UTC)
  print(spark.range(4).select(twice("id").alias("n")).toPandas().n.sum())
  print(spark.range(1).select(F.udf(lambda id: hashlib.md5(b"").hexdigest()[:4])("id")).first()[0])
  print(spark.sql("select hour(from_utc_timestamp('2024-07-01 12:00', 'Asia/Tokyo'))").first()[0])
  print(noon.astimezone(zoneinfo.ZoneInfo("Asia/Tokyo")).hour)
  print(pd.Timestamp(noon).tz_convert("Asia/Tokyo").hour)
  print(pa.array([noon], pa.timestamp("s", "Asia/Tokyo")).to_pandas()[0].hour)
"""

STALE_BYTECODE = """
program: |
  import sys
  compiled = []
  sys.addaudithook(lambda event, args: event == "compile" and compiled.append(str(args[1])))
  import pyspark.sql.streaming, delta.tables, pandas, pyarrow, cloudpickle
  # Conda writes its prefix into two modules, and leaves their bytecode behind.
  rewritten = ("__config__.py", "-linux-gnu.py")
  print([file for file in compiled if file.endswith(".py") and not file.endswith(rewritten)])
"""


def output_of(installation, scenario, prints):
    (installation.folder / "s.yaml").write_text(scenario)
    attempt = json.loads(prints("firedrill", "run", "s.yaml", "--json"))["runs"][0]["tasks"][0]["attempts"][0]
    assert attempt["error"] is None, attempt["error"]["traceback"]
    return attempt["stdout"]


def test_a_drill_runs_by_name_with_the_checkout_gone(installation):
    assert installation.prints_alone("ls", "-A", installation.checkout) == ""
    assert "CAST_INVALID_INPUT" in installation.prints_alone("firedrill", "run", "bad-cast")


def test_drills_match_their_snapshots(installation):
    assert (installation.prefix / "share/firedrill/drills/clusters/library-conflicts.snap").exists()
    installation.prints_alone("firedrill", "test", "library-conflicts", "shop-day", "repair")


def test_it_lists_every_drill(installation):
    listed = set(installation.prints("firedrill", "list").split())
    assert listed >= {file.stem for file in (installation.checkout / "scenarios").rglob("*.yaml")}


@pytest.mark.parametrize("prints", ["prints", "prints_alone"])
def test_a_sandboxed_program_has_pandas_pyarrow_and_time_zones(installation, prints):
    printed = output_of(installation, NEEDS_EVERYTHING, getattr(installation, prints))
    assert printed.split() == ["12", "d41d", "21", "21", "21", "21"]


def test_the_sandbox_keeps_the_solutions_from_a_program(installation):
    solution = installation.prefix / "share/firedrill/drills/exercises/clusters/address-cleaner.yaml"
    program = f"program: |\n  try: open({str(solution)!r})\n  except PermissionError: print('refused')\n"
    assert output_of(installation, program, installation.prints) == "refused\n"


def test_no_module_is_compiled_at_each_start(installation):
    assert output_of(installation, STALE_BYTECODE, installation.prints) == "[]\n"


def test_it_loads_nothing_but_its_own_libraries_and_glibc(installation):
    loaded = re.findall(
        r"(\S+) => (.*) \(", installation.prints("ldd", installation.prefix / "bin/firedrill")
    )
    foreign = {name.split(".")[0] for name, file in loaded if not file.startswith(str(installation.prefix))}
    assert "libc" in foreign
    assert foreign <= {"libc", "libm", "libdl", "librt", "libpthread", "libresolv"}


def test_no_library_is_taken_from_the_current_folder(installation):
    for name in ("libfmt.so.12", "libdl.so.2", "libfiredrill_installation.so"):
        (installation.folder / name).write_text("not a library")
    for program in (installation.prefix / "bin/firedrill", installation.checkout / "build/firedrill"):
        assert installation.prints(program, "--version").startswith("firedrill ")


def test_it_runs_through_a_link(installation):
    (installation.folder / "link").symlink_to(installation.prefix / "bin/firedrill")
    assert "bad-cast" in installation.prints_alone("./link", "list")


def test_a_missing_part_is_named(installation):
    program = "! firedrill run bad-cast 2>&1"
    data = installation.prefix / "share/firedrill"
    assert installation.prints("sh", "-c", program, hiding=[data]) == (
        f"{data}/client is missing; install firedrill again\n"
    )


def test_the_pytest_helper_finds_the_program_beside_it(installation):
    packages = installation.prefix / "lib/python3.12/site-packages"
    script = "import firedrill; print(firedrill.__file__, firedrill.run('bad-cast').causes)"
    printed = installation.prints(sys.executable, "-Bc", script, PYTHONPATH=str(packages), PATH="/nowhere")
    assert printed == f"{packages}/firedrill/__init__.py ['bad_data']\n"


@pytest.mark.parametrize(
    ("shell", "file"),
    [
        ("bash", "bash-completion/completions/firedrill"),
        ("zsh", "zsh/site-functions/_firedrill"),
        ("fish", "fish/vendor_completions.d/firedrill.fish"),
    ],
)
def test_completion_is_where_each_shell_looks(installation, shell, file):
    installed = (installation.prefix / "share" / file).read_text()
    assert installed == installation.prints("firedrill", "completion", shell)
