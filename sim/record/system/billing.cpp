// system.billing: the DBUs of each cluster by the hour, and their prices. Machines are the cloud's to bill.
#include <fmt/format.h>

#include "sim/record/cost.hpp"
#include "sim/record/system/rows.hpp"

namespace firedrill::sim {
namespace {

constexpr std::string_view kCloud = "AWS";
constexpr std::string_view kUnit = "DBU";

struct HourOfUse {
  Instant from;
  Instant to;
  double dbus = 0;
};

// By clock hour and node type.
std::map<std::pair<std::int64_t, std::string>, HourOfUse> hours_of(const SystemRows& rows,
                                                                   const ClusterRecord& cluster) {
  std::map<std::pair<std::int64_t, std::string>, HourOfUse> hours;
  for (const NodeUse& node : cluster.nodes) {
    for (const auto& [from, to] : rows.hourly(node.from, node.until.value_or(rows.now))) {
      if (to <= from) continue;
      const std::chrono::microseconds clock{micros_since_1970(rows.record.start_micros, from)};
      const std::int64_t number = std::chrono::floor<std::chrono::hours>(clock).count();
      HourOfUse& hour = hours.try_emplace({number, node.node_type}, HourOfUse{from, to}).first->second;
      hour = {
          std::min(hour.from, from), std::max(hour.to, to),
          hour.dbus + node.dbu_per_hour * std::chrono::duration<double, std::ratio<3600>>(to - from).count()};
    }
  }
  return hours;
}

void fill_usage(SystemRows& rows) {
  std::map<std::int64_t, const RunRecord*> runs;
  for (const RunRecord& run : rows.record.runs) runs[run.id] = &run;
  std::map<std::int64_t, std::map<std::string, std::string>> tags;
  for (const JobRecord& job : rows.record.jobs) tags[job.id] = job.tags;

  for (std::int64_t index = 0; index < std::ssize(rows.record.clusters); ++index) {
    const ClusterRecord& cluster = rows.record.clusters[index];
    const RunRecord* run = cluster.run ? runs[*cluster.run] : nullptr;
    const bool owned = run != nullptr;
    int count = 0;
    for (const auto& [key, hour] : hours_of(rows, cluster)) {
      const Cell metadata = Cell::list({Cell::id(index), owned ? Cell::id(run->job_id) : Cell(),
                                        Cell::id(cluster.run), owned ? run->name : Cell(), key.second});
      rows.add({fmt::format("{}-{}", index, count++), kAccountId, kWorkspaceId, sku_of(cluster).name, kCloud,
                hour.from, hour.to, hour.from, tags[owned ? run->job_id : -1], kUnit, hour.dbus, metadata,
                Cell::list({owned ? Cell::unless_empty(run->run_as) : Cell()}), std::string_view("ORIGINAL"),
                hour.to, sku_of(cluster).product, std::string_view("COMPUTE_TIME")});
    }
  }
}

void fill_list_prices(SystemRows& rows) {
  const Instant since{-std::chrono::days{365}};
  for (const Sku& sku : skus()) {
    const Cell pricing = Cell::list({sku.dollars_per_dbu, {}, Cell::list({sku.dollars_per_dbu})});
    rows.add({since, {}, kAccountId, sku.name, kCloud, std::string_view("USD"), kUnit, pricing});
  }
}

}  // namespace

std::vector<SystemTable> billing_tables() {
  return {
      {"billing", "usage",
       "record_id string, account_id string, workspace_id string, sku_name string, cloud string, "
       "usage_start_time timestamp, usage_end_time timestamp, usage_date date, custom_tags "
       "map<string,string>, "
       "usage_unit string, usage_quantity decimal(38,6), "
       "usage_metadata "
       "struct<cluster_id:string,job_id:string,job_run_id:string,job_name:string,node_type:string>, "
       "identity_metadata struct<run_as:string>, record_type string, ingestion_date date, "
       "billing_origin_product string, usage_type string",
       fill_usage},
      {"billing", "list_prices",
       "price_start_time timestamp, price_end_time timestamp, account_id string, sku_name string, cloud "
       "string, "
       "currency_code string, usage_unit string, pricing struct<default:decimal(38,6),"
       "promotional:struct<default:decimal(38,6)>,effective_list:struct<default:decimal(38,6)>>",
       fill_list_prices},
  };
}

}  // namespace firedrill::sim
