#include "engine/io/csv/tokenizer.hpp"

#include <bit>

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

constexpr int kNoLineEnd = 256;

const char* find_either(const char* at, const char* end, char first, char second) {
  return at + find_byte({at, end}, 0,
                        [=](ByteBlock bytes) { return is_byte(first)(bytes) | is_byte(second)(bytes); });
}

[[noreturn]] void fail_over_limit(std::string_view option, std::size_t limit) {
  fail(ErrorClass::Spark, "",
       fmt::format("com.univocity.parsers.common.TextParsingException: a record exceeds {} ({}).", option,
                   limit));
}

}  // namespace

std::span<const std::string_view> CsvTokenizer::split(std::string_view record, std::size_t most) {
  if (const std::optional<std::size_t> count = split_plain(record, most))
    return {plain_values_.data(), *count};
  read_values(record, kNoLineEnd, most);
  return values_;
}

// For the common record, whose separators are all that matters. Gives the number of values, or none if a
// quote or an option may have a say.
inline std::optional<std::size_t> CsvTokenizer::split_plain(std::string_view record, std::size_t most) {
  if (options_.separator.size() != 1 || options_.trim_leading || options_.trim_trailing ||
      record.size() > options_.max_characters)
    return std::nullopt;
  std::size_t count = 0;
  std::size_t start = 0;
  const auto end_value = [&](std::size_t end) {
    plain_values_[count++] =
        end == start ? options_.null_value : std::string_view(record.data() + start, end - start);
    start = end + 1;
  };
  const auto is_quote = is_byte(options_.quote);
  const auto is_separator = is_byte(options_.separator[0]);
  std::size_t at = 0;
  do {
    if (plain_values_.size() <= count + kBlockBytes) plain_values_.resize(2 * (count + kBlockBytes));
    if (test_block(record, at, is_quote) != 0) return std::nullopt;
    for (unsigned ends = test_block(record, at, is_separator); ends != 0; ends &= ends - 1)
      end_value(at + std::countr_zero(ends));
    at += kBlockBytes;
  } while (at < record.size() && count < most);
  end_value(record.size());
  count = std::min(count, most);
  return count > options_.max_columns ? std::nullopt : std::optional(count);
}

std::size_t CsvTokenizer::measure(std::string_view text, char line_end) {
  read_values(text, line_end, SIZE_MAX);
  return at_ - text.data();
}

inline bool CsvTokenizer::at_separator(const char* at) const {
  const std::string& separator = options_.separator;
  return *at == separator[0] && (separator.size() == 1 || std::string_view(at, end_).starts_with(separator));
}

inline std::string_view CsvTokenizer::read_plain() {
  const char first = options_.separator[0];
  const char second = line_end_ == kNoLineEnd ? first : static_cast<char>(line_end_);
  const char* last = find_either(at_, end_, first, second);
  while (!at_value_end(last)) last = find_either(last + 1, end_, first, second);
  const char* const begin = std::exchange(at_, last);
  while (options_.trim_trailing && last != begin && is_csv_space(last[-1])) --last;
  return {begin, last};
}

void CsvTokenizer::read_values(std::string_view text, int line_end, std::size_t most) {
  at_ = text.data();
  end_ = at_ + text.size();
  line_end_ = line_end;
  values_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  while (values_.size() < most) {
    if (options_.trim_leading) skip_spaces();
    const bool is_quoted = at_ != end_ && *at_ == options_.quote;
    const std::string_view value = is_quoted ? read_quoted() : read_plain();
    values_.push_back(!value.empty() ? value : is_quoted ? options_.empty_value : options_.null_value);
    if (value.size() > options_.max_characters &&
        std::cmp_greater(utf8::length(value), options_.max_characters)) {
      fail_over_limit("maxCharsPerColumn", options_.max_characters);
    }
    if (values_.size() > options_.max_columns) fail_over_limit("maxColumns", options_.max_columns);
    if (at_ == end_ || *at_ == line_end_) break;
    at_ += options_.separator.size();
  }
}

void CsvTokenizer::skip_spaces() {
  while (!at_value_end(at_) && is_csv_space(*at_) && *at_ != options_.quote) ++at_;
}

std::string_view CsvTokenizer::read_quoted() {
  const char* const begin = ++at_;
  if (begin == end_) return {begin - 1, begin};
  const char* const last = find_either(begin, end_, options_.quote, options_.escape);
  if (last == end_ || *last != options_.quote || !at_value_end(last + 1)) return read_with_escapes();
  at_ = last + 1;
  return {begin, last};
}

// A quote or an escape is held back until the next character shows what it means.
std::string_view CsvTokenizer::read_with_escapes() {
  const char quote = options_.quote;
  const char escape = options_.escape;
  std::string& value = unescaped_.emplace_back();
  std::optional<char> held;
  while (at_ != end_) {
    const char letter = *at_;
    if (held == quote && (at_value_end(at_) || (letter != quote && letter != escape))) {
      if (close_or_continue(value)) return value;
      held.reset();
      continue;
    }
    ++at_;
    if (held && held == options_.escape_of_escape && letter == escape) {
      value += escape;
      held.reset();
    } else if (held == escape && letter == quote) {
      value += quote;
      held.reset();
    } else {
      if (held) value += *held;
      const bool is_special = letter == quote || letter == escape || letter == options_.escape_of_escape;
      held = is_special ? std::optional(letter) : std::nullopt;
      if (!is_special) value += letter;
    }
  }
  return value;
}

// After a quote that nothing escaped. Tells whether the value has ended.
bool CsvTokenizer::close_or_continue(std::string& value) {
  const char* const after_quote = at_;
  skip_spaces();
  if (at_value_end(at_)) return true;
  value += options_.quote;
  value.append(after_quote, at_);
  if (options_.stop_at_closing_quote) return false;
  value.insert(value.begin(), options_.quote);
  value += read_plain();
  return true;
}

}  // namespace firedrill
