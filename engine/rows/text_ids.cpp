#include "engine/rows/text_ids.hpp"

#define XXH_INLINE_ALL
#ifdef __SANITIZE_ADDRESS__
#define XXH_NO_INLINE_HINTS 1  // At -Og, GCC refuses to inline what the header says that it must.
#endif
#include <xxhash.h>

#include "engine/column/builder.hpp"

namespace firedrill {
namespace {

constexpr std::size_t kLongestOwnDigest = 7;
constexpr std::int64_t kTextsAhead = 12;
constexpr std::size_t kTextBytesInCache = 1 << 18;

}  // namespace

Column TextIds::digests_of(const Column& texts) const {
  const char* end = texts.data<char>() + texts.begin(texts.size());
  const auto digest_of = [&, seed = seed_](std::int64_t row) -> std::uint64_t {
    const std::string_view text = texts.text(row);
    if (text.size() <= kLongestOwnDigest) return first_bytes(text, end) << 3U | text.size();
    return XXH3_64bits_withSeed(text.data(), text.size(), seed) | std::uint64_t{1} << 63U;
  };
  return generate_column<std::uint64_t>(TypeKind::Long, texts.size(), digest_of).with_nulls_of(texts);
}

// First where a later row's text starts, and then the text.
inline void TextIds::prefetch(const RowIndex* ids, std::int64_t row, std::int64_t rows) const {
  if (bytes_.size() < kTextBytesInCache || row + 2 * kTextsAhead >= rows) return;
  const auto start_of = [&](RowIndex id) { return &starts_[std::min<std::size_t>(id, starts_.size() - 1)]; };
  __builtin_prefetch(start_of(ids[row + 2 * kTextsAhead]));
  const std::size_t start = *start_of(ids[row + kTextsAhead]);
  __builtin_prefetch(bytes_.as<char>() + start);
  __builtin_prefetch(bytes_.as<char>() + std::min(start + 31, bytes_.size()));
}

inline bool TextIds::is_text_of(RowIndex id, std::string_view text) const {
  return text.size() <= kLongestOwnDigest || id == null_id_ ||
         text == std::string_view(bytes_.as<char>() + starts_[id], starts_[id + 1] - starts_[id]);
}

bool TextIds::keep_or_check(const Column& texts, const RowIndex* ids) {
  for (std::int64_t row = 0; row < texts.size(); ++row) {
    prefetch(ids, row, texts.size());
    const std::string_view text = texts.text(row);
    if (ids[row] + 1 == std::ssize(starts_)) {
      if (texts.is_null(row)) null_id_ = ids[row];
      bytes_.append(text.data(), text.size());
      starts_.push_back(bytes_.size());
    } else if (!is_text_of(ids[row], text)) {
      return false;
    }
  }
  return true;
}

void TextIds::start_over_with(RowIndex count) {
  ColumnBuilder known(TypeKind::Binary, count);
  for (RowIndex id = 0; id < count; ++id) {
    id == null_id_
        ? known.append_null()
        : known.append(std::string_view(bytes_.as<char>() + starts_[id], starts_[id + 1] - starts_[id]));
  }
  TextIds fresh;
  fresh.seed_ = seed_ + 1;
  fresh.insert(known.finish(), Rows(count).data());
  *this = std::move(fresh);
}

void TextIds::insert(const Column& texts, RowIndex* ids) {
  for (const RowIndex known = size();; start_over_with(known)) {
    digests_.insert(digests_of(texts), ids);
    if (keep_or_check(texts, ids)) return;
  }
}

void TextIds::find(const Column& texts, RowIndex* ids) const {
  digests_.find(digests_of(texts), ids);
  for (std::int64_t row = 0; row < texts.size(); ++row) {
    prefetch(ids, row, texts.size());
    if (ids[row] != kNoId && !is_text_of(ids[row], texts.text(row))) ids[row] = kNoId;
  }
}

}  // namespace firedrill
