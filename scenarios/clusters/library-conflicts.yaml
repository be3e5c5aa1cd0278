title: Which copy of the library did the task get?
about: >
  The runtime has tablekit 2.0.0, and the cluster pins 1.0.0, which lacks a function that the program
  imports. For Python the narrowest scope wins: notebook, job, cluster, runtime. The path in the error shows
  whose copy was loaded. The variants show the other symptoms of a conflict. All packages and jars are
  invented.

packages:
  tablekit:
    1.0.0:
      files:
        tablekit/__init__.py: |
          __version__ = "1.0.0"
          def rows(table): return len(table)
    2.0.0:
      files:
        tablekit/__init__.py: |
          __version__ = "2.0.0"
          def row_count(table): return len(table)
  ledgerlib:
    0.9.0: {requires: ["tablekit>=1,<2"], files: {ledgerlib.py: from tablekit import rows}}
    1.1.0: {requires: ["tablekit~=2.0"], files: {ledgerlib.py: from tablekit import row_count as rows}}
  chartlib:
    3.2.0: {requires: ["tablekit>=2"], files: {chartlib.py: from tablekit import row_count}}

jars:
  org.example:bytes:
    "2.4": {provides: [org.example.Bytes.copy(String)]}
    "2.11": {provides: [org.example.Bytes.copy(String), org.example.Bytes.allocate(int)]}
  org.example:sheets:
    0.13.0: {requires: ["org.example:bytes:2.4"], calls: [org.example.Bytes.copy(String)], formats: {sheet: csv}}
    0.16.0: {requires: ["org.example:bytes:2.11"], calls: [org.example.Bytes.allocate(int)], formats: {sheet: csv}}

runtimes:
  lab-1: {packages: {tablekit: 2.0.0}, jars: {"org.example:bytes": "2.4"}}
  lab-2: {packages: {tablekit: 2.0.0}, jars: {"org.example:bytes": "2.11"}}

cluster:
  spark_version: lab-1
  libraries: [{pypi: {package: tablekit==1.0.0}}]

jobs:
  report:
    tasks:
      - task_key: count
        program: |
          from tablekit import __version__, row_count
          print(__version__, row_count(spark.range(3).collect()))

expect:
  - error.type = 'ImportError' and error.line = 1
  - contains(error.message, 'cluster_libraries/python/lib/python3.12/site-packages/tablekit')

variants:
  attribute-error:
    about: The import succeeds, so the same conflict shows only where the function is used.
    jobs:
      report:
        tasks:
          - task_key: count
            program: |
              import tablekit
              rows = spark.range(3).collect()
              print(tablekit.row_count(rows))
    expect:
      - error.type = 'AttributeError' and error.line = 3
  unpinned:
    about: Without the pin, the runtime's copy is found.
    cluster: {libraries: []}
    expect:
      - run.result = 'SUCCESS' and startswith(stdout, '2.0.0')
  job-scope:
    about: The job's version hides the cluster's, for this job alone.
    jobs:
      report: {tasks: [{task_key: count, libraries: [{pypi: {package: tablekit==2.0.0}}]}]}
      legacy: &legacy {tasks: [{task_key: old, program: from tablekit import rows}]}
    expect:
      - runs.result = array('SUCCESS', 'SUCCESS')
  cluster-upgrade:
    about: A false fix. Moving the cluster's pin mends this job, and breaks the one that the pin was for.
    cluster: {libraries: [{pypi: {package: tablekit==2.0.0}}]}
    jobs: {legacy: *legacy}
    expect:
      - runs.result = array('SUCCESS', 'FAILED') and error.type = 'ImportError'
  notebook-scope:
    about: A notebook's %pip hides both the job's version and the cluster's.
    jobs:
      report:
        tasks:
          - task_key: count
            libraries: [{pypi: {package: tablekit<2}}]
            program: null
            notebook_task: {notebook_path: pinned_notebook.py}
    expect:
      - run.result = 'SUCCESS' and contains(stdout, '/envs/pythonEnv')

  incompatible:
    about: One library needs tablekit below 2 and the other 2 or later. pip gives up, and no code runs.
    cluster: {libraries: [{pypi: {package: ledgerlib==0.9.0}}, {pypi: {package: chartlib}}]}
    expect:
      - error.type = 'LibraryInstallationError' and contains(error.message, 'ResolutionImpossible')
      - forall(clusters[0].libraries, l -> l.status = 'FAILED') and clusters[0].termination_code is null
  compatible:
    about: A later ledgerlib accepts the tablekit that chartlib needs.
    cluster: {libraries: [{pypi: {package: ledgerlib==1.1.0}}, {pypi: {package: chartlib}}]}
    expect:
      - run.result = 'SUCCESS'
  split-scopes:
    about: A false fix. In two scopes both install, but one tablekit is loaded, and the other library breaks.
    cluster: {libraries: [{pypi: {package: ledgerlib==0.9.0}}]}
    jobs:
      report:
        tasks:
          - task_key: count
            libraries: [{pypi: {package: chartlib}}]
            program: |
              import chartlib
              import ledgerlib
    expect:
      - error.type = 'ImportError' and error.line = 2

  no-such-method:
    about: On the JVM the runtime's jar wins. The connector installs, then calls a method that jar lacks.
    cluster: {libraries: [&new_sheets {maven: {coordinates: "org.example:sheets:0.16.0"}}]}
    jobs: &writes_a_sheet
      report:
        tasks:
          - task_key: count
            program: |
              totals = spark.range(3)
              totals.write.format("sheet").save("s3://reports/totals/")
    expect: &no_such_method
      - contains(error.message, 'java.lang.NoSuchMethodError') and contains(error.message, 'Bytes.allocate')
      - error.line = 2
  add-newer-jar:
    about: A false fix. The newer jar is installed, behind the runtime's on the class path.
    cluster: {libraries: [{maven: {coordinates: "org.example:bytes:2.11"}}, *new_sheets]}
    jobs: *writes_a_sheet
    expect: *no_such_method
  older-connector:
    about: This version was built against the jar that the runtime has.
    cluster: {libraries: [{maven: {coordinates: "org.example:sheets:0.13.0"}}]}
    jobs: *writes_a_sheet
    expect:
      - run.result = 'SUCCESS'
  newer-runtime:
    about: This runtime has the jar that the connector was built against.
    cluster: {spark_version: lab-2, libraries: [*new_sheets]}
    jobs: *writes_a_sheet
    expect:
      - run.result = 'SUCCESS'
