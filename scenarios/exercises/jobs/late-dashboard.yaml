title: The dashboard is late, and every run is green
about: One task became slower from one day to the next. Only the history shows it.
start: 2024-04-01 00:00:00
until: 12d

jobs:
  dashboard:
    schedule: {quartz_cron_expression: "0 0 6 * * ?", timezone_id: UTC}
    tasks:
      - {task_key: ingest, takes: 12m}
      - {task_key: enrich, depends_on: [{task_key: ingest}], takes: 14m}
      - {task_key: publish, depends_on: [{task_key: enrich}], takes: 9m}

events:
  - {at: 9d, edit_job: {job: dashboard, tasks: [{task_key: "${vary.task}", takes: "${vary.minutes}m"}]}}

expect:
  - not exists(runs, r -> r.result != 'SUCCESS') and array_contains(findings.cause, 'sudden_slowdown')

exercise:
  ticket: Sales say that the dashboard is stale when they arrive at seven. No alert has fired, and no run has failed.
  hints:
    - One run cannot tell you what is normal.
    - Is it a slope or a step?
  vary:
    task: {choice: [ingest, enrich, publish]}
    minutes: {between: [60, 110]}
  questions:
    - {id: usual, ask: "How long did a run usually take?", answer: "runs[4].duration", tolerance: 15%}
    - {id: now, ask: "How long did the last run take?", answer: run.duration, tolerance: 5%}
    - id: task
      ask: Which task accounts for the difference?
      answer: array_max(transform(run.tasks, t -> struct(t.attempts[0].duration_ms, t.task_key))).task_key
    - id: shape
      ask: What does the history suggest?
      choices:
        a: {text: Something changed on one day, when: "array_contains(findings.cause, 'sudden_slowdown')", why: "Ask what was deployed, upgraded or connected that day."}
        b: {text: The data has been growing, when: "array_contains(findings.cause, 'gradual_slowdown')", why: Growth shows as a slope.}
        c: {text: Nothing is wrong since every run succeeded, when: "size(findings) = 0", why: A run can succeed and still miss its purpose.}
