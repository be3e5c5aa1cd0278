"""A full disk, a closed pipe, a signal, a crash or a cut file: a message, a status, and no litter."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

PRELUDE = "from pyspark.sql import SparkSession, functions as F; spark = SparkSession.builder.getOrCreate()\n"
SCENARIO = """
data: {"s3://shop/orders/": {rows: 20000, files: 2, columns: {note: {type: string, length: 40}}}}
program: print(spark.read.parquet("s3://shop/orders/").count())
"""
EXERCISE = """
exercise:
  ticket: Make it print.
  questions:
    - {id: fix, ask: Fix it., may_change: [program], require: [run.result = 'SUCCESS'], solution: fixed}
variants: {fixed: {program: print(1)}}
"""
TWO_TASKS = (
    "jobs: {j: {tasks: [{task_key: a, program: spark.range(1)}, {task_key: b, program: spark.range(2)}]}}"
)


def tree(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").resolve(strict=True).is_relative_to(folder):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def start(firedrill, *arguments, file_size=None, stdout=subprocess.PIPE):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if file_size is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

    return subprocess.Popen(
        [firedrill.path, *map(str, arguments)],
        cwd=firedrill.folder,
        env={**os.environ, "TMPDIR": str(firedrill.folder)},
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=prepare,
        start_new_session=True,
    )


def finish(process):
    _, errors = process.communicate(timeout=120)
    return process.returncode, errors


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("run s.yaml --html earlier", "earlier"),
        ("run s.yaml --event-log earlier", "earlier"),
        ("run two.yaml --event-log logs", "logs"),
        ("submit p.py --html earlier", "earlier"),
        ("sweep s.yaml --vary seed=1,2,3,4,5,6 --plot earlier", "earlier"),
        ("export s.yaml new/export", "new/export"),
        ("new new/mine --from bad-cast", "new/mine"),
        ("handout e.yaml new/handout", "new/handout"),
        ("handout e.yaml new/handout --format gradescope", "new/handout"),
    ],
)
def test_a_full_disk_leaves_all_as_it_was(firedrill, command, named):
    files = {"s.yaml": SCENARIO, "e.yaml": "program: 1/0" + EXERCISE, "two.yaml": TWO_TASKS, "p.py": ""}
    for name, text in {**files, "earlier": "whole"}.items():
        firedrill.write(name, text)
    before = tree(firedrill.folder)
    status, errors = finish(start(firedrill, *command.split(), file_size=1500 if "sweep" in command else 200))
    assert status == 2
    assert named in errors and "File too large" in errors and ".firedrill-" not in errors
    assert tree(firedrill.folder) == before


def test_a_full_disk_keeps_the_earlier_snapshot_and_junit_file(firedrill):
    variants = "".join(f"  v{number}: {{}}\n" for number in range(12))
    firedrill.write("s.yaml", "jobs: {j: {tasks: [{task_key: a, takes: 1s}]}}\nvariants:\n" + variants)
    assert firedrill("test", "s.yaml", "--update", "--junit", "junit.xml").returncode == 0
    before = tree(firedrill.folder)
    for options, name in [(["--update"], "s.snap"), (["--junit", "junit.xml"], "junit.xml")]:
        status, errors = finish(start(firedrill, "test", "s.yaml", *options, file_size=400))
        assert (status, errors) == (2, f"{name}: cannot write: File too large\n")
        assert tree(firedrill.folder) == before


def test_a_full_disk_fails_a_programs_write_and_keeps_the_earlier_data(firedrill):
    formats = '["parquet", "csv", "json", "delta"]'
    firedrill.prints(
        f"for kind in {formats}: spark.sql('values (string(1)) t(id)').write.save('out/' + kind, kind)"
    )
    firedrill.write(
        "p.py",
        PRELUDE
        + f"""
for kind in {formats}:
    try:
        rows = spark.range(0, 120_000, 1, 1).selectExpr("sha1(string(id)) as id")
        options = {{"compression": "gzip"}} if kind == "csv" else {{}}
        rows.write.save("out/" + kind, kind, "overwrite", **options)
    except Exception as error:
        print("File too large" in str(error), spark.read.format(kind).load("out/" + kind).count())
""",
    )
    before = tree(firedrill.folder)
    assert start(firedrill, "submit", "p.py", file_size=100_000).communicate() == ("True 1\n" * 4, "")
    assert tree(firedrill.folder) == before


def test_a_full_device_is_named(firedrill):
    firedrill.write("s.yaml", "program: pass")
    with open("/dev/full", "w") as full:
        assert finish(start(firedrill, "run", "s.yaml", "--json", stdout=full)) == (
            2,
            "cannot write to standard output: No space left on device\n",
        )
    assert finish(start(firedrill, "run", "s.yaml", "--html", "/dev/full")) == (
        2,
        "/dev/full: cannot write: No space left on device\n",
    )


def test_an_output_goes_through_a_link_and_keeps_its_permissions(firedrill):
    firedrill.write("s.yaml", "program: pass")
    page = firedrill.write("pages/page.html", "earlier")
    page.chmod(0o600)
    (firedrill.folder / "link").symlink_to("pages/page.html")
    assert firedrill("run", "s.yaml", "--html", "link").returncode == 0
    assert (firedrill.folder / "link").is_symlink()
    assert page.stat().st_mode & 0o777 == 0o600 and "</html>" in page.read_text()
    assert "</html>" in firedrill("run", "s.yaml", "--html", "/dev/stdout").stdout


@pytest.mark.parametrize("command", ["submit p.py", "run s.yaml --json", "test s.yaml --no-sandbox", "list"])
def test_a_closed_pipe_ends_the_command(firedrill, command):
    firedrill.write("p.py", "while True: print('more')")
    firedrill.write("s.yaml", "program: pass\nvariants: {spins: {program: 'while True: pass'}}")
    before = tree(firedrill.folder)
    reader, writer = os.pipe()
    os.close(reader)
    process = start(firedrill, *command.split(), stdout=writer)
    os.close(writer)
    assert finish(process) == (-signal.SIGPIPE, "firedrill: stopped, as the pipe for its output was closed\n")
    assert not processes_in(firedrill.folder)
    assert tree(firedrill.folder) == before


SPINS = "open('spinning', 'w').close(); import select; select.select([], [], [])"
STOPS = [
    (signal.SIGINT, os.killpg, "firedrill: interrupted\n"),
    (signal.SIGTERM, os.kill, "firedrill: stopped by SIGTERM\n"),
]


@pytest.mark.parametrize(("number", "send", "message"), STOPS, ids=["ctrl-c", "sigterm"])
@pytest.mark.parametrize(
    "command",
    [
        "run s.yaml --html page.html",
        "test s.yaml --update --junit junit.xml",
        "explore s.yaml --seeds 4",
        "sweep s.yaml --vary seed=1,2",
        "grade e.yaml answers.yaml",
        "handout stuck.yaml new/handout",
    ],
)
def test_a_signal_leaves_no_process_and_no_file(firedrill, command, number, send, message):
    firedrill.write("s.yaml", f'program: "{SPINS}"')
    firedrill.write("e.yaml", "program: 1/0" + EXERCISE)
    firedrill.write("stuck.yaml", f'program: "{SPINS}"' + EXERCISE)
    firedrill.write("answers.yaml", f'answers: {{fix: {{program: "{SPINS}"}}}}')
    before = tree(firedrill.folder)
    process = start(firedrill, *command.split(), "--no-sandbox")
    wait_until(lambda: list(firedrill.folder.glob(".firedrill-*/spinning")))
    send(process.pid, number)
    assert process.communicate(timeout=60) == ("", message)
    assert process.returncode == -number
    assert not processes_in(firedrill.folder)
    assert tree(firedrill.folder) == before


@pytest.mark.parametrize(("number", "send", "message"), STOPS, ids=["ctrl-c", "sigterm"])
def test_a_signal_during_a_programs_write_keeps_the_earlier_data(firedrill, number, send, message):
    firedrill.prints("spark.range(3).write.csv('out')")
    firedrill.write(
        "p.py",
        PRELUDE
        + """
import tempfile
with tempfile.TemporaryDirectory():
    spark.range(0, 10**7, 1, 10**4).select(F.udf(str)("id")).write.mode("overwrite").csv("out")
""",
    )
    before = tree(firedrill.folder)
    process = start(firedrill, "submit", "p.py")
    wait_until(lambda: len(list(firedrill.folder.glob("out/.firedrill-*"))) > 3)
    send(process.pid, number)
    assert finish(process) == (-number, message)
    assert not processes_in(firedrill.folder)
    assert tree(firedrill.folder) == before


def test_a_signal_during_an_export_leaves_no_folder(firedrill):
    firedrill.write("s.yaml", SCENARIO.replace("rows: 20000, files: 2", "rows: 1e8, files: 10000"))
    process = start(firedrill, "export", "s.yaml", "new/export", "--scale", "1")
    wait_until(lambda: list(firedrill.folder.glob("new/export/.firedrill-*/data/s3/shop/orders/part-*")))
    process.send_signal(signal.SIGINT)
    assert finish(process) == (-signal.SIGINT, "firedrill: interrupted\n")
    assert list(tree(firedrill.folder)) == ["s.yaml"]


def test_a_seed_that_times_out_leaves_no_temporary_folder(firedrill):
    firedrill.write("s.yaml", f'program: "{SPINS}"')
    _, errors = finish(start(firedrill, "explore", "s.yaml", "--timeout", "1", "--no-sandbox"))
    assert "had not ended after 1 s" in errors
    assert not processes_in(firedrill.folder)
    assert list(tree(firedrill.folder)) == ["s.yaml"]


@pytest.mark.parametrize(
    ("crash", "message"),
    [
        ("os._exit(3)", "exited with status 3 in the middle of the program"),
        ("os.abort()", "was killed by signal 6"),
        ("import ctypes; ctypes.string_at(0)", "was killed by signal 11"),
        (
            "spark.range(9).select(F.udf(lambda n: os.kill(os.getpid(), 9))('id')).write.csv('out')",
            "worker exited unexpectedly",
        ),
    ],
)
def test_a_crashed_driver_or_worker_is_reported(firedrill, crash, message):
    limit = "import os, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))"
    firedrill.write("p.py", f"{PRELUDE}{limit}\nprint('so far')\n{crash}")
    run = firedrill("submit", "p.py")
    assert (run.returncode, run.stdout) == (1, "so far\n")
    assert message in run.stderr
    assert not processes_in(firedrill.folder)
    assert list(tree(firedrill.folder)) == ["p.py"]


def test_sys_exit_is_no_crash(firedrill):
    run = firedrill.submit("import sys; sys.exit(3)")
    assert (run.returncode, run.stderr) == (1, "")


def cut(file, share=0.5):
    whole = file.read_bytes()
    file.write_bytes(whole[: int(len(whole) * share)])


@pytest.mark.parametrize("share", [0.01, 0.5, 0.999])
def test_a_cut_parquet_file_is_named(firedrill, share):
    firedrill.prints("spark.range(0, 1000, 1, 1).write.parquet('data')")
    (file,) = firedrill.folder.glob("data/*.parquet")
    cut(file, share)
    run = firedrill.submit("spark.read.parquet('data').count()")
    assert run.returncode == 1
    assert "FAILED_READ_FILE" in run.stderr and file.name in run.stderr
    firedrill.write("s.yaml", "data: {s3://a/b/: {from: data, rows: 1e6}}\nprogram: pass")
    run = firedrill("run", "s.yaml")
    assert run.returncode == 2
    assert run.stderr.startswith("s.yaml:1:") and file.name in run.stderr


def test_a_cut_record_or_snapshot_is_named(firedrill):
    firedrill.write("s.yaml", SCENARIO)
    cut(firedrill.write("run.json", firedrill("run", "s.yaml", "--json").stdout))
    for command in ["diagnose run.json", "diff run.json s.yaml"]:
        run = firedrill(*command.split())
        assert run.returncode == 2
        assert run.stderr.startswith("run.json:") and "cut" in run.stderr
    assert firedrill("test", "s.yaml", "--update").returncode == 0
    cut(firedrill.folder / "s.snap")
    run = firedrill("test", "s.yaml")
    assert run.returncode == 1
    assert "--update" in run.stdout
