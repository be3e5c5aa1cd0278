title: A function has vanished from a library
about: The task asks for a package without a version, and gets a new major release.

packages:
  postcodes:
    2.8.1: {files: {postcodes/__init__.py: "def tidy(code): return code.upper().strip()"}}
    3.0.0: {files: {postcodes/__init__.py: "def normalise(code): return code.upper().strip()"}}

jobs:
  addresses:
    tasks:
      - task_key: clean
        libraries: [{pypi: {package: postcodes}}]
        program: |
          import postcodes
          print(postcodes.tidy(" ab1 2cd "))

expect:
  - error.type = 'AttributeError'

exercise:
  ticket: The address job failed today with no change on our side. Last week's log shows postcodes 2.8.1 being installed.
  hints:
    - Which version was installed this time, and who chose it?
  questions:
    - {id: version, ask: "Which version of postcodes did the task get?", answer: "filter(clusters[0].libraries, l -> l.name = 'postcodes')[0].version"}
    - id: fix
      points: 2
      ask: Without touching the code, make the task run, and keep future releases from breaking it.
      may_change: [jobs.addresses.tasks.clean.libraries, jobs.addresses.tasks.clean.max_retries]
      same_output: pinned
      require: ["exists(clusters[0].libraries, l -> l.name = 'postcodes' and l.requested like '%==%')"]
      solution: pinned
      false_fixes: {retries: AttributeError}

variants:
  pinned:
    jobs: {addresses: {tasks: [{task_key: clean, libraries: [{pypi: {package: postcodes==2.8.1}}]}]}}
  retries:
    jobs: {addresses: {tasks: [{task_key: clean, max_retries: 2}]}}
