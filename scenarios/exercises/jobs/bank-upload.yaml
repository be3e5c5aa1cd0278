title: A run lasted all day, and nobody was told
about: One run hangs. With no timeout and no warning it holds the job's only slot, and the next runs queue.
start: 2024-04-01 00:00:00
until: 30h

jobs:
  upload:
    schedule: {quartz_cron_expression: "0 0 1/6 * * ?", timezone_id: UTC}
    queue: {enabled: true}
    email_notifications: {on_failure: [payments@example.com]}
    tasks:
      - {task_key: send, takes: 20m}

events:
  - {at: 6h, edit_job: {job: upload, tasks: [{task_key: send, takes: 14h}]}}
  - {at: 8h, edit_job: {job: upload, tasks: [{task_key: send, takes: 20m}]}}

expect:
  - size(notifications) = 0 and exists(runs, r -> r.queue_ms > 0)

exercise:
  ticket: Payments go to the bank every six hours. Yesterday three batches arrived in the evening. The failure alert stayed silent.
  hints:
    - Did anything fail?
    - A job has `timeout_seconds`, and `health.rules` on RUN_DURATION_SECONDS with a notification of their own.
  questions:
    - {id: queued, ask: "How many runs had to wait in the queue?", answer: "size(filter(runs, r -> r.queue_ms > 0))"}
    - id: silent
      ask: Why was nobody told?
      choices:
        a: {text: The alert is for failures and no run failed, when: "not exists(runs, r -> r.result != 'SUCCESS')", why: A hung run is only a long one until a limit says otherwise.}
        b: {text: The mail was sent and overlooked, when: "size(notifications) > 0", why: No notification was sent.}
    - id: fix
      points: 4
      ask: Have a run stopped within two hours, and someone warned about it before that. Normal runs must set off neither.
      may_change: [jobs.upload.timeout_seconds, jobs.upload.health, jobs.upload.email_notifications, jobs.upload.tasks.send.max_retries, jobs.upload.tasks.send.timeout_seconds]
      require:
        - array_max(runs.duration) <= interval 121 minutes and size(filter(runs, r -> r.result != 'SUCCESS')) = 1
        - size(array_distinct(filter(notifications, n -> n.event like '%duration_warning%').run)) = 1
      solution: limits
      false_fixes: {retries: Not met, timeout-alone: duration_warning}

variants:
  limits:
    jobs:
      upload:
        timeout_seconds: 5400
        health: {rules: [{metric: RUN_DURATION_SECONDS, op: GREATER_THAN, value: 2700}]}
        email_notifications: {on_duration_warning_threshold_exceeded: [payments@example.com]}
  retries:
    about: A retry follows a failure, and there is none.
    jobs: {upload: {tasks: [{task_key: send, max_retries: 3}]}}
  timeout-alone:
    about: Half of the answer. The first news is the failure.
    jobs: {upload: {timeout_seconds: 5400}}
