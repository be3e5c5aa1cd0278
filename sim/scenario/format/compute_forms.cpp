#include "sim/scenario/format/format.hpp"

namespace firedrill::sim::forms {
namespace {

const Form kNodeType{
    .what = "a node type",
    .keys = {
        {"cores", kInteger, "Each runs one task at a time."},
        {"memory", kSize, "Such as 16GiB. The executor gets 65% of it as heap."},
        {"disk", kRate, "The speed of its disk, such as 200MB/s."},
        {"disk_size", kSize, "The room for shuffle and spill files, such as 100GiB."},
        {"network", kRate, "The speed of its link, such as 10Gbit/s."},
        {"dbu_per_hour", kNumber, "Default: that of m5d.xlarge, for each core."},
        {"dollars_per_hour", kNumber, "The machine's price. Default: that of m5d.xlarge, for each core."},
    }};

const Form kPool{.what = "a pool",
                 .keys = {
                     {"node_type_id", kText, "Built in, or from node_types."},
                     {"min_idle_instances", kInteger, "Machines that it keeps ready."},
                     {"max_capacity", kInteger, "The most machines, idle or in use."},
                     {"idle_instance_autotermination_minutes", kInteger,
                      "How long it keeps a machine that was given back."},
                     idle_key("instance_pool_name"),
                     idle_key("preloaded_spark_versions"),
                 }};

const Form kPackage{.what = "a package",
                    .keys = {
                        {"requires", list_of(kText), "Requirements, such as numpy>=1.21."},
                        {"files", map_of(kText), "Python source by path, such as tablekit/compute.py."},
                        {"takes", kDuration, "The time to install it. Default 5s."},
                    }};

const Form kJar{.what = "a jar",
                .keys = {
                    {"requires", list_of(kText), "Other jars, as group:artifact:version."},
                    {"provides", list_of(kText), "Its methods, such as org.example.Bytes.allocate(int)."},
                    {"calls", list_of(kText), "The methods that it needs from other jars."},
                    {"formats", map_of(unnamed(among({"csv", "json", "parquet", "text"}))),
                     "Data sources that it adds, each with the built-in format that it stores."},
                }};

const Form kRuntime{.what = "a runtime",
                    .keys = {
                        {"packages", map_of(kText), "By name, the version of each that is installed."},
                        {"jars", map_of(kText), "By group:artifact, the version of each that is installed."},
                    }};

const Form kAutoscale{.what = "autoscale",
                      .keys = {
                          {"min_workers", kInteger, "The workers that it starts with."},
                          {"max_workers", kInteger, "The most that it grows to."},
                      }};

const Form kScriptLocation{.what = "a script's location",
                           .keys = {
                               {"destination", kText, "The script, as under 'scripts'.", kRequired},
                               idle_key("region"),
                               idle_key("endpoint"),
                               idle_key("enable_encryption"),
                               idle_key("encryption_type"),
                               idle_key("kms_key"),
                               idle_key("canned_acl"),
                           }};

const Form kAnyCloudAttributes{
    .keys = {
        {"first_on_demand", kInteger, "How many nodes are never spot ones. Default 1, the driver."},
        {"instance_profile_arn", kText, "A role, which must be among the cloud's 'roles' if it lists any."},
        idle_key("zone_id"),
        idle_key("spot_bid_price_percent"),
        idle_key("spot_bid_max_price"),
        idle_key("ebs_volume_type"),
        idle_key("ebs_volume_count"),
        idle_key("ebs_volume_size"),
        idle_key("ebs_volume_iops"),
        idle_key("ebs_volume_throughput"),
        idle_key("log_analytics_info"),
        idle_key("google_service_account"),
        idle_key("boot_disk_size"),
        idle_key("local_ssd_count"),
    }};

yaml::Key cloud_attributes(std::string_view name, yaml::Keys availabilities) {
  const yaml::Key availability{"availability", unnamed(among(std::move(availabilities))),
                               "On demand, spot, or spot while there are any."};
  return {name, unnamed({.what = name, .also = {&kAnyCloudAttributes}, .keys = {availability}}),
          "Spot machines, and the role that the cluster runs with."};
}

const Form kNamedPackage{
    .what = "a package to install",
    .keys = {{"package", kText, "A requirement, such as tablekit>=1.4,<3.", kRequired}, idle_key("repo")}};

const Form kNamedJar{.what = "maven",
                     .keys = {{"coordinates", kText, "group:artifact:version", kRequired}, idle_key("repo")}};

}  // namespace

const Form kNetworkState = among({"open", "blocked_subnet", "missing_security_group", "no_route"});

const Form kCloud{.what = "the cloud",
                  .keys = {
                      {"vcpu_quota", kInteger, "For all live clusters and idle pool machines together."},
                      {"unavailable", list_of(kText), "Node types that are sold out."},
                      {"roles", list_of(kText), "The instance profiles that exist. Default: all."},
                      {"network", kNetworkState, "What keeps new machines from joining. Default: open."},
                      {"spot_available", kFlag, "Whether spot machines can be had."},
                      {"spot_lifetime", kDuration, "The mean time until a spot machine is taken back."},
                  }};

const Form kScript{.what = "a script",
                   .keys = {
                       {"takes", kDuration, "How long it runs, such as 20s."},
                       {"exit_code", kInteger, "Any but 0 fails the cluster."},
                       {"stdout", kText, "What it prints."},
                       {"stderr", kText, "What it prints as errors."},
                   }};

const Form kInitScript{.what = "an init script",
                       .example = "{workspace: {destination: /init.sh}}",
                       .keys = {
                           {"workspace", kScriptLocation, "A script in the workspace.", kKind},
                           {"volumes", kScriptLocation, "A script in a volume.", kKind},
                           {"s3", kScriptLocation, "A script in S3.", kKind},
                           {"abfss", kScriptLocation, "A script in Azure storage.", kKind},
                           {"gcs", kScriptLocation, "A script in Google Cloud Storage.", kKind},
                           {"file", kScriptLocation, "A script on the node.", kKind},
                           {"dbfs", kScriptLocation, "A script in DBFS.", kKind},
                       }};

const Form kLibrary{.what = "a library",
                    .example = "{pypi: {package: tablekit==2.0.0}}",
                    .keys = {
                        {"pypi", kNamedPackage, "One of 'packages'.", kKind},
                        {"requirements", kText, "A requirements file.", kKind},
                        {"whl", kText, "NAME-VERSION-py3-none-any.whl, of one of 'packages'.", kKind},
                        {"maven", kNamedJar, "One of 'jars'.", kKind},
                        {"jar", kText, "ARTIFACT-VERSION.jar, of one of 'jars'.", kKind},
                        {"cran", kNamedPackage,
                         "An R package. Only an included bundle may name one, and it is skipped.", kKind},
                        {"egg", kText, "Only an included bundle may name an egg, and it is skipped.", kKind},
                    }};

const Form kCluster{
    .what = "the cluster",
    .keys = {
        {"node_type_id", kText, "Built in, such as m5d.2xlarge, or from node_types. Default m5d.xlarge."},
        {"num_workers", kInteger, "Default 2. With 0, tasks run on the driver."},
        {"spark_conf", map_of(kText), "Spark settings, such as spark.sql.shuffle.partitions."},
        {"driver_node_type_id", kText, "Default: the workers' type."},
        {"autoscale", kAutoscale, "In place of num_workers: a range that follows the load."},
        {"is_single_node", kFlag, "No workers: tasks run on the driver."},
        {"instance_pool_id", kText, "One of instance_pools. It decides the node type."},
        {"driver_instance_pool_id", kText, "The driver's pool. Default: the workers'."},
        {"spark_version", kText, "Built in, or from runtimes. It decides which packages are installed."},
        {"runtime_engine", unnamed(among({"PHOTON", "STANDARD", "NULL"})),
         "Photon is not modelled, and gives a notice."},
        {"spark_env_vars", map_of(kText), "The program's environment."},
        {"custom_tags", map_of(kText), "Tags, which the record keeps."},
        {"init_scripts", list_of(kInitScript), "Run in order on each start."},
        {"libraries", list_of(kLibrary), "Installed for every task on it."},
        {"autotermination_minutes", kInteger, "A shared cluster ends once idle this long. Default: never."},
        cloud_attributes("aws_attributes", {"ON_DEMAND", "SPOT", "SPOT_WITH_FALLBACK"}),
        cloud_attributes("azure_attributes", {"ON_DEMAND_AZURE", "SPOT_AZURE", "SPOT_WITH_FALLBACK_AZURE"}),
        cloud_attributes("gcp_attributes",
                         {"ON_DEMAND_GCP", "PREEMPTIBLE_GCP", "PREEMPTIBLE_WITH_FALLBACK_GCP"}),
        idle_key("cluster_name"),
        idle_key("cluster_log_conf"),
        idle_key("data_security_mode"),
        idle_key("single_user_name"),
        idle_key("policy_id"),
        idle_key("apply_policy_default_values"),
        idle_key("enable_elastic_disk"),
        idle_key("enable_local_disk_encryption"),
        idle_key("kind"),
        idle_key("use_ml_runtime"),
        idle_key("ssh_public_keys"),
        idle_key("docker_image"),
        idle_key("workload_type"),
        idle_key("remote_disk_throughput"),
        idle_key("total_initial_remote_disk_size"),
    }};

const Form kComputeKeys{
    .keys = {
        {"cluster", kCluster, "A Databricks new_cluster, plus libraries. Tasks that name none share it."},
        {"clusters", map_of(kCluster), "More shared clusters, which tasks name by existing_cluster_id."},
        {"node_types", map_of(kNodeType), "Machines of your own, by name."},
        {"instance_pools", map_of(kPool), "Pools of idle machines, by id."},
        {"cloud", kCloud, "The account that clusters get their machines from."},
        {"scripts", map_of(kScript), "Init scripts by path. They are described, never executed."},
        {"packages", map_of(map_of(kPackage)),
         "The Python packages that can be installed, by name and version."},
        {"jars", map_of(map_of(kJar)), "The jars that can be installed, by group:artifact and version."},
        {"runtimes", map_of(kRuntime), "Runtimes of your own, which a cluster names by spark_version."},
    }};

}  // namespace firedrill::sim::forms
