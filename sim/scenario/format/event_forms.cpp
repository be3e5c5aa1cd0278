#include "sim/scenario/format/format.hpp"

namespace firedrill::sim::forms {
namespace {

const yaml::Key kOfData{"data", kText, "A key under 'data'.", kRequired};
const yaml::Key kOfColumn{"column", kText, "One of its columns.", kRequired};
const yaml::Key kNewValue{"value", kText, "The value, which may be null.", kRequired};
const yaml::Key kOfFile{"file", kInteger, "The file, counted from 0.", kRequired};
const yaml::Key kOfExecutor{"executor", kInteger, "The executor, counted from 0.", kRequired};
const yaml::Key kOfObject{"object", kText, "A catalog, a schema such as main.gold, a table or a path.",
                          kRequired};
const yaml::Key kOnCluster{"cluster", kText, "Which cluster, where there are several."};
const yaml::Key kOnJob{"job", kText, "Which job, where there are several."};

const Form kHotKey{.what = "hot_key",
                   .keys = {kOfData,
                            kOfColumn,
                            kNewValue,
                            {"rows", kInteger, "How many existing rows get it, at full size.", kRequired}}};

const Form kBadValue{.what = "bad_value",
                     .keys = {kOfData,
                              kOfColumn,
                              kNewValue,
                              {"file", kInteger, "The file, counted from 0. Default: the middle one."}}};

const Form kDeleteFile{.what = "delete_file", .keys = {kOfData, kOfFile}};
const Form kMalformedFile{.what = "malformed_file", .keys = {kOfData, kOfFile}};

const Form kAddFiles{.what = "add_files",
                     .keys = {
                         kOfData,
                         {"rows", kInteger, "How many rows arrive, at full size.", kRequired},
                         {"files", kInteger, "In how many files. Default: about 128 MiB each."},
                         {"columns", map_of(kColumn), "Columns that are made in another way in these files."},
                     }};

const Form kGrant{.what = "grant",
                  .keys = {kOfObject, {"to", kText, "The name in a job's run_as.", kRequired}}};
const Form kRevoke{.what = "revoke",
                   .keys = {kOfObject, {"from", kText, "The name in a job's run_as.", kRequired}}};

const Form kKillExecutor{
    .what = "kill_executor", .scalar = yaml::Scalar::Integer, .keys = {kOfExecutor, kOnCluster}};

const Form kLoseNode{.what = "lose_node",
                     .scalar = yaml::Scalar::Integer,
                     .keys = {{"node", kInteger, "The worker, counted from 0.", kRequired}, kOnCluster}};

const Form kSlowNode{
    .what = "slow_node",
    .keys = {kOfExecutor,
             {"factor", kNumber, "Its cores and disk take this many times as long.", kRequired},
             kOnCluster}};

const Form kFillDisk{
    .what = "fill_disk",
    .keys = {kOfExecutor, {"leave", kSize, "The room that is left, such as 1GB. Default 0."}, kOnCluster}};

const Form kPartitionNetwork{
    .what = "partition_network",
    .keys = {
        kOfExecutor, {"for", kDuration, "How long nothing reaches it, such as 3m.", kRequired}, kOnCluster}};

const Form kRunRequest{.what = "a run, repair or cancel",
                       .scalar = yaml::Scalar::Text,
                       .keys = {kOnJob, {"parameters", map_of(kText), "Values for the job's parameters."}}};

const Form kFlaky{.what = "flaky",
                  .keys = {
                      {"task", kText, "The task_key. Default: every task."},
                      {"probability", kShare, "The chance that an attempt fails.", kRequired},
                      {"error", kText, "The message. Default: connection reset."},
                      kOnJob,
                  }};

const Form kEditJob{.what = "edit_job", .also = {&kJob}, .keys = {kOnJob}};
const Form kEditCluster{.what = "edit_cluster", .also = {&kCluster}, .keys = {kOnCluster}};
const Form kEditCloud{.what = "edit_cloud", .also = {&kCloud}, .keys = {kOnCluster}};
const Form kReclaimSpot{.what = "reclaim_spot", .example = "{}", .keys = {kOnCluster}};

const Form kInstallLibrary{.what = "install_library",
                           .example = "{pypi: {package: tablekit==2.0.0}}",
                           .also = {&kLibrary},
                           .keys = {kOnCluster}};

const Form kRemoveLibrary{
    .what = "remove_library",
    .scalar = yaml::Scalar::Text,
    .also = {&kLibrary},
    .keys = {{"name", kText, "The package's name, the jar's coordinates, or the file."}, kOnCluster}};

const Form kSetScript{.what = "set_script",
                      .also = {&kScript},
                      .keys = {{"path", kText, "The script, as under 'scripts'.", kRequired}, kOnCluster}};

const Form kAtStage{.what = "at_stage",
                    .keys = {
                        {"id", kInteger, "The stage, counted from 0.", kRequired},
                        {"progress", kShare, "The share of its tasks that have succeeded. Default 0."},
                    }};

}  // namespace

const Form kEventTrigger{.keys = {
                             {"at", kMoment, "Fires at this offset, such as 90s, or at this time."},
                             {"every", kDuration, "Fires at each multiple of this, up to 'until'."},
                             {"after_run", kText, "Fires when a run of this job ends."},
                             {"after_line", kInteger, "Fires once, when this line of the program has run."},
                             {"at_stage", kAtStage, "Fires once, when a stage has come this far."},
                         }};

const Form kEvent{
    .what = "an event",
    .example = "{at: 90s, kill_executor: 0}",
    .also = {&kEventTrigger},
    .keys = {
        {"hot_key", kHotKey, "Gives one value to many existing rows, spread over all files.", kKind},
        {"bad_value", kBadValue, "Changes one row, at any scale.", kKind},
        {"delete_file", kDeleteFile, "Deletes a data file.", kKind},
        {"malformed_file", kMalformedFile, "Turns a data file's bytes into something else.", kKind},
        {"add_files", kAddFiles, "More files arrive.", kKind},
        {"grant", kGrant, "Gives a principal access.", kKind},
        {"revoke", kRevoke, "Takes access from a principal.", kKind},
        {"kill_executor", kKillExecutor, "This executor, counted from 0, dies.", kKind},
        {"lose_node", kLoseNode, "This worker, counted from 0, goes with its disk.", kKind},
        {"slow_node", kSlowNode, "Slows an executor's cores and disk.", kKind},
        {"fill_disk", kFillDisk, "Fills an executor's disk.", kKind},
        {"partition_network", kPartitionNetwork, "Cuts an executor off for a while.", kKind},
        {"run", kRunRequest, "Starts a run of this job.", kKind},
        {"repair", kRunRequest, "Runs the unsuccessful tasks of this job's latest run again.", kKind},
        {"cancel", kRunRequest, "Cancels this job's active and queued runs.", kKind},
        {"edit_job", kEditJob, "Merges these keys over a job. Active runs keep the old definition.", kKind},
        {"flaky", kFlaky, "From now on, attempts fail at random.", kKind},
        {"edit_cluster", kEditCluster, "Merges these keys over a cluster, and restarts it.", kKind},
        {"install_library", kInstallLibrary, "Installs it on a cluster, in place of any other version.",
         kKind},
        {"remove_library", kRemoveLibrary, "Removes it from a cluster.", kKind},
        {"set_script", kSetScript, "Replaces an init script.", kKind},
        {"edit_cloud", kEditCloud, "Replaces these keys of 'cloud'.", kKind},
        {"reclaim_spot", kReclaimSpot, "The cloud takes back every spot node.", kKind},
        {"task", kText, "Whose line or stage sets it off."},
        kOnJob,
        kOnCluster,
    }};

}  // namespace firedrill::sim::forms
