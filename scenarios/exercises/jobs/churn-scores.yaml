title: A job takes half an hour to fail
about: Retries repeat a bug, and only delay the news.

jobs:
  churn:
    tasks:
      - task_key: score
        max_retries: 2
        min_retry_interval_millis: 900000
        program: |
          import random
          limits = {"low": 0.2, "high": round(random.uniform(0.6, 0.9), 4)}
          print("high risk from", limits["hihg"])

expect:
  - size(tasks.score.attempts) = 3 and error.type = 'KeyError'

exercise:
  ticket: The scoring job failed after more than half an hour. A colleague proposes ten retries in place of two.
  hints:
    - Compare the errors of the attempts.
  questions:
    - {id: attempts, ask: "How many attempts were made?", answer: size(tasks.score.attempts)}
    - id: more
      ask: What would ten retries do?
      choices:
        a: {text: Probably get it through, when: "size(array_distinct(tasks.score.attempts.error.message)) > 1", why: Nothing differs between attempts.}
        b: {text: Fail in the same way but later, when: "array_contains(findings.cause, 'code_error')", why: The error is in the code.}
    - id: fix
      points: 2
      ask: Make the task print the limit for high risk on its first attempt.
      may_change: [jobs.churn.tasks.score.program, jobs.churn.tasks.score.max_retries]
      same_output: corrected
      require: [size(tasks.score.attempts) = 1]
      solution: corrected
      false_fixes: {more-retries: KeyError}

variants:
  corrected:
    jobs:
      churn:
        tasks:
          - task_key: score
            program: |
              import random
              limits = {"low": 0.2, "high": round(random.uniform(0.6, 0.9), 4)}
              print("high risk from", limits["high"])
  more-retries:
    jobs: {churn: {tasks: [{task_key: score, max_retries: 3}]}}
