#include "lab/compare/sweep.hpp"

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "lab/compare/run_diff.hpp"
#include "lab/isolation.hpp"
#include "lab/play.hpp"
#include "sim/record/cost.hpp"
#include "sim/scenario/yaml/build.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::lab {
namespace {

constexpr std::size_t kMostPoints = 1000;

// At the commas that no bracket or quote encloses.
std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  char quote = 0;
  for (const char letter : text) {
    if (letter == ',' && depth == 0 && quote == 0) {
      values.emplace_back();
      continue;
    }
    values.back() += letter;
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0) {
      if ((letter == '"' || letter == '\'') && (depth > 0 || values.back().size() == 1)) quote = letter;
      depth +=
          static_cast<int>(letter == '[' || letter == '{') - static_cast<int>(letter == ']' || letter == '}');
    }
  }
  for (std::string& value : values) value = std::string(trim(value));
  return values;
}

// Its paths start at the scenario's folder, and an error names the option.
sim::yaml::NodePtr value_node(const std::filesystem::path& file, const std::string& key,
                              const std::string& value) {
  std::string option = fmt::format("--vary {}={}", key, value);
  std::ranges::replace(option, '/', '|');
  const std::filesystem::path origin = file.parent_path() / option;
  const bool is_yaml = value == "null" || value.find_first_of("[{\"'") == 0;
  return is_yaml ? sim::yaml::parse_text(value, origin)
                 : sim::yaml::scalar_node(value, sim::Place::start_of(origin));
}

sim::Overrides overrides_at(const std::filesystem::path& file, sim::Overrides overrides,
                            std::span<const Axis> axes, const std::vector<std::string>& values) {
  std::vector<std::pair<std::string, sim::yaml::NodePtr>> edits;
  for (const auto& [axis, value] : std::views::zip(axes, values)) {
    const sim::yaml::NodePtr node = value_node(file, axis.key, value);
    if (axis.key == "variant") {
      overrides.variant = node->scalar;
    } else if (!axis.key.starts_with("spark.")) {
      edits.emplace_back(axis.key, node);
    } else if (node->is(sim::yaml::Node::Kind::Null)) {
      edits.emplace_back("cluster.spark_conf." + axis.key, node);
    } else {
      overrides.conf[axis.key] = node->text();
    }
  }
  overrides.edit = [edits](sim::yaml::NodePtr root) {
    root = sim::yaml::with_value(root, "expect", sim::yaml::list_node({}, root->place));
    for (const auto& [path, node] : edits) root = sim::yaml::with_value(root, path, node);
    return root;
  };
  return overrides;
}

Words measure_point(const sim::Record& record) {
  SweepPoint sum;
  for (const auto& [run, cost] : std::views::zip(record.runs, sim::run_costs(record))) {
    if (!run.parent) sum.duration_ms += sim::whole_ms(run.duration);
    sum.dollars += cost.dollars;
    sum.shuffle_bytes += run_total(run, "shuffle_write_bytes");
    sum.spill_bytes += run_total(run, "spill_disk_bytes");
  }
  Words words{overall_result(record), std::to_string(sum.duration_ms), fmt::to_string(sum.dollars),
              std::to_string(sum.shuffle_bytes), std::to_string(sum.spill_bytes)};
  for (const sim::Finding& finding : record.findings) {
    if (!std::ranges::contains(words, finding.cause)) words.push_back(finding.cause);
  }
  return words;
}

}  // namespace

Axis read_axis(const std::string& option) {
  const std::size_t equals = option.find('=');
  if (equals != 0 && equals != std::string::npos) {
    Axis axis{option.substr(0, equals), split_values(option.substr(equals + 1))};
    if (!std::ranges::contains(axis.values, "")) return axis;
  }
  throw sim::InputError(fmt::format("--vary {}: expected KEY=A,B,C, such as cluster.num_workers=2,4,8",
                                    sim::in_quotes(option)));
}

std::vector<SweepPoint> sweep(const std::filesystem::path& file, const sim::Overrides& overrides,
                              std::span<const Axis> axes, const Host& host) {
  std::vector<SweepPoint> points(1);
  for (const Axis& axis : axes) {
    if (std::ranges::count(axes, axis.key, &Axis::key) > 1)
      throw sim::InputError(
          fmt::format("--vary {} is given twice; list all its values in one", sim::in_quotes(axis.key)));
    if (points.size() * axis.values.size() > kMostPoints)
      throw sim::InputError(fmt::format("--vary: these are over the limit of {} combinations", kMostPoints));
    for (const SweepPoint& start : std::exchange(points, {})) {
      for (const std::string& value : axis.values) points.emplace_back(start).values.push_back(value);
    }
  }
  const Host share = share_of(host, points.size());
  run_isolated(
      points.size(), {.processes = host.threads},
      [&](std::size_t at) {
        return measure_point(
            play(file, overrides_at(file, overrides, axes, points[at].values), share).record);
      },
      [&](std::size_t at, const Isolated& outcome) {
        const Words& words = outcome.value();
        points[at] = {points[at].values,
                      words[0],
                      std::stoll(words[1]),
                      sim::yaml::parse_number(words[2]).value_or(0),
                      std::stoll(words[3]),
                      std::stoll(words[4]),
                      {words.begin() + 5, words.end()}};
      });
  return points;
}

}  // namespace firedrill::lab
