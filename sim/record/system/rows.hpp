#pragma once

#include <concepts>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/column/builder.hpp"
#include "sim/record/record.hpp"

namespace firedrill::sim {

// A value of any type. A list fills an array, a struct, or a map with keys and values in turn.
struct Cell {
  // NOLINTBEGIN(google-explicit-constructor): a row is written as a plain list.
  Cell() = default;
  Cell(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Cell(double number) : value(number) {}
  Cell(Instant moment) : value(moment) {}
  Cell(std::string_view text) : value(std::string(text)) {}
  Cell(const std::string& text) : value(text) {}
  Cell(const std::vector<std::string>& texts) : value(std::vector<Cell>(texts.begin(), texts.end())) {}
  Cell(const std::map<std::string, std::string>& pairs);
  template <class T>
  Cell(const std::optional<T>& maybe) : Cell(maybe ? Cell(*maybe) : Cell()) {}
  // NOLINTEND(google-explicit-constructor)

  static Cell list(std::vector<Cell> items);
  static Cell id(std::optional<std::int64_t> number);  // System tables hold ids as text.
  static Cell unless_empty(std::string_view text) { return text.empty() ? Cell() : Cell(text); }

  std::variant<std::monostate, std::int64_t, double, Instant, std::string, std::vector<Cell>> value;
};

// A system table that is being filled from a record.
class SystemRows {
 public:
  SystemRows(const Record& source, Instant moment, const Schema& schema);
  void add(const std::vector<Cell>& row);
  Table finish();

  const Record& record;
  const Instant now;

  // From `start` to `end`, cut at each clock hour. At least one.
  [[nodiscard]] std::vector<std::pair<Instant, Instant>> hourly(Instant start, Instant end) const;

 private:
  void append(ColumnBuilder& builder, const Cell& cell) const;

  ColumnBuilder rows_;
};

struct SystemTable {
  std::string_view schema;
  std::string_view name;
  std::string columns;  // As DDL.
  void (*fill)(SystemRows& rows);
};
std::vector<SystemTable> lakeflow_tables();
std::vector<SystemTable> billing_tables();
std::vector<SystemTable> spark_tables();

inline constexpr std::string_view kAccountId = "1";

}  // namespace firedrill::sim
