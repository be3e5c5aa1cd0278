#pragma once

#include <vector>

#include "engine/rows/word_ids.hpp"

namespace firedrill {

// As WordIds, for strings and binaries. It numbers their digests, and then checks the texts. A text of up to
// 7 bytes is its own digest. If two others ever share one, all get new digests.
class TextIds {
 public:
  void insert(const Column& texts, RowIndex* ids);
  void find(const Column& texts, RowIndex* ids) const;
  [[nodiscard]] RowIndex size() const { return digests_.size(); }

 private:
  [[nodiscard]] Column digests_of(const Column& texts) const;
  void prefetch(const RowIndex* ids, std::int64_t row, std::int64_t rows) const;
  [[nodiscard]] bool is_text_of(RowIndex id, std::string_view text) const;
  bool keep_or_check(const Column& texts, const RowIndex* ids);
  void start_over_with(RowIndex count);

  WordIds digests_;
  std::uint64_t seed_ = 0;
  RowIndex null_id_ = kNoId;
  BufferBuilder bytes_;
  std::vector<std::size_t> starts_{0};  // By id.
};

}  // namespace firedrill
