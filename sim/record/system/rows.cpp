#include "sim/record/system/rows.hpp"

#include <cmath>

namespace firedrill::sim {

Cell::Cell(const std::map<std::string, std::string>& pairs) {
  std::vector<Cell> items;
  for (const auto& [key, text] : pairs) {
    items.emplace_back(key);
    items.emplace_back(text);
  }
  value = std::move(items);
}

Cell Cell::list(std::vector<Cell> items) {
  Cell cell;
  cell.value = std::move(items);
  return cell;
}

Cell Cell::id(std::optional<std::int64_t> number) { return number ? Cell(std::to_string(*number)) : Cell(); }

SystemRows::SystemRows(const Record& source, Instant moment, const Schema& schema)
    : record(source), now(moment), rows_(DataType::struct_of(schema)) {}

void SystemRows::add(const std::vector<Cell>& row) {
  FD_CHECK(row.size() == rows_.type().fields().size());
  for (std::size_t at = 0; at < row.size(); ++at) append(rows_.child(at), row[at]);
  rows_.end_nested();
}

void SystemRows::append(ColumnBuilder& builder, const Cell& cell) const {
  const DataType& type = builder.type();
  if (const auto* text = std::get_if<std::string>(&cell.value)) {
    builder.append(*text);
  } else if (const auto* number = std::get_if<std::int64_t>(&cell.value)) {
    type.is(TypeKind::Boolean) ? builder.append(*number != 0) : builder.append(*number);
  } else if (const auto* amount = std::get_if<double>(&cell.value)) {
    builder.append(static_cast<Int128>(std::llround(*amount * 1e6)));  // Every amount is a DECIMAL(38, 6).
  } else if (const auto* moment = std::get_if<Instant>(&cell.value)) {
    const std::chrono::microseconds since_1970{micros_since_1970(record.start_micros, *moment)};
    const auto day = static_cast<std::int32_t>(std::chrono::floor<std::chrono::days>(since_1970).count());
    type.is(TypeKind::Date) ? builder.append(day) : builder.append(std::int64_t{since_1970.count()});
  } else if (const auto* items = std::get_if<std::vector<Cell>>(&cell.value)) {
    for (std::size_t at = 0; at < items->size(); ++at)
      append(builder.child(at % type.fields().size()), (*items)[at]);
    builder.end_nested();
  } else {
    builder.append_null();
  }
}

Table SystemRows::finish() {
  const Column all = rows_.finish();
  Table table{.schema = all.type().fields(), .rows = {.rows = all.size()}};
  for (std::size_t at = 0; at < table.schema.size(); ++at) table.rows.columns.push_back(all.child(at));
  return table;
}

std::vector<std::pair<Instant, Instant>> SystemRows::hourly(Instant start, Instant end) const {
  const std::chrono::microseconds clock{record.start_micros};
  const Duration past_the_hour = clock - std::chrono::floor<std::chrono::hours>(clock);
  std::vector<std::pair<Instant, Instant>> slices;
  do {
    const Instant hour = std::chrono::floor<std::chrono::hours>(later(start, past_the_hour));
    slices.emplace_back(start, std::min(end, later(hour, std::chrono::hours{1} - past_the_hour)));
    start = slices.back().second > start ? slices.back().second : end;
  } while (start < end);
  return slices;
}

}  // namespace firedrill::sim
