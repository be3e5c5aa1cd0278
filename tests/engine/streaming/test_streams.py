def test_a_restart_takes_each_file_once(firedrill):
    for number in (1, 2, 3):
        firedrill.write(f"in/{number}.csv", f"{number}\n")
    printed = firedrill.prints("""
        import shutil
        source = spark.readStream.schema("n int").option("maxFilesPerTrigger", 1).csv("in")
        def run(writer):
            query = writer.option("checkpointLocation", "state").trigger(availableNow=True).start()
            try: query.awaitTermination()
            except Exception as error: print(type(error).__name__)
            print(sorted(row.n for row in spark.read.format("delta").load("out").collect()))
        def dies_after_writing(batch, number):
            batch.write.format("delta").mode("append").options(txnAppId="s", txnVersion=number).save("out")
            assert number != 1 or mended
        for mended in (False, True): run(source.writeStream.foreachBatch(dies_after_writing))
        with open("in/4.csv", "w") as file: file.write("4")
        to_table = source.selectExpr("n * 10 n").writeStream.format("delta").option("path", "out")
        run(to_table)
        shutil.rmtree("state")
        run(to_table)
        for action in (source.count, source.groupBy().count().writeStream.format("noop").start):
            try: action()
            except Exception as e: print("writeStream.start()" in str(e), "stateful streaming" in str(e))
        """)
    assert printed.splitlines() == [
        "StreamingQueryException",
        "[1, 2]",
        "[1, 2, 3]",
        "[1, 2, 3, 40]",
        "[1, 2, 3, 10, 20, 30, 40, 40]",
        "True False",
        "False True",
    ]


def test_an_endless_stream_follows_arrivals_and_reports_its_backlog(scenario):
    scenario("""
        scale: 1000
        data:
          s3://in/clicks/: {rows: 1e6, files: 2, columns: {id: {sequence: 0}}}
        program: |
          clicks = spark.readStream.format("cloudFiles").option("cloudFiles.format", "parquet")
          clicks = clicks.option("cloudFiles.maxFilesPerTrigger", 2).load("s3://in/clicks/")
          writer = clicks.writeStream.option("checkpointLocation", "s3://state/clicks")
          writer.trigger(processingTime="5 minutes").toTable("main.bronze.clicks").awaitTermination()
        jobs:
          main:
            health: {rules: [{metric: STREAMING_BACKLOG_FILES, op: GREATER_THAN, value: 3}]}
            email_notifications: {on_streaming_backlog_exceeded: [oncall@example.com]}
        events:
          - {at: 1h, add_files: {data: s3://in/clicks/, rows: 12e6, files: 12}}
        expect:
          - run.result = 'SUCCESS' and run.duration between interval 85 minutes and interval 100 minutes
          - (select count(*) from main.bronze.clicks) = 13000
          - size(notifications) = 1 and notifications[0].at >= interval 1 hour
        """).output()


def test_a_failed_stream_fails_its_task_even_if_nobody_waits(scenario):
    attempt = scenario("""
        data:
          main.raw.t: {rows: 10, columns: {id: {sequence: 0}}}
        program: |
          rows = spark.readStream.table("main.raw.t").selectExpr("1 / (id - 3) x")
          rows.writeStream.option("checkpointLocation", "/state").trigger(once=True).toTable("main.raw.u")
        """).attempt()
    assert attempt["error"]["type"] == "StreamingQueryException"
    assert "DIVIDE_BY_ZERO" in attempt["error"]["message"]
