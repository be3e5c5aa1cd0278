title: The cluster never starts, and no line of the program runs
about: >
  A task that fails with CLUSTER_ERROR says nothing about its code: the cause is the cluster's termination
  reason. Here a driver and eight workers need 72 vCPUs, and the account's quota is 64. The variants show
  the other reasons, and what mends each.

cloud: {vcpu_quota: 64}
cluster: {node_type_id: m5d.2xlarge, num_workers: 8, spark_version: 16.4.x-scala2.12}

jobs:
  report:
    tasks:
      - task_key: count
        program: print(spark.range(1000).count())

expect:
  - run.result = 'FAILED' and error.type = 'ClusterError' and size(stages) = 0
  - clusters[0].termination_code = 'AWS_RESOURCE_QUOTA_EXCEEDED'
  - "contains(clusters[0].termination_message, 'Requested: 72')"

variants:
  retries:
    about: A false fix. Each retry asks the same account for the same 72 vCPUs.
    jobs: {report: {tasks: [{task_key: count, max_retries: 2, min_retry_interval_millis: 300000}]}}
    expect:
      - run.result = 'FAILED' and size(tasks.count.attempts) = 3
      - forall(clusters, c -> c.termination_code = 'AWS_RESOURCE_QUOTA_EXCEEDED')
  more-quota:
    about: The cloud grants more quota, and the run is repaired.
    events:
      - {at: 2h, edit_cloud: {vcpu_quota: 128}}
      - {at: 3h, repair: report}
    expect: &mended
      - run.result = 'SUCCESS' and size(run.repairs) = 1
      - clusters[0].termination_code is not null and clusters[1].termination_code is null
  fewer-workers:
    about: Seven workers fit the quota.
    cluster: {num_workers: 7}
    expect:
      - run.result = 'SUCCESS' and run.duration > interval 145 seconds

  stockout:
    about: The zone has run out of this node type.
    cloud: &sold_out {vcpu_quota: null, unavailable: [m5d.2xlarge]}
    expect: &stockout
      - run.result = 'FAILED' and clusters[0].termination_code = 'AWS_INSUFFICIENT_INSTANCE_CAPACITY_FAILURE'
  stockout-more-quota:
    about: A false fix. Quota is leave to ask for machines, and there are none.
    cloud: {<<: *sold_out, vcpu_quota: 1024}
    expect: *stockout
  stockout-other-type:
    about: Another node type of the same size is in stock.
    cloud: *sold_out
    events:
      - {at: 20m, edit_cluster: {node_type_id: r5d.2xlarge}}
      - {at: 21m, repair: report}
    expect: *mended
  pool:
    about: A pool's idle machines are already there, so the cluster starts sooner, and during a stockout.
    cloud: *sold_out
    instance_pools: {warm: {node_type_id: m5d.2xlarge, min_idle_instances: 9}}
    cluster: {node_type_id: null, instance_pool_id: warm}
    expect:
      - run.result = 'SUCCESS' and run.duration < interval 60 seconds
  serverless:
    about: Serverless compute takes nothing from the account's quota, and starts soonest.
    jobs:
      report:
        environments: [{environment_key: lean, spec: {environment_version: "3"}}]
        tasks: [{task_key: count, environment_key: lean}]
    expect:
      - run.result = 'SUCCESS' and run.duration < interval 30 seconds
      - clusters[0].kind = 'SERVERLESS'

  missing-role:
    about: The cluster names an instance profile that the account does not have.
    cloud: &roles {vcpu_quota: null, roles: [reporting]}
    cluster: &etl_role {aws_attributes: {instance_profile_arn: etl}}
    expect:
      - run.result = 'FAILED' and clusters[0].termination_code = 'AWS_AUTHORIZATION_FAILURE'
  role-created:
    cloud: *roles
    cluster: *etl_role
    events:
      - {at: 1h, edit_cloud: {roles: [reporting, etl]}}
      - {at: 2h, repair: report}
    expect: *mended
  blocked-subnet:
    about: The cloud refuses at once to launch into the subnet.
    cloud: {vcpu_quota: null, network: blocked_subnet}
    expect:
      - run.result = 'FAILED' and clusters[0].termination_code = 'NETWORK_CONFIGURATION_FAILURE'
  no-route:
    about: The machines cannot reach the control plane, which waits ten minutes for them.
    cloud: &no_route {vcpu_quota: null, network: no_route}
    expect:
      - clusters[0].termination_code = 'BOOTSTRAP_TIMEOUT' and run.duration = interval 10 minutes
  route-added:
    cloud: *no_route
    events:
      - {at: 1h, edit_cloud: {network: open}}
      - {at: 2h, repair: report}
    expect: *mended

  bad-runtime:
    about: No such runtime exists. The request is refused before any machine is launched.
    cloud: null
    cluster: {spark_version: 16.9.x-scala2.12}
    expect:
      - run.result = 'FAILED' and clusters[0].termination_code = 'INVALID_ARGUMENT'
      - size(clusters[0].nodes) = 0
  bad-script-path:
    about: The init script is /init/agent.sh, and the cluster asks for another path.
    cloud: null
    scripts: {/init/agent.sh: {takes: 20s}}
    cluster: {init_scripts: [{workspace: {destination: /init/agents.sh}}]}
    expect:
      - run.result = 'FAILED' and clusters[0].termination_code = 'INIT_SCRIPT_FAILURE'
      - clusters[0].init_scripts[0].status = 'FAILED_FETCH'
  bad-spark-conf:
    about: The executors are to have 64 GB of heap, on nodes with 32 GiB.
    cloud: null
    cluster: &too_much_heap {spark_conf: {spark.executor.memory: 64g}}
    expect:
      - run.result = 'FAILED' and clusters[0].termination_code = 'SPARK_STARTUP_FAILURE'
      - contains(clusters[0].termination_message, 'spark.executor.memory')
  spark-conf-removed:
    cloud: null
    cluster: *too_much_heap
    events:
      - {at: 20m, edit_cluster: {spark_conf: {spark.executor.memory: null}}}
      - {at: 21m, repair: report}
    expect: *mended
