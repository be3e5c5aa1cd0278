title: A job fails now and then
about: A source drops some connections. That is what retries are for.
start: 2024-04-01 00:00:00
until: 10d

jobs:
  weather:
    schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC}
    tasks:
      - task_key: download
        takes: 3m
        program: |
          import random, time
          if random.Random(time.time()).random() < 0.35:  # Stands for the other end of the connection.
              raise ConnectionResetError("connection reset by peer")
      - {task_key: forecast, depends_on: [{task_key: download}], takes: 20m}

expect:
  - array_contains(findings.cause, 'unstable')

exercise:
  ticket: On some mornings there is no forecast. Whoever notices starts the job again, and then it usually works.
  hints:
    - Is it always the same task and the same error?
    - Would the same attempt fail a minute later?
  questions:
    - {id: failures, ask: "How many runs failed?", answer: "size(filter(runs, r -> r.result = 'FAILED'))"}
    - id: kind
      ask: What kind of failure is it?
      choices:
        a: {text: Transient, when: "array_contains(findings.cause, 'unstable')", why: The same code succeeds on other days.}
        b: {text: Deterministic, when: "not array_contains(runs.result, 'SUCCESS')", why: A bug would fail every run.}
    - id: fix
      points: 3
      ask: Change the job's settings so that all ten runs succeed without anyone's help.
      may_change:
        - jobs.weather.tasks.download.max_retries
        - jobs.weather.tasks.download.min_retry_interval_millis
        - jobs.weather.tasks.forecast.max_retries
        - cluster.num_workers
      require: ["not array_contains(runs.result, 'FAILED')"]
      solution: retry-the-download
      false_fixes: {retry-the-forecast: FAILED, more-workers: FAILED}

variants:
  retry-the-download:
    jobs: {weather: {tasks: [{task_key: download, max_retries: 10, min_retry_interval_millis: 60000}]}}
  retry-the-forecast:
    about: That task never fails. It only waits for one that does.
    jobs: {weather: {tasks: [{task_key: forecast, max_retries: 10}]}}
  more-workers:
    about: The fault is at the other end of the connection.
    cluster: {num_workers: 8}
