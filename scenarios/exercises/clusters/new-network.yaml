title: A cluster waits for minutes, and then gives up
about: The nodes boot, but have no route to the control plane.

cloud: {network: no_route}

program: print(spark.range(100).count())

expect:
  - array_contains(findings.cause, 'network')

exercise:
  ticket: No cluster has started since the weekend, whatever its node type. The cloud's console shows machines being launched.
  hints:
    - The machines exist. Whom do they have to reach before Spark can start?
  questions:
    - {id: code, ask: "What is the cluster's termination code?", answer: "clusters[0].termination_code"}
    - id: whom
      ask: What would you ask about the weekend?
      choices:
        a: {text: "Were routes or firewall rules changed?", when: "array_contains(findings.cause, 'network')", why: Nodes that boot and never report are cut off.}
        b: {text: "Was the vCPU quota lowered?", when: "array_contains(findings.cause, 'cloud_capacity')", why: Then no machine would be launched.}
        c: {text: "Was the program changed?", when: "array_contains(findings.cause, 'code_error')", why: It never started.}
