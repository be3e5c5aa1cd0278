title: An init script exits with an error, and takes the cluster with it
about: >
  Init scripts run in order on every node before Spark starts. The second of these three fails, so the third
  never runs and the cluster terminates. The event log says only that the exit status was not zero; the
  script's own log says why.

scripts:
  /init/certificates.sh: {takes: 5s, stdout: 2 certificates added}
  /init/odbc.sh:
    takes: 40s
    exit_code: 100
    stdout: Reading package lists...
    stderr: "E: Unable to locate package erp-odbc17"
  /init/metrics.sh: {takes: 10s}

cluster:
  init_scripts:
    - workspace: {destination: /init/certificates.sh}
    - workspace: {destination: /init/odbc.sh}
    - workspace: {destination: /init/metrics.sh}

jobs:
  ingest:
    tasks:
      - task_key: load
        program: print(spark.range(1000).count())

expect:
  - run.result = 'FAILED' and error.type = 'ClusterError' and size(stages) = 0
  - clusters[0].termination_code = 'INIT_SCRIPT_FAILURE'
  - clusters[0].init_scripts.status = array('SUCCEEDED', 'FAILED_EXECUTION', 'NOT_EXECUTED')
  - contains(clusters[0].init_scripts[1].stderr, 'Unable to locate package')
  - not contains(error.message, 'Unable to locate package')

variants:
  script-fixed:
    about: The script now names a package that exists. The repair starts the cluster anew.
    events:
      - {at: 30m, set_script: {path: /init/odbc.sh, stdout: Setting up erp-odbc18}}
      - {at: 31m, repair: ingest}
    expect:
      - run.result = 'SUCCESS' and clusters[1].termination_code is null
      - forall(clusters[1].init_scripts, s -> s.status = 'SUCCEEDED')
      - tasks.load.duration > interval 200 seconds
  retries:
    about: A false fix. Each retry pays for new machines, on which the same script fails.
    jobs: {ingest: {tasks: [{task_key: load, max_retries: 2}]}}
    expect: &still_fails
      - run.result = 'FAILED' and forall(clusters, c -> c.termination_code = 'INIT_SCRIPT_FAILURE')
  other-node-type:
    about: A false fix. The machines were never the trouble.
    cluster: {node_type_id: i3.2xlarge}
    expect: *still_fails
