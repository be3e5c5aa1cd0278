title: Some tasks are grey in a green run
about: An if/else task and a run_if leave tasks out on purpose.

jobs:
  ledger:
    parameters: [{name: day, default: "${vary.day}"}]
    tasks:
      - {task_key: post_entries, takes: 12m}
      - task_key: is_first
        depends_on: [{task_key: post_entries}]
        condition_task: {op: EQUAL_TO, left: "{{job.parameters.day}}", right: "1"}
      - {task_key: close_month, depends_on: [{task_key: is_first, outcome: "true"}], takes: 40m}
      - {task_key: daily_digest, depends_on: [{task_key: is_first, outcome: "false"}], takes: 3m}
      - {task_key: page_on_call, depends_on: [{task_key: post_entries}], run_if: AT_LEAST_ONE_FAILED, takes: 10s}

expect:
  - run.result = 'SUCCESS' and tasks.page_on_call.result = 'EXCLUDED'

exercise:
  ticket: A new colleague saw that two tasks of the ledger job did not run, and asks whether to repair it.
  hints:
    - Compare the result of the grey tasks with UPSTREAM_FAILED.
    - What does each of them depend on?
  vary: {day: {choice: ["1", "9", "23"]}}
  questions:
    - id: grey
      ask: Which tasks did not run?
      answer: filter(run.tasks, t -> t.result = 'EXCLUDED').task_key
    - id: action
      ask: What should be done?
      choices:
        a: {text: Repair the run, when: "size(run.blockers) > 0", why: Nothing failed.}
        b: {text: Nothing, when: "run.result = 'SUCCESS'", why: Their conditions left them out. That is how the job was designed.}
        c: {text: Raise the timeout, when: "exists(run.tasks, t -> t.result = 'TIMEDOUT')", why: No task was stopped.}
