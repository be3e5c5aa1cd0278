// The keys of Databricks' new_cluster.
#include <algorithm>

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

// Turns each key that is written into a change to a spec.
class ClusterKeys {
 public:
  ClusterKeys(const yaml::Node& cluster, const ComputeContext& context)
      : cluster_(cluster), fields_(cluster, "the cluster"), context_(context) {}

  ClusterEdit read() {
    read_machines();
    attempt([this] { read_size(); });
    read_runtime();
    read_map("spark_conf", &ClusterSpec::spark_conf, check_sql_setting);
    read_map("spark_env_vars", &ClusterSpec::variables, check_variable);
    read_map("custom_tags", &ClusterSpec::tags,
             [](const yaml::Entry& tag) { std::ignore = tag.value->text(); });
    read_key("init_scripts", &ClusterSpec::init_scripts,
             [this](const yaml::Node& list) { return read_init_scripts(list); });
    read_key("libraries", &ClusterSpec::libraries,
             [this](const yaml::Node& list) { return read_library_list(list, context_); });
    read_key("autotermination_minutes", &ClusterSpec::autotermination, [](const yaml::Node& node) {
      const std::chrono::minutes minutes(yaml::read_integer(node, 0, 10'000));
      return minutes.count() > 0 ? std::optional<Duration>(minutes) : std::nullopt;
    });
    for (const char* key : {"aws_attributes", "azure_attributes", "gcp_attributes"}) read_attributes(key);
    return [edits = std::move(edits_), pools = context_.platform.pools](ClusterSpec& spec) {
      for (const ClusterEdit& edit : edits) edit(spec);
      if (!spec.pool.empty()) spec.worker = pools.at(spec.pool).type;
      const bool like_workers = !spec.own_driver || !spec.pool.empty();
      spec.driver = !spec.driver_pool.empty() ? pools.at(spec.driver_pool).type
                    : like_workers            ? spec.worker
                                              : *spec.own_driver;
    };
  }

 private:
  template <class Value>
  void set(Value ClusterSpec::* member, std::type_identity_t<Value> value) {
    edits_.emplace_back([member, value = std::move(value)](ClusterSpec& spec) { spec.*member = value; });
  }

  template <class Value>
  void read_key(const yaml::Node& map, const std::string& key, Value ClusterSpec::* member,
                const auto& read_value) {
    const yaml::NodePtr node = map.at(key);
    if (!node) return;
    edits_.emplace_back([key](ClusterSpec& spec) { spec.notices.erase(key); });
    attempt([&] {
      set(member, node->is(yaml::Node::Kind::Null) ? defaults_.*member : Value(read_value(*node)));
    });
  }
  void read_key(const std::string& key, auto member, const auto& read_value) {
    read_key(cluster_, key, member, read_value);
  }

  template <class Map>
  void read_map(const std::string& key, Map ClusterSpec::* member, void (*check)(const yaml::Entry&)) {
    const yaml::NodePtr node = cluster_.at(key);
    if (!node) return;
    if (node->is(yaml::Node::Kind::Null)) return set(member, {});
    std::map<std::string, std::optional<std::string>> changes;
    fields_.with(key, [&](const yaml::Node& map) {
      for (const yaml::Entry& entry : map.entries()) {
        std::optional<std::string>& value = changes[entry.key->text()];
        if (entry.value->is(yaml::Node::Kind::Null)) continue;
        if (attempt([&] { check(entry); })) value = entry.value->scalar;
      }
    });
    edits_.emplace_back([member, changes](ClusterSpec& spec) {
      for (const auto& [name, value] : changes) {
        (spec.*member).erase(name);
        if (value) (spec.*member).emplace(name, *value);
      }
    });
  }

  void notice(const std::string& key, const std::string& text) {
    edits_.emplace_back([key, text](ClusterSpec& spec) { spec.notices[key] = text; });
  }

  // A session reads these, not the cluster as it starts, so a bad one can only be a slip.
  static void check_sql_setting(const yaml::Entry& setting) {
    const std::string& value = setting.value->text();
    if (!setting.key->text().starts_with("spark.sql.")) return;
    try {
      Conf().set(setting.key->text(), value);
    } catch (const SparkError& error) {
      reject(setting.value->place, error.what());
    }
  }

  static void check_variable(const yaml::Entry& variable) {
    const std::string& name = variable.key->text();
    if (name.empty() || name.contains('=') || name.contains('\0'))
      variable.key->reject_as_not("the name of a variable");
    if (variable.value->text().contains('\0')) variable.value->reject_as_not("text without a NUL character");
  }

  void read_machines() {
    for (const auto& [key, member] : {std::pair("instance_pool_id", &ClusterSpec::pool),
                                      {"driver_instance_pool_id", &ClusterSpec::driver_pool}}) {
      read_key(key, member, [&](const yaml::Node& id) { return read_pool_id(key, id); });
    }
    read_key("node_type_id", &ClusterSpec::worker,
             [this](const yaml::Node& name) { return read_type("node_type_id", name); });
    read_key("driver_node_type_id", &ClusterSpec::own_driver,
             [this](const yaml::Node& name) { return read_type("driver_node_type_id", name); });
  }

  std::string read_pool_id(const std::string& key, const yaml::Node& id) {
    yaml::Keys ids;
    for (const auto& [each, pool] : context_.platform.pools) ids.push_back(each);
    if (!is_foreign(cluster_, key) || std::ranges::contains(ids, id.text()))
      return ids[read_name_among(id, ids, "entry of instance_pools named")];
    notice(key, fmt::format("The pool {} is not under instance_pools, so its clusters ran without one.",
                            id.text()));
    return "";
  }

  NodeType read_type(const std::string& key, const yaml::Node& name) {
    if (!is_foreign(cluster_, key) ||
        std::ranges::contains(context_.node_types, name.text(), &NodeType::name)) {
      return choose_node_type(name, context_);
    }
    notice(key,
           fmt::format("The node type {} is neither built in nor under node_types, so {} stood in for it.",
                       name.text(), defaults_.worker.name));
    return defaults_.worker;
  }

  void read_size() {
    std::ignore = fields_.one_of({"num_workers", "autoscale"});
    const auto set_size = [this](std::int64_t least, std::optional<int> most) {
      set(&ClusterSpec::workers, static_cast<int>(least));
      set(&ClusterSpec::max_workers, most);
    };
    const yaml::Node* single = present(cluster_, "is_single_node");
    if (single != nullptr && yaml::read_flag(*single)) return set_size(0, std::nullopt);
    if (const auto* autoscale = present(cluster_, "autoscale")) {
      const yaml::Fields range(*autoscale, "autoscale");
      const std::int64_t least = yaml::read_integer(range.need("min_workers"), 1, kMaxWorkers);
      return set_size(least, yaml::read_integer(range.need("max_workers"), least, kMaxWorkers));
    }
    if (const auto* count = present(cluster_, "num_workers"))
      return set_size(yaml::read_integer(*count, 0, kMaxWorkers), std::nullopt);
    if (cluster_.at("num_workers") || cluster_.at("autoscale")) set_size(defaults_.workers, std::nullopt);
  }

  void read_runtime() {
    read_key("spark_version", &ClusterSpec::spark_version, [this](const yaml::Node& name) {
      if (!is_foreign(cluster_, "spark_version") || context_.platform.repository.find_runtime(name.text()))
        return name.text();
      notice("spark_version", fmt::format("The runtime {} is not known, so {} stood in for it.", name.text(),
                                          defaults_.spark_version));
      return defaults_.spark_version;
    });
    if (const yaml::Node* engine = fields_.find("runtime_engine");
        engine != nullptr && engine->scalar == "PHOTON")
      notice("runtime_engine", "Photon is not modelled, and had no effect.");
  }

  std::vector<InitScript> read_init_scripts(const yaml::Node& list) {
    std::vector<InitScript> scripts;
    for (const yaml::NodePtr& item : list.items()) {
      const yaml::Entry* store = yaml::Fields(*item, "an init script").one_of(forms::kInitScript.kinds());
      if (store == nullptr)
        item->reject_as_not(fmt::format("a script, such as {}", forms::kInitScript.example));
      const yaml::Fields fields(*store->value, "an init script");
      const std::string& path = fields.need("destination").text();
      scripts.push_back({path, is_foreign(*item)});
      if (scripts.back().assumed && !context_.platform.scripts.contains(path)) {
        notice("init_scripts", "Init scripts that are not under 'scripts' were taken to succeed at once.");
      }
    }
    return scripts;
  }

  void read_attributes(const std::string& key) {
    const yaml::NodePtr attributes = cluster_.at(key);
    if (!attributes) return;
    if (attributes->is(yaml::Node::Kind::Null)) {
      set(&ClusterSpec::role, "");
      set(&ClusterSpec::first_on_demand, defaults_.first_on_demand);
      return set(&ClusterSpec::availability, defaults_.availability);
    }
    read_key(*attributes, "instance_profile_arn", &ClusterSpec::role, std::mem_fn(&yaml::Node::text));
    read_key(*attributes, "first_on_demand", &ClusterSpec::first_on_demand,
             [](const yaml::Node& count) { return yaml::read_integer(count, 0, kMaxWorkers + 1); });
    read_key(*attributes, "availability", &ClusterSpec::availability, [&](const yaml::Node& name) {
      return yaml::read_choice(name, forms::kCluster.find(key)->form->find("availability")->form->choices);
    });
  }

  const yaml::Node& cluster_;
  yaml::Fields fields_;
  const ComputeContext& context_;
  ClusterSpec defaults_;
  std::vector<ClusterEdit> edits_;
};

}  // namespace

ClusterEdit read_cluster_edit(const yaml::Node& cluster, const ComputeContext& context) {
  return ClusterKeys(cluster, context).read();
}

}  // namespace firedrill::sim
