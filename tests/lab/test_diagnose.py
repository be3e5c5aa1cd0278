"""`firedrill diagnose` on event logs in Spark's format, and on saved records."""

import gzip
import json
import re
import struct

import pyarrow as pa
import pytest

MIB = 1 << 20
START = 1_700_000_000_000
SQL = "org.apache.spark.sql.execution.ui.SparkListener"


def task(ms=1000, read=10 * MIB, spill=0, executor=None):
    return {"ms": ms, "read": read, "spill": spill, "executor": executor}


def plan(name, counter):
    metrics = [{"name": "number of output rows", "accumulatorId": counter, "metricType": "sum"}]
    info = {"nodeName": name, "simpleString": name, "children": [], "metrics": metrics}
    return {"executionId": 5, "physicalPlanDescription": name, "sparkPlanInfo": info}


def events(tasks, start=START):
    """One stage whose tasks all begin at once, on executors 1 to 4."""
    stage = {
        "Stage ID": 3,
        "Stage Attempt ID": 0,
        "Stage Name": "save at job.py:9",
        "Number of Tasks": len(tasks),
    }
    end = start + max(each["ms"] for each in tasks)
    starts, ends = [], []
    for index, each in enumerate(tasks):
        info = {
            "Task ID": index,
            "Index": index,
            "Launch Time": start,
            "Executor ID": str(each["executor"] or index % 4 + 1),
        }
        starts.append({"Event": "SparkListenerTaskStart", "Stage ID": 3, "Task Info": info})
        rows = [{"ID": 2, "Name": "number of output rows", "Update": "617"}]
        metrics = {
            "Disk Bytes Spilled": each["spill"],
            "Shuffle Read Metrics": {
                "Remote Bytes Read": each["read"],
                "Total Records Read": each["read"] // 100,
            },
        }
        ends.append(
            {
                "Event": "SparkListenerTaskEnd",
                "Stage ID": 3,
                "Task End Reason": {"Reason": "Success"},
                "Task Info": info | {"Finish Time": start + each["ms"], "Accumulables": rows},
                "Task Metrics": metrics,
            }
        )
    return [
        {"Event": "SparkListenerLogStart", "Spark Version": "3.5.1"},
        {"Event": "SparkListenerEnvironmentUpdate", "Spark Properties": {"spark.my.token": "hunter2"}},
        {"Event": "SparkListenerApplicationStart", "App Name": "nightly", "Timestamp": start},
        {"Event": "com.example.Unknown"},
        {"Event": f"{SQL}SQLExecutionStart", "time": start, **plan("SortMergeJoin", 1)},
        {"Event": f"{SQL}SQLAdaptiveExecutionUpdate", **plan("ShuffledHashJoin", 2)},
        {
            "Event": "SparkListenerJobStart",
            "Job ID": 7,
            "Stage IDs": [3],
            "Properties": {"spark.sql.execution.id": "5"},
        },
        {"Event": "SparkListenerStageSubmitted", "Stage Info": stage},
        *starts,
        *sorted(ends, key=lambda event: event["Task Info"]["Finish Time"]),
        {"Event": "SparkListenerStageCompleted", "Stage Info": stage | {"Completion Time": end}},
        {
            "Event": "SparkListenerJobEnd",
            "Job ID": 7,
            "Completion Time": end,
            "Job Result": {"Result": "JobSucceeded"},
        },
        {"Event": f"{SQL}SQLExecutionEnd", "executionId": 5, "time": end},
        {"Event": "SparkListenerApplicationEnd", "Timestamp": end},
    ]


def text(log):
    return "".join(json.dumps(event) + "\n" for event in log).encode()


def xxh32(data, seed):
    p1, p2, p3, p4, p5, mask = 2654435761, 2246822519, 3266489917, 668265263, 374761393, 0xFFFFFFFF

    def turn(value, bits):
        return ((value & mask) << bits | (value & mask) >> (32 - bits)) & mask

    stripes, words = len(data) // 16 * 4, struct.unpack_from(f"<{len(data) // 4}I", data)
    lanes = [seed + p1 + p2, seed + p2, seed, seed - p1]
    for at, word in enumerate(words[:stripes]):
        lanes[at % 4] = turn(lanes[at % 4] + word * p2, 13) * p1
    value = (sum(map(turn, lanes, (1, 7, 12, 18))) if stripes else seed + p5) + len(data)
    for word in words[stripes:]:
        value = turn(value + word * p3, 17) * p4
    for byte in data[len(words) * 4 :]:
        value = turn(value + byte * p5, 11) * p1
    for shift, prime in ((15, p2), (13, p3), (16, 1)):
        value = ((value & mask) ^ (value & mask) >> shift) * prime
    return value & mask


def spark_lz4(data):
    blocks = []
    for at in range(0, len(data), 4096):
        block = data[at : at + 4096]
        packed = pa.compress(block, "lz4_raw", asbytes=True)
        sizes = struct.pack("<III", len(packed), len(block), xxh32(block, 0x9747B28C) & 0xFFFFFFF)
        blocks.append(b"LZ4Block\x25" + sizes + packed)
    return b"".join(blocks) + b"LZ4Block\x15" + bytes(12)


def zstd_frames(data):
    return b"".join(
        pa.compress(data[at : at + 4096], "zstd", asbytes=True) for at in range(0, len(data), 4096)
    )


SKEWED = [task()] * 39 + [task(60_000, 900 * MIB, spill=300 * MIB)]
CODECS = [bytes, gzip.compress, zstd_frames, spark_lz4]


@pytest.fixture
def diagnose(firedrill):
    def run(content, *options):
        (firedrill.folder / "log").write_bytes(content)
        return firedrill("diagnose", "log", *options)

    return run


def findings(run):
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)["findings"]


def causes(run):
    return [finding["cause"] for finding in findings(run)]


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        ([task(1000 + 20 * at) for at in range(40)], []),
        (SKEWED, ["data_skew"]),
        ([task(100)] * 39 + [task(4000, 900 * MIB)], []),
        ([task(15_000 if at % 4 == 1 else 1000) for at in range(40)], ["slow_node"]),
        ([task(spill=50 * MIB)] * 40, ["spill"]),
        ([task(20)] * 5000, ["tiny_tasks"]),
        ([task(20, 1000)] * 200, []),
    ],
    ids=["healthy", "skew", "brief skew", "slow node", "spill", "tiny tasks", "default partitions"],
)
def test_symptoms_are_told_apart(diagnose, tasks, expected):
    assert causes(diagnose(text(events(tasks)), "--json")) == expected


def test_a_slow_executor_has_sparks_own_number(diagnose):
    tasks = [task(executor=1 + at % 2) for at in range(20)] + [task(9000, executor=17)] * 3
    assert "Executor 17" in findings(diagnose(text(events(tasks)), "--json"))[0]["title"]


@pytest.mark.parametrize("pack", CODECS)
def test_each_codec_gives_the_same_finding_whole_or_cut(diagnose, pack):
    packed = pack(text(events(SKEWED)))
    (finding,) = findings(diagnose(packed, "--json"))
    assert "1m 00s, 60 times the median of 1.0 s" in finding["evidence"]
    assert finding["place"]["stage"] == 3
    assert diagnose(packed[: len(packed) * 2 // 3]).stdout.startswith("STILL RUNNING")


def test_a_task_that_is_still_running_counts_with_its_time_so_far(diagnose):
    log = events(SKEWED)[:-5] + [
        {"Event": "SparkListenerExecutorAdded", "Executor ID": "9", "Timestamp": START + 50_000}
    ]
    (finding,) = findings(diagnose(text(log) + b'{"Event": "SparkListenerTa', "--json"))
    assert finding["cause"] == "data_skew"
    assert "had not ended after 50.0 s" in finding["evidence"]


def test_a_rolling_folder_is_read_in_the_order_of_its_numbers(firedrill):
    log = events(SKEWED)
    firedrill.write("eventlog_v2_app/appstatus_app", "")
    for part, at in enumerate(range(0, len(log), 8), 1):
        (firedrill.folder / f"eventlog_v2_app/events_{part}_app.zstd").write_bytes(
            zstd_frames(text(log[at : at + 8]))
        )
    assert causes(firedrill("diagnose", "eventlog_v2_app", "--json")) == ["data_skew"]
    (firedrill.folder / "eventlog_v2_app/events_4_app.zstd").unlink()
    assert "is missing" in firedrill("diagnose", "eventlog_v2_app").stderr


@pytest.mark.parametrize(
    ("minutes", "expected"),
    [
        ([40, 42, 39, 41, 40, 43, 40], []),
        ([40, 42, 39, 41, 95, 96, 94], ["sudden_slowdown"]),
        ([40, 42, 39, 95, 41, 40, 42], []),
        ([40, 45, 51, 55, 62, 66, 71, 77], ["gradual_slowdown"]),
        ([10, 20, 30, 40, 50, 60], ["gradual_slowdown"]),
    ],
)
def test_a_folder_of_logs_is_a_history(firedrill, minutes, expected):
    for day, length in enumerate(minutes):
        firedrill.write(
            f"logs/app-{day}", text(events([task(length * 60_000)], START + day * 86_400_000)).decode()
        )
    assert causes(firedrill("diagnose", "logs", "--json")) == expected


def test_the_page_has_both_plans_with_their_rows_and_no_secret(diagnose, firedrill):
    assert diagnose(text(events(SKEWED)), "--html", "page.html").returncode == 0
    page = (firedrill.folder / "page.html").read_text()
    assert '"SortMergeJoin"' in page and '"ShuffledHashJoin"' in page
    assert str(40 * 617) in page
    assert "hunter2" not in page


@pytest.mark.parametrize(
    ("content", "line", "problem"),
    [
        (b"", 1, "no application"),
        (b"hello\n", 1, "not valid JSON"),
        (b"[1]\n", 1, "should be an object"),
        (text(events(SKEWED)[:3]) + b"{oops}\n" + text(events(SKEWED)[3:]), 4, "not valid JSON"),
        (text([*events(SKEWED)[:3], {"Event": "SparkListenerTaskEnd"}]), 4, "'Task End Reason' is missing"),
        (text([{"Event": "SparkListenerJobStart", "Job ID": []}]), 1, "'Job ID' should be a whole number"),
        (b"\x1f\x8b" + bytes(range(64)), 1, "damaged"),
        (b'{\n  "format": 1,\n  "runs": [}\n', 3, "not valid JSON"),
        (b'{"format": 2, "runs": []}', 1, "'format' should be 1"),
    ],
    ids=range(9),
)
def test_bad_input_is_refused_with_its_line(diagnose, content, line, problem):
    run = diagnose(content)
    assert (run.returncode, run.stdout) == (2, "")
    assert re.match(rf"log:{line}:\d+: .*{problem}", run.stderr)


@pytest.mark.parametrize("drill", ["stuck-at-199", "executor-oom", "filter-on-a-cast"])
def test_a_saved_record_and_its_event_log_give_the_runs_findings(firedrill, drill):
    saved = firedrill("run", drill, "--json", "--event-log", "log").stdout
    record = json.loads(saved)
    firedrill.write("record.json", saved)
    firedrill.write("indented.json", "\ufeff" + json.dumps(record, indent=1).replace("\n", "\r\n"))
    assert record["findings"]
    assert findings(firedrill("diagnose", "record.json", "--json")) == record["findings"]
    assert findings(firedrill("diagnose", "indented.json", "--json")) == record["findings"]
    assert causes(firedrill("diagnose", "log", "--json"))[0] == record["findings"][0]["cause"]
