title: No invoices went out
about: One task failed. Those below it never started, and need no attention.

jobs:
  billing:
    tasks:
      - {task_key: fetch_usage, takes: 25m}
      - {task_key: fetch_plans, takes: 4m}
      - {task_key: rate_calls, depends_on: [{task_key: fetch_usage}, {task_key: fetch_plans}], takes: 30m}
      - {task_key: apply_tax, depends_on: [{task_key: rate_calls}], takes: 10m}
      - {task_key: make_invoices, depends_on: [{task_key: apply_tax}], takes: 15m}
      - {task_key: send_mail, depends_on: [{task_key: make_invoices}], takes: 5m}

events:
  - flaky: {task: "${vary.task}", probability: 1, error: the rates service refused the request}

expect:
  - run.result = 'FAILED' and size(run.blockers) = 1

exercise:
  ticket: Customers got no invoices. Support has opened a bug against send_mail, which "did not work".
  hints:
    - Did send_mail ever start?
    - Walk up the graph until you reach a failed task whose parents all succeeded.
  vary: {task: {choice: [rate_calls, apply_tax, fetch_plans]}}
  questions:
    - {id: blocker, ask: "Which task should be investigated?", answer: "run.blockers[0]", why: It failed and nothing above it did.}
    - {id: status, ask: "What is the result of send_mail?", answer: tasks.send_mail.result}
    - id: repair
      ask: How many tasks would a repair of this run start?
      answer: size(filter(run.tasks, t -> t.result != 'SUCCESS'))
      why: The failed task and those that wait for it. What succeeded is kept.
