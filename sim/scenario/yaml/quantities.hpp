#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/base/units.hpp"
#include "sim/scenario/yaml/node.hpp"

// Scalars read as numbers, with or without a unit. Each `read_` rejects what does not fit.
namespace firedrill::sim::yaml {

std::optional<std::int64_t> parse_integer(std::string_view text);  // 12, -3, 2_000_000, 2.5e6
std::optional<double> parse_number(std::string_view text);         // Finite.

std::int64_t read_integer(const Node& node, std::int64_t least = INT64_MIN, std::int64_t most = INT64_MAX);
bool read_flag(const Node& node);
std::size_t read_choice(const Node& node, const Keys& choices);  // Its position among them.
double read_number(const Node& node, double least, double most);
double read_fraction(const Node& node);         // 0.25 or 25%
Bytes read_size(const Node& node);              // 128MB or 8GiB, both in powers of 1024
Bytes read_bytes_per_second(const Node& node);  // 200MB/s or 10Gbit/s
Duration read_duration(const Node& node);       // 90s or 1h40m

// "2024-03-11 02:00:00" or a bare date, in UTC, as microseconds since 1970.
std::optional<std::int64_t> parse_timestamp(std::string_view text);
std::int64_t read_timestamp(const Node& node);
bool is_written_as_time(const Node& node);  // Where a duration would do too.

std::string json_text(
    const Node& node);  // Unquoted numbers, true and false are not strings, but 010 and 1.10 are.

}  // namespace firedrill::sim::yaml
