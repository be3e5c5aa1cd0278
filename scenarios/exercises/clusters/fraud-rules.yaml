title: The nodes come up, and the cluster goes down again
about: The second of two init scripts exits with an error, which stops the cluster.

cluster:
  init_scripts:
    - {workspace: {destination: /init/certificates.sh}}
    - {workspace: {destination: /init/metrics-v1.sh}}
scripts:
  /init/certificates.sh: {takes: 10s}
  /init/metrics-v1.sh: {takes: 25s, exit_code: "${vary.status}", stderr: "the v1 agent has been withdrawn; use /init/metrics-v2.sh"}
  /init/metrics-v2.sh: {takes: 20s}

program: print(spark.range(200).count(), "rules checked")

expect:
  - clusters[0].termination_code = 'INIT_SCRIPT_FAILURE'

exercise:
  ticket: The fraud job has failed since Monday, a few minutes after each start. Security requires certificates and metrics on every node.
  hints:
    - What runs on a node before Spark does?
    - Each script has a log of its own.
  vary: {status: {choice: ["1", "2", "22", "100"]}}
  questions:
    - {id: script, ask: "Which script is at fault?", answer: "filter(clusters[0].init_scripts, s -> s.exit_code != 0)[0].path"}
    - {id: status, ask: "What was its exit code?", answer: "filter(clusters[0].init_scripts, s -> s.exit_code != 0)[0].exit_code"}
    - id: fix
      points: 2
      ask: Get the cluster to start, with certificates and metrics.
      may_change: [cluster.init_scripts, cluster.node_type_id]
      require:
        - exists(clusters[0].init_scripts, s -> s.path like '%certificates%') and exists(clusters[0].init_scripts, s -> s.path like '%metrics%')
      solution: new-agent
      false_fixes: {no-scripts: Not met, other-nodes: the run ends FAILED}

variants:
  new-agent:
    cluster:
      init_scripts:
        - {workspace: {destination: /init/certificates.sh}}
        - {workspace: {destination: /init/metrics-v2.sh}}
  no-scripts:
    about: It starts, without what security requires.
    cluster: {init_scripts: []}
  other-nodes:
    about: The script fails on any machine.
    cluster: {node_type_id: i3.xlarge}
