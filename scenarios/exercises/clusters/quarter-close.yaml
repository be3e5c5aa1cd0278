title: The job fails without running a line
about: The cluster asks for more vCPUs than the account may have.

cluster: {node_type_id: m5d.2xlarge, num_workers: "${vary.workers}"}
cloud: {vcpu_quota: 64}

program: print(spark.range(1000).count(), "accounts closed")

expect:
  - array_contains(findings.cause, 'cloud_capacity')

exercise:
  ticket: The cluster was enlarged for the end of the quarter. Since then the job has failed with no output and no traceback.
  hints:
    - Did the program start?
    - Read the cluster's termination reason. The driver counts too.
  vary: {workers: {between: [10, 24]}}
  questions:
    - {id: code, ask: "What is the cluster's termination code?", answer: "clusters[0].termination_code"}
    - id: cause
      ask: Whose problem is it?
      choices:
        a: {text: The program's, when: "array_contains(findings.cause, 'code_error')", why: It never started.}
        b: {text: An init script's, when: "array_contains(findings.cause, 'init_script')", why: There is none.}
        c: {text: The cloud account's limits, when: "array_contains(findings.cause, 'cloud_capacity')", why: Ask for more quota or for fewer cores.}
    - id: fix
      points: 2
      ask: More quota takes days. Get the job through today with at least four workers.
      may_change: [cluster.num_workers, cluster.node_type_id, cluster.spark_conf]
      require: ["clusters[0].workers >= 4"]
      solution: within-the-quota
      false_fixes: {larger-nodes: the run ends FAILED}

variants:
  within-the-quota:
    cluster: {num_workers: 6}
  larger-nodes:
    about: The quota counts cores, not machines.
    cluster: {node_type_id: m5d.8xlarge, num_workers: 4}
