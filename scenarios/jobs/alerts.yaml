title: A hung task, and who hears of it
about: >
  An hourly export takes 20 minutes, until a lock is left behind and it waits for that to go. The duration warning
  fires, but it stops nothing: the run hangs on, later runs queue behind it, and no failure is ever reported until
  someone cancels them.
start: 2024-03-11 00:00:00
until: 6h

jobs:
  export:
    schedule: {quartz_cron_expression: "0 0 * * * ?", timezone_id: UTC}
    health: {rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: 1800}]}
    email_notifications:
      on_start: [audit@example.com]
      on_success: [audit@example.com]
      on_duration_warning_threshold_exceeded: [data-team@example.com]
    webhook_notifications:
      on_failure: [{id: pager}]
    parameters: [{name: hour, default: "{{job.trigger.time.hour}}"}]
    tasks:
      - task_key: send
        takes: 20m
        program: |
          import time
          lock_is_held = dbutils.widgets.get("hour") == "1"  # A writer died at 01:00 and left its lock.
          while lock_is_held:
              time.sleep(600)

events:
  - {at: 4h30m, cancel: export}

expect:
  - runs.result = array('SUCCESS', 'CANCELED', 'CANCELED', 'CANCELED', 'CANCELED', 'SUCCESS')
  - runs[2].queue = interval 150 minutes and size(runs[2].tasks) = 0
  - filter(notifications, n -> n.event like 'on_duration%').at = array(interval 90 minutes)
  - array_min(filter(notifications, n -> n.event = 'on_failure').at) = interval 270 minutes
  - size(array_distinct(notifications.event)) = 4

variants:
  timeout:
    about: A timeout ends the hung task after 45 minutes. The pager hears at once, and no run has to queue.
    events: null
    jobs: {export: {tasks: [{task_key: send, timeout_seconds: 2700}]}}
    expect:
      - runs[1].tasks[0].result = 'TIMEDOUT' and size(filter(runs, r -> r.result = 'SUCCESS')) = 5
      - filter(notifications, n -> n.event = 'on_failure').at = array(interval 105 minutes)
      - array_max(runs.queue_ms) = 0
  retries:
    about: A false fix. A task that hangs has not failed, so it is not retried.
    jobs: {export: {tasks: [{task_key: send, max_retries: 3}]}}
  no-queue:
    about: A false fix. The later runs are skipped instead of queued, and the hung one hangs on.
    jobs: {export: {queue: {enabled: false}}}
    expect:
      - runs[1].result = 'CANCELED' and runs[1].duration = interval 210 minutes
      - size(filter(runs, r -> r.result = 'MAXIMUM_CONCURRENT_RUNS_REACHED')) = 3
  backlog:
    about: A stream that takes in fewer files than arrive. It never fails, and only the backlog rule notices.
    until: 1h
    data:
      s3://shop/scans/: {rows: 100, files: 1, columns: {id: {sequence: 1}}}
    events:
      - {every: 5m, add_files: {data: s3://shop/scans/, rows: 500, files: 5}}
    jobs:
      export:
        schedule: null
        health: {rules: [{metric: STREAMING_BACKLOG_FILES, op: GREATER_THAN, value: 10}]}
        email_notifications: {on_streaming_backlog_exceeded: [data-team@example.com]}
        tasks:
          - task_key: send
            takes: null
            program: |
              scans = spark.readStream.schema("id bigint").option("maxFilesPerTrigger", 2).parquet("s3://shop/scans/")
              writer = scans.writeStream.option("checkpointLocation", "s3://state/scans").trigger(processingTime="5 minutes")
              query = writer.toTable("main.bronze.scans")
              query.awaitTermination(3600)
              query.stop()
    expect:
      - run.result = 'SUCCESS'
      - size(filter(notifications, n -> n.event = 'on_streaming_backlog_exceeded')) between 1 and 2
