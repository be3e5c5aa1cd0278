title: A wide job fails in more than one place
about: Two independent branches each have their own blocker. The clean-up runs whatever happens.

jobs:
  feeds:
    tasks:
      - {task_key: pull_asia, takes: 8m}
      - {task_key: pull_europe, takes: 12m}
      - {task_key: pull_america, takes: 10m}
      - {task_key: tidy_asia, depends_on: [{task_key: pull_asia}], takes: 6m}
      - {task_key: tidy_europe, depends_on: [{task_key: pull_europe}], program: "rates = {'EUR': 1}\nprint(rates['CHF'])"}
      - {task_key: tidy_america, depends_on: [{task_key: pull_america}], takes: 6m}
      - {task_key: combine, depends_on: [{task_key: tidy_asia}, {task_key: tidy_europe}, {task_key: tidy_america}], takes: 9m}
      - {task_key: clean_up, depends_on: [{task_key: combine}], run_if: ALL_DONE, takes: 1m}

events:
  - flaky: {task: pull_asia, probability: 1, error: connection reset by peer}

expect:
  - size(run.blockers) = 2 and tasks.clean_up.result = 'SUCCESS'

exercise:
  ticket: The combined feed is empty this morning, although the job's last task is green.
  hints:
    - A blocker is a failed task with no failed task above it. There may be several.
  questions:
    - {id: blockers, points: 2, ask: "Name every task that blocks this run.", answer: run.blockers}
    - id: green
      ask: Why is clean_up green?
      choices:
        a: {text: It runs once its parent is done in any way, when: "tasks.clean_up.run_if = 'ALL_DONE'", why: A green last task says nothing of those before it.}
        b: {text: combine succeeded, when: "tasks.combine.result = 'SUCCESS'", why: combine never started.}
        c: {text: The run was repaired, when: "size(run.repairs) > 0", why: There is no repair.}
    - id: retries
      ask: For which task might retries have helped?
      answer: filter(run.tasks, t -> exists(t.attempts, a -> a.error.message like '%connection reset%'))[0].task_key
      why: A dropped connection may pass. A missing dictionary key will not.
