#include "sim/scenario/yaml/quantities.hpp"
#include "tests/fuzz/targets.hpp"

namespace firedrill::fuzz {
namespace {

void read_as_scenario_does(const sim::yaml::Node& node) {
  namespace yaml = sim::yaml;
  may_refuse([&] { yaml::read_integer(node); });
  may_refuse([&] { yaml::read_fraction(node); });
  may_refuse([&] { yaml::read_size(node); });
  may_refuse([&] { FD_CHECK(yaml::read_bytes_per_second(node) > Bytes{}); });
  may_refuse([&] { FD_CHECK(yaml::read_duration(node) >= Duration{}); });
  may_refuse([&] { FD_CHECK(yaml::read_timestamp(node) >= 0); });
  may_refuse([&] { yaml::json_text(node); });
}

// A value that a setting accepts must be readable later.
void read_as_setting(const std::string& value) {
  const auto set_and_read = [&](const std::string& key, auto read) {
    may_refuse([&] {
      Conf conf;
      conf.set(key, value);
      std::ignore = (conf.*read)(key);
    });
  };
  set_and_read("spark.sql.shuffle.partitions", &Conf::integer);
  set_and_read("spark.memory.fraction", &Conf::number);
  set_and_read("spark.executor.memory", &Conf::bytes);
  set_and_read("spark.sql.autoBroadcastJoinThreshold", &Conf::byte_limit);
  set_and_read("spark.network.timeout", &Conf::duration);
}

}  // namespace

void fuzz_units(std::string_view bytes) {
  read_as_scenario_does(*sim::yaml::scalar_node(std::string(bytes), sim::Place::start_of("units")));
  read_as_setting(std::string(bytes));
}

}  // namespace firedrill::fuzz
