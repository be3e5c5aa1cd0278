#include "sim/record/cluster_record.hpp"

#include <fmt/format.h>

#include "sim/record/json_writer.hpp"

namespace firedrill::sim {
namespace {

void write_cluster_event(JsonWriter& json, const ClusterEvent& event) {
  json.field("at_ms", whole_ms(event.at)).field("type", event.type).field("message", event.message);
}

void write_node_use(JsonWriter& json, const NodeUse& node) {
  json.field("node_type", node.node_type).field("driver", node.driver).field("spot", node.spot);
  json.raw("dbu_per_hour", fmt::format("{:.4f}", node.dbu_per_hour));
  json.raw("dollars_per_hour", fmt::format("{:.4f}", node.dollars_per_hour));
  json.field("start_ms", whole_ms(node.from));
  json.field("duration_ms", node.until.transform([&](Instant end) { return whole_ms(end - node.from); }));
}

void write_init_script(JsonWriter& json, const InitScriptRecord& script) {
  json.field("path", script.path).field("status", script.status).field("exit_code", script.exit_code);
  json.field("start_ms", whole_ms(script.start)).field("duration_ms", whole_ms(script.duration));
  json.field("stdout", script.stdout_text).field("stderr", script.stderr_text);
}

void write_library(JsonWriter& json, const LibraryRecord& library) {
  json.field("name", library.name).field("requested", library.requested).field("version", library.version);
  json.field("scope", library.scope).field("status", library.status).field("hides", library.hides);
  json.field("message", library.message).field("at_ms", whole_ms(library.at));
}

}  // namespace

std::string_view kind_name(ClusterKind kind) {
  return kind == ClusterKind::AllPurpose ? "ALL_PURPOSE" : kind == ClusterKind::Job ? "JOB" : "SERVERLESS";
}

void write_cluster(JsonWriter& json, const ClusterRecord& cluster) {
  json.field("id", cluster.id).field("key", cluster.key).field("kind", kind_name(cluster.kind));
  json.field("run", cluster.run).field("node_type", cluster.node_type);
  json.field("driver_node_type", cluster.driver_node_type).field("workers", cluster.workers);
  json.field("spark_version", cluster.spark_version).field("termination_code", cluster.termination_code);
  json.field("termination_type", cluster.termination_type);
  json.field("termination_message", cluster.termination_message);
  json.objects("events", cluster.events, write_cluster_event).objects("nodes", cluster.nodes, write_node_use);
  json.objects("init_scripts", cluster.init_scripts, write_init_script);
  json.objects("libraries", cluster.libraries, write_library);
}

}  // namespace firedrill::sim
