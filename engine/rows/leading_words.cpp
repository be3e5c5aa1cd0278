#include "engine/rows/leading_words.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "engine/rows/words.hpp"

namespace firedrill {

std::vector<std::int64_t> leading_words(const Column& values, const SortKey& key, std::string_view prefix) {
  std::vector<std::int64_t> words(values.size());
  const auto fill = [&, flip = key.ascending ? 0 : -1](const auto& word_of) {
    for (std::int64_t row = 0; row < std::ssize(words); ++row) words[row] = word_of(row) ^ flip;
  };
  if (fits_word(values.type())) {
    const Column own = to_words(values);
    fill([all = own.data<std::int64_t>()](std::int64_t row) { return all[row]; });
  } else if (values.type().is(TypeKind::Decimal)) {
    fill([&](std::int64_t row) {
      return static_cast<std::int64_t>(std::clamp<Int128>(values.at<Int128>(row), INT64_MIN, INT64_MAX));
    });
  } else if (values.type().is_bytes()) {
    fill([&, end = values.data<char>() + values.begin(values.size())](std::int64_t row) {
      const std::string_view text = values.text(row);
      if (!text.starts_with(prefix)) return text < prefix ? INT64_MIN : INT64_MAX;
      return static_cast<std::int64_t>(std::byteswap(first_bytes(text.substr(prefix.size()), end))) ^
             INT64_MIN;
    });
  }
  for (std::int64_t row = 0; values.may_have_nulls() && row < values.size(); ++row) {
    if (values.is_null(row)) words[row] = key.nulls_first ? INT64_MIN : INT64_MAX;
  }
  return words;
}

std::string_view common_prefix(const Column& values) {
  std::optional<std::string_view> prefix;
  for (std::int64_t row = 0; values.type().is_bytes() && row < values.size(); ++row) {
    if (values.is_null(row)) continue;
    const std::string_view text = values.text(row);
    prefix = text.substr(0, std::ranges::mismatch(text, prefix.value_or(text)).in1 - text.begin());
  }
  return prefix.value_or("");
}

}  // namespace firedrill
