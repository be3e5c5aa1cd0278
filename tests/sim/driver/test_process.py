import signal
import subprocess
import time
from pathlib import Path

UNREPEATABLE = """
    import datetime, random, time, uuid, numpy
    print(list({"a", "b", "c", "d", "e", "f"}), random.random(), uuid.uuid4(), numpy.random.rand())
    draw = F.udf(lambda n: f"{random.random()} {numpy.random.rand()} {time.time()} {hash('a')}")
    print(spark.range(0, 8, 1, 8).select(draw("id")).collect())
    print(time.time(), datetime.datetime.now(), datetime.date.today())
"""


def test_the_seed_alone_decides_what_a_program_sees(firedrill):
    first = firedrill.prints(UNREPEATABLE, "--threads", 1)
    assert firedrill.prints(UNREPEATABLE, "--threads", 4) == first
    assert firedrill.prints(UNREPEATABLE, "--seed", 77).splitlines()[0] != first.splitlines()[0]


def test_sleep_and_polling_take_virtual_time(firedrill):
    assert (
        firedrill.prints("""
        import datetime, time
        began = datetime.datetime.now()
        time.sleep(86400)
        deadline = time.monotonic() + 0.01
        while time.monotonic() < deadline:
            pass
        print((datetime.datetime.now() - began).days, type(began))
    """)
        == "1 <class 'datetime.datetime'>\n"
    )


def test_output_keeps_its_order_and_the_exit_status_is_the_programs(firedrill):
    run = firedrill.submit("""
        import atexit, os, sys
        atexit.register(print, "last", end="")
        print("first")
        os.system("echo second")
        print("aside", file=sys.stderr)
        exit(3)
    """)
    assert run.stdout == "first\nsecond\nlast"
    assert run.stderr.startswith("aside\n")
    assert run.returncode != 0


def test_a_killed_driver_is_reported(firedrill):
    run = firedrill.submit("import os; print('before'); os.kill(os.getpid(), 9)")
    assert (run.returncode, run.stdout) == (1, "before\n")
    assert "Python process was killed by signal 9" in run.stderr


def test_a_missing_interpreter_is_reported(firedrill):
    run = firedrill.submit("", "--python", firedrill.folder / "absent")
    assert run.returncode != 0
    assert "absent" in run.stderr


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def test_python_and_its_children_do_not_outlive_a_killed_firedrill(firedrill):
    program = firedrill.write(
        "spin.py",
        """
        import os, subprocess
        child = subprocess.Popen(["sleep", "100"])
        with open("pids.tmp", "w") as file:
            print(os.getpid(), child.pid, file=file)
        os.rename("pids.tmp", "pids")
        child.wait()
        """,
    )
    pids = firedrill.folder / "pids"
    with subprocess.Popen([firedrill.path, "submit", program], cwd=firedrill.folder) as process:
        has_started = eventually(pids.exists)
        process.send_signal(signal.SIGKILL)
    assert has_started
    assert eventually(lambda: not any(map(is_running, pids.read_text().split())))


def test_a_small_program_imports_nothing_heavy(firedrill):
    assert (
        firedrill.prints("""
        import sys
        spark.createDataFrame([(1, "a")], ["n", "s"]).groupBy("s").agg(F.sum("n")).collect()
        print(sorted({"re", "json", "typing", "decimal", "pickle", "pandas"} & sys.modules.keys()))
    """)
        == "[]\n"
    )


def test_a_sql_program_prints_each_result_and_fails_at_its_statement(firedrill):
    script = "CREATE TEMP VIEW v AS SELECT 1 AS a;\nSELECT a\nFROM v;\nSELECT b FROM v;\n"
    run = firedrill("submit", firedrill.write("query.sql", script))
    assert (run.returncode, run.stdout) == (1, "+---+\n|a  |\n+---+\n|1  |\n+---+\n\n")
    assert 'query.sql", line 4' in run.stderr and "[UNRESOLVED_COLUMN" in run.stderr
