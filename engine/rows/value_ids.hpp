#pragma once

#include <string>
#include <vector>

#include "engine/column/column.hpp"

// Hash tables that number distinct values from 0, in the order they are first seen. NULL is a value.
// Each writes one id for each row of a column; find() writes kNoId for a value it has not seen.
namespace firedrill {

inline constexpr RowIndex kNoId = -1;

// For longs. While they lie close together, as most ids and dates do, the table is a plain array.
class WordIds {
 public:
  void insert(const Column& words, RowIndex* ids);
  void find(const Column& words, RowIndex* ids) const;
  [[nodiscard]] RowIndex size() const { return static_cast<RowIndex>(words_.size()); }

 private:
  struct Slot {
    std::int64_t word = 0;
    RowIndex id = kNoId;
  };

  void make_room(const Column& words);
  void rebuild(std::uint64_t capacity);
  [[nodiscard]] std::size_t home(std::int64_t word) const;
  [[nodiscard]] std::size_t locate(std::int64_t word) const;  // Its slot, or the free one that it would get.
  void prefetch(const Column& words, std::int64_t row) const;
  RowIndex add(std::int64_t word);
  RowIndex null_id();

  std::vector<std::int64_t> words_;  // By id.
  RowIndex null_id_ = kNoId;
  std::int64_t least_ = INT64_MAX;
  std::int64_t greatest_ = INT64_MIN;

  std::vector<RowIndex> direct_;  // Indexed by word - base_, modulo 2^64. Empty if the slots are in use.
  std::uint64_t base_ = 0;
  std::vector<Slot> slots_;
  unsigned shift_ = 0;
};

// For strings and binaries.
class TextIds {
 public:
  void insert(const Column& texts, RowIndex* ids);
  void find(const Column& texts, RowIndex* ids) const;
  [[nodiscard]] RowIndex size() const { return static_cast<RowIndex>(starts_.size() - 1); }

 private:
  // A text of up to 8 bytes is its own digest, so most lookups never leave the slot.
  struct Slot {
    std::uint64_t digest = 0;
    std::uint32_t length = 0;
    RowIndex id = kNoId;
  };

  void make_room(std::size_t more);
  [[nodiscard]] std::size_t home(std::uint64_t digest) const;
  [[nodiscard]] std::size_t locate(std::uint64_t digest, std::string_view text) const;
  RowIndex add(std::string_view text);

  std::string bytes_;
  std::vector<std::size_t> starts_{0};  // By id.
  RowIndex null_id_ = kNoId;
  std::vector<Slot> slots_;
  unsigned shift_ = 0;
};

}  // namespace firedrill
