title: The same cluster started yesterday, and will not today
about: The zone has none of this instance type left.

cluster: {node_type_id: "${vary.type}", num_workers: 2}
cloud: {unavailable: ["${vary.type}"]}

program: print(spark.range(500).count(), "routes planned")

expect:
  - array_contains(findings.cause, 'cloud_capacity')

exercise:
  ticket: The route planner failed before dawn. Its definition has not changed in months, and other teams' jobs are running.
  hints:
    - Read the cluster's events.
  vary: {type: {choice: [i3.xlarge, i3.2xlarge, c5d.2xlarge]}}
  questions:
    - {id: type, ask: "Which node type was asked for?", answer: "clusters[0].node_type"}
    - id: remedy
      ask: Which of these address the cause?
      multiple: true
      choices:
        a: {text: Another instance type or zone, when: "array_contains(findings.cause, 'cloud_capacity')", why: The shortage is of one type in one place.}
        b: {text: A higher vCPU quota, when: "clusters[0].termination_code like '%QUOTA%'", why: The account is within its quota.}
        c: {text: Serverless compute or a pool of idle instances, when: "array_contains(findings.cause, 'cloud_capacity')", why: Both have machines ready and start sooner too.}
        d: {text: Pinned library versions, when: "array_contains(findings.cause, 'library_conflict')", why: There was no node to install anything on.}
