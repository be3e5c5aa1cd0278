#include "engine/io/csv/csv_parser.hpp"

#include <fmt/format.h>

#include "engine/io/text/java_numbers.hpp"

namespace firedrill {

CsvParser::CsvParser(CsvOptions options, const Schema& stored, const Schema& wanted)
    : RecordParser(DataType::struct_of(wanted)), options_(std::move(options)), stored_count_(stored.size()) {
  std::size_t needed = 0;
  for (const Field& field : wanted) {
    // from_csv allows two fields of one name.
    const bool in_place = positions_.size() < stored.size() && stored[positions_.size()].name == field.name;
    positions_.push_back(in_place ? positions_.size()
                                  : std::ranges::find(stored, field.name, &Field::name) - stored.begin());
    needed = std::max(needed, positions_.back() + 1);
  }
  if (options_.prune_columns && wanted.size() < stored.size()) needed_count_ = needed;
}

template <class Real>
bool CsvParser::append_real(std::string_view text, ColumnBuilder& values) const {
  using Limits = std::numeric_limits<Real>;
  return append_parsed(text == options_.nan                 ? Limits::quiet_NaN()
                       : text == options_.positive_infinity ? Limits::infinity()
                       : text == options_.negative_infinity ? -Limits::infinity()
                                                            : java_floating<Real>(text),
                       values);
}

inline bool CsvParser::append_value(std::string_view text, ColumnBuilder& values) {
  using enum TypeKind;
  switch (values.type().kind()) {
    case String:
    case Binary:
      values.append(text);
      return true;
    case Byte:
    case Short:
    case Integer:
    case Long:
      return append_integer(text, values);
    case Float:
      return append_real<float>(text, values);
    case Double:
      return append_real<double>(text, values);
    case Decimal:
      return append_parsed(java_decimal(text, values.type()), values);
    case Boolean:
      return append_parsed(java_boolean(text), values);
    case Null:
      values.append_null();
      return true;
    default:
      return options_.formats.append_temporal(text, values);
  }
}

void CsvParser::parse(std::string_view record) {
  const std::span<const std::string_view> texts = tokenizer_.split(record, needed_count_);
  std::optional<std::size_t> failed;
  for (std::size_t field = 0; field < positions_.size(); ++field) {
    ColumnBuilder& values = rows_.child(field);
    const std::size_t position = positions_[field];
    if (position >= texts.size() || same_text(texts[position], options_.null_value)) {
      values.append_null();
    } else if (!append_value(texts[position], values)) {
      values.append_null();
      if (!failed) failed = field;
    }
  }
  if (failed) {
    const Field& field = rows_.type().fields()[*failed];
    bad_.push_back({rows_.size(), std::string(record), unreadable_field(field), failed});
  } else if (needed_count_ == SIZE_MAX && texts.size() != stored_count_) {
    bad_.push_back({rows_.size(), std::string(record),
                    fmt::format("it has {} values, not {}", texts.size(), stored_count_)});
  }
  rows_.end_nested();
}

}  // namespace firedrill
