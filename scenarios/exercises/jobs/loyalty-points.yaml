title: A week with four red runs
about: One row of the matrix is red from the day on which its task was edited.
start: 2024-04-01 00:00:00
until: 8d

jobs:
  loyalty:
    schedule: {quartz_cron_expression: "0 0 3 * * ?", timezone_id: UTC}
    tasks:
      - {task_key: load_purchases, takes: 10m}
      - {task_key: load_members, takes: 5m}
      - {task_key: award_points, depends_on: [{task_key: load_purchases}, {task_key: load_members}], takes: 8m}
      - {task_key: expire_points, depends_on: [{task_key: load_members}], takes: 4m}

events:
  - at: 4d
    edit_job: {job: loyalty, tasks: [{task_key: "${vary.task}", program: "bonus = {'gold': 3}\nprint(bonus['silver'])"}]}

expect:
  - size(filter(runs, r -> r.result = 'FAILED')) = 4

exercise:
  ticket: The loyalty job keeps failing. The platform team is being asked whether something is wrong with the workspace.
  hints:
    - In the matrix each column is a run and each row a task. Is the red a row or a column?
  vary: {task: {choice: [award_points, expire_points]}}
  questions:
    - {id: task, ask: "Which task fails?", answer: "run.blockers[0]"}
    - {id: good, ask: "How many runs succeeded before the first failure?", answer: "array_position(runs.result, 'FAILED') - 1"}
    - id: where
      ask: Where is the fault most likely to be?
      choices:
        a: {text: In the platform or the job's credentials, when: "not exists(run.tasks, t -> t.result = 'SUCCESS')", why: That would take down every task of a run.}
        b: {text: In that task's code or data, when: "array_contains(findings.cause, 'code_error')", why: The tasks beside it succeed with the same cluster and identity.}
        c: {text: In a source that is sometimes busy, when: "run.result = 'SUCCESS'", why: Then good and bad runs would alternate.}
