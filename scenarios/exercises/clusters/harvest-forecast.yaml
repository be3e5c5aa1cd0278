title: An import fails in code that nobody touched
about: An old pin on the shared cluster hides the runtime's newer package.

packages:
  cropkit:
    1.4.0: {files: {cropkit/__init__.py: ""}}
    3.2.0: {files: {cropkit/__init__.py: "", cropkit/seasons.py: "def weeks(): return 26"}}
runtimes: {farm-9: {packages: {cropkit: 3.2.0}}}
cluster: {spark_version: farm-9}

jobs:
  harvest:
    tasks:
      - {task_key: fetch_imagery, takes: "${vary.minutes}m"}
      - task_key: model_yield
        depends_on: [{task_key: fetch_imagery}]
        takes: 30m
        program: |
          from cropkit.seasons import weeks
          print(weeks(), "weeks modelled")
      - {task_key: draw_maps, depends_on: [{task_key: model_yield}], takes: 10m}
      - {task_key: mail_growers, depends_on: [{task_key: draw_maps}], takes: 2m}

events:
  - install_library: {pypi: {package: cropkit==1.4.0}}

expect:
  - error.type = 'ModuleNotFoundError' and array_contains(findings.cause, 'library_conflict')

exercise:
  ticket: The weekly forecast failed after months without trouble. Its code is unchanged. It shares its cluster with the research team.
  hints:
    - The package is there, but one of its modules is not. Which version was imported?
    - Compare the cluster's libraries with what the runtime brings.
  vary: {minutes: {between: [60, 120]}}
  questions:
    - {id: blocker, ask: "Which task is the blocker?", answer: "run.blockers[0]"}
    - id: cause
      ask: What is the cause?
      choices:
        a:
          text: A library on the cluster hides the runtime's version
          when: array_contains(findings.cause, 'library_conflict')
          why: A cluster's libraries reach everyone on it. Pin versions, and scope them to a job or a notebook.
        b: {text: The module's name is misspelled, when: "array_contains(findings.cause, 'code_error')", why: The same line worked for months.}
        c: {text: The cluster did not start, when: "tasks.fetch_imagery.result != 'SUCCESS'", why: The first task ran on it.}
    - id: fix
      points: 3
      ask: Finish this run without fetching the imagery again.
      may_do: [remove_library, install_library, repair, run]
      require: ["size(runs) = 1 and size(tasks.fetch_imagery.attempts) = 1"]
      solution: unpin-and-repair
      false_fixes: {repair-alone: ModuleNotFoundError, unpin-and-run-again: Not met}

variants:
  unpin-and-repair:
    events: [{at: 4h, remove_library: cropkit}, {at: 5h, repair: harvest}]
  repair-alone:
    about: The old version is still there.
    events: [{at: 5h, repair: harvest}]
  unpin-and-run-again:
    about: A new run fetches everything again.
    events: [{at: 4h, remove_library: cropkit}, {at: 5h, run: harvest}]
