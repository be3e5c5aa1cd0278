"""A million tasks through `firedrill run`, and the simulation kernel against SimGrid's."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import Figure, Setting, best_of, time_once

HERE = Path(__file__).resolve().parent
CLUSTER = """
cluster:
  node_type_id: m5d.xlarge
  num_workers: 1000
  spark_conf: {spark.sql.adaptive.enabled: false, spark.driver.maxResultSize: 0}
cloud: {vcpu_quota: 5000}
"""
JOBS = {
    "without a shuffle": 'spark.range(0, 5_000_000, 1, 1_000_000).where("id < 0").collect()',
    "as 500,000 maps and as many reducers": (
        'spark.range(0, 1_000_000, 1, 500_000).repartition(500_000, "id").where("rand(1) < 0").collect()'
    ),
}
MOST_DISAGREEMENT = 0.05  # Between the virtual times at which the two kernels end.


def million_tasks(setting: Setting, name: str, program: str) -> Figure:
    scenario = setting.folder / "million.yaml"
    scenario.write_text(f"{CLUSTER}program: |\n  {program}\n")
    run = time_once([setting.firedrill, "run", scenario], setting.folder)
    if not run.stdout.startswith("SUCCESS"):
        raise RuntimeError(run.stdout)
    return Figure(
        f"A million tasks on 1,000 executors, {name}",
        f"{run.seconds:.1f} s, {run.peak_megabytes / 1024:.1f} GB",
        "10 s, 2 GB",
        run.seconds <= 10 and run.peak_megabytes <= 2048,
    )


def unpack_simgrid(folder: Path) -> None:
    """Debian's, with those of its dependencies that the host lacks. Nothing is installed."""
    wanted = ["--reinstall", "--no-install-recommends", "libsimgrid-dev", "^libsimgrid[0-9.]+$"]
    plan = time_once(["apt-get", "--simulate", "install", *wanted], folder).stdout
    time_once(["apt-get", "download", *re.findall(r"^Inst (\S+)", plan, re.MULTILINE)], folder)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg", "--extract", package, folder], check=True)


def against_simgrid(setting: Setting) -> Figure:
    folder = setting.folder / "simgrid"
    folder.mkdir(exist_ok=True)
    if not (folder / "usr/include/simgrid").exists():
        unpack_simgrid(folder)
    libraries = next(folder.glob("usr/lib/*/libsimgrid.so")).parent
    source = HERE / "kernels/simgrid.cpp"
    options = ["-std=c++23", "-O2", f"-I{HERE.parents[1]}", "-isystem", "usr/include", f"-L{libraries}"]
    time_once(["clang++", *options, source, "-lsimgrid", "-Wl,--allow-shlib-undefined", "-o", "run"], folder)

    theirs = time_once([folder / "run"], folder, {"LD_LIBRARY_PATH": str(libraries)})
    ours = best_of(2, [setting.firedrill.with_name("kernel_bench")], folder)
    our_end, their_end = float(ours.stdout), float(theirs.stdout)
    ratio = theirs.seconds / ours.seconds
    return Figure(
        "Computations and shared transfers, against SimGrid",
        f"{ratio:.0f}x: {ours.seconds:.2f} s against {theirs.seconds:.1f} s, "
        f"to virtual ends of {our_end:.1f} s and {their_end:.1f} s",
        "2x",
        ratio >= 2 and abs(our_end / their_end - 1) <= MOST_DISAGREEMENT,
    )


def figures(setting: Setting) -> Iterator[Figure]:
    for name, program in JOBS.items():
        yield million_tasks(setting, name, program)
    yield against_simgrid(setting)
