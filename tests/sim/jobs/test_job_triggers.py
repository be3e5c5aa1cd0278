from datetime import datetime, timedelta

import pytest

TASK = "tasks: [{task_key: t, takes: 1s}]"
# Expression, zone, start, how long, and the firings in UTC.
CRON = [
    ("0 30 2 * * ?", "UTC", "2024-02-28", "3d", "02-28 02:30, 02-29 02:30, 03-01 02:30"),
    ("0 0 0 * * ?", "UTC", "2024-01-01", "2d", "01-01 00:00, 01-02 00:00"),
    ("0 10/20 8,9 * * ?", "UTC", "2024-01-01", "9h20m", "01-01 08:10, 01-01 08:30, 01-01 08:50, 01-01 09:10"),
    ("0 0 6 ? * fri-mon", "UTC", "2024-01-01", "7d", "01-01 06:00, 01-05 06:00, 01-06 06:00, 01-07 06:00"),
    ("0 0 6 ? * 1", "UTC", "2024-01-01", "7d", "01-07 06:00"),
    ("0 0 6 L * ?", "UTC", "2024-01-01", "70d", "01-31 06:00, 02-29 06:00"),
    ("0 0 6 L-2 FEB ?", "UTC", "2024-01-01", "70d", "02-27 06:00"),
    ("0 0 6 LW * ?", "UTC", "2024-03-01", "40d", "03-29 06:00"),
    ("0 0 6 1W * ?", "UTC", "2024-05-20", "20d", "06-03 06:00"),
    ("0 0 6 ? * 6L", "UTC", "2024-01-01", "40d", "01-26 06:00"),
    ("0 0 6 ? * TUE#2", "UTC", "2024-01-01", "50d", "01-09 06:00, 02-13 06:00"),
    ("0 0 6 30 2 ?", "UTC", "2024-01-01", "400d", ""),
    ("0 0 6 1 1 ? 2025", "UTC", "2024-01-01", "1000d", "01-01 06:00"),
    ("0 0 9 * * ?", "Asia/Kolkata", "2024-01-01", "1d", "01-01 03:30"),
    ("0 30 2 * * ?", "America/New_York", "2024-03-09", "3d", "03-09 07:30, 03-11 06:30"),
    ("0 30 1 * * ?", "America/New_York", "2024-11-03", "2d", "11-03 05:30, 11-04 06:30"),
    (
        "0 0 * * * ?",
        "America/New_York",
        "2024-11-03 04:00:00",
        "4h",
        "11-03 04:00, 11-03 05:00, 11-03 06:00, 11-03 07:00",
    ),
]


def starts(record):
    return [timedelta(milliseconds=run["start_ms"]) for run in record["runs"]]


@pytest.mark.parametrize(("expression", "zone", "start", "until", "firings"), CRON)
def test_cron(scenario, expression, zone, start, until, firings):
    schedule = f"{{quartz_cron_expression: '{expression}', timezone_id: {zone}}}"
    record = scenario(
        f"{{start: '{start}', until: {until}, jobs: {{j: {{schedule: {schedule}, {TASK}}}}}}}"
    ).record()
    assert (
        ", ".join(f"{datetime.fromisoformat(start) + each:%m-%d %H:%M}" for each in starts(record)) == firings
    )


@pytest.mark.parametrize(
    ("trigger", "seconds"),
    [
        ("schedule: {quartz_cron_expression: '* * * * * ?'}", [0, 10, 20]),
        ("schedule: {quartz_cron_expression: '5 * * * * ?', pause_status: PAUSED}", [0]),
        ("trigger: {periodic: {interval: 1, unit: MINUTES}}", [0]),
        ("continuous: {}", [0, 11, 22]),
    ],
)
def test_other_triggers(scenario, trigger, seconds):
    record = scenario(f"{{until: 25s, jobs: {{j: {{{trigger}, {TASK}}}}}}}").record()
    assert [each.total_seconds() for each in starts(record)] == seconds


def test_each_repeated_arrival_starts_a_run(scenario):
    record = scenario("""
        until: 3h30m
        data: {"s3://in/": {rows: 5, columns: {id: {sequence: 0}}}}
        events: [{every: 1h, add_files: {data: "s3://in/", rows: 5}}]
        jobs:
          j:
            trigger: {file_arrival: {url: "s3://in/", wait_after_last_change_seconds: 120}}
            tasks: [{task_key: t, program: "print(spark.read.parquet('s3://in/').distinct().count())"}]
    """).record()
    assert [run["tasks"][0]["attempts"][0]["stdout"] for run in record["runs"]] == ["10\n", "15\n", "20\n"]
    assert [each // timedelta(minutes=1) for each in starts(record)] == [62, 122, 182]


def test_a_partition_arrives_each_midnight_and_events_touch_the_newest(scenario):
    record = scenario("""
        start: 2024-02-28 22:00:00
        data:
          s3://in/:
            per_day: {rows: 1000, jitter: 0.2, days_before: 1, files: 2}
            columns: {id: {sequence: 0}, text: {value: good}}
        events:
          - {at: 26h, bad_value: {data: "s3://in/", column: text, value: bad, file: 1}}
          - {at: 27h, run: main}
        program: |
          rows = spark.read.parquet("s3://in/")
          assert rows.select("id").distinct().count() == rows.count()
          for day in rows.groupBy("date").agg(F.count("*"), F.min("text")).orderBy("date").collect():
              print(*day)
    """).record()
    days = [line.split() for line in record["runs"][0]["tasks"][0]["attempts"][0]["stdout"].splitlines()]
    dates, counts, texts = zip(*days, strict=True)
    assert dates == ("2024-02-27", "2024-02-28", "2024-02-29", "2024-03-01")
    assert len(set(counts)) > 1 and all(800 <= int(count) <= 1200 for count in counts)
    assert texts == ("good", "good", "good", "bad")


def test_after_run_follows_each_run_and_does_not_feed_on_itself(scenario):
    record = scenario("""
        until: 2h
        jobs:
          a: {trigger: {periodic: {interval: 1, unit: HOURS}}, tasks: [{task_key: t, takes: 1m}]}
          b: {tasks: [{task_key: t, takes: 1m}]}
        events:
          - flaky: {job: a, probability: 1}
          - {after_run: a, repair: a}
          - {after_run: a, run: b}
          - {after_run: b, run: b}
    """).record()
    assert [(run["job"], len(run["repairs"])) for run in record["runs"]] == [("a", 1), ("b", 0), ("b", 0)] * 2
