title: A job copied from an old workspace never starts
about: The cluster names a runtime that does not exist here.

cluster: {spark_version: 5.1.x-scala2.11}

program: print(spark.range(100).count())

expect:
  - array_contains(findings.cause, 'invalid_config')

exercise:
  ticket: A job was copied from a workspace that is being closed. It fails at once, every time.
  hints:
    - Read the cluster's termination reason.
  questions:
    - {id: code, ask: "What is the cluster's termination code?", answer: "clusters[0].termination_code"}
    - id: cause
      ask: What kind of failure is it?
      choices:
        a: {text: The cloud is out of machines, when: "array_contains(findings.cause, 'cloud_capacity')", why: No machine was asked for.}
        b: {text: The cluster's definition is invalid, when: "array_contains(findings.cause, 'invalid_config')", why: Waiting and retrying cannot help. Choose a supported runtime.}
        c: {text: The nodes cannot reach the control plane, when: "array_contains(findings.cause, 'network')", why: That shows as a timeout after the nodes are up.}
        d: {text: A role is missing, when: "array_contains(findings.cause, 'permission')", why: Nothing was denied.}
