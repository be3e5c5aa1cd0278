#pragma once

#include <array>
#include <functional>
#include <vector>

#include "engine/rows/words.hpp"

namespace firedrill {

inline constexpr RowIndex kNoId = -1;

// Numbers distinct longs from 0, in the order they are first seen. NULL is a value.
// While they lie close together, as most ids and dates do, the table is a plain array.
class WordIds {
 public:
  // Each writes one id for each row; find() writes kNoId for a value that it has not seen.
  void insert(const Column& words, RowIndex* ids);
  void find(const Column& words, RowIndex* ids) const;
  [[nodiscard]] RowIndex size() const { return size_; }

  // Gives each id another word. No two may get the same.
  void change_words(const std::function<std::int64_t(std::int64_t)>& changed);

 private:
  // One cache line. What does not fit goes to the next.
  struct alignas(64) Bucket {
    static constexpr unsigned kPlaces = 5;
    std::array<std::int64_t, kPlaces> words{};
    std::array<RowIndex, kPlaces> ids{};
    unsigned filled = 0;
  };
  struct Place {
    std::size_t bucket;
    unsigned index;  // Of the word, or the first free one.
  };

  [[nodiscard]] bool has_room(std::int64_t more) const;
  [[nodiscard]] WordIds with_room(WordRange range, std::int64_t more) const;  // And no words.
  void for_each(const auto& visit) const;
  void put(std::int64_t word, RowIndex id);
  [[nodiscard]] std::size_t home(std::int64_t word) const;
  [[nodiscard]] Place locate(std::int64_t word) const;

  RowIndex size_ = 0;
  RowIndex null_id_ = kNoId;
  WordRange range_;

  Rows direct_;  // Indexed by word - base_, modulo 2^64. Empty if the buckets are in use.
  std::uint64_t base_ = 0;
  std::vector<Bucket> buckets_;
};

// Numbers distinct pairs of ids in the same way. The side with fewer ids gets as few bits of the pair's word
// as it needs, so that the words lie close together.
class PairIds {
 public:
  struct Side {
    const Rows& ids;
    RowIndex count;  // All of its ids, also those to come in `ids`, are below this.
  };
  void insert(Side left, Side right, RowIndex* ids);
  void find(const Rows& left, const Rows& right, RowIndex* ids) const;
  [[nodiscard]] RowIndex size() const { return table_.size(); }

 private:
  [[nodiscard]] Column words_of(const Rows& left, const Rows& right) const;

  WordIds table_;
  bool left_is_low_ = false;
  unsigned low_bits_ = 0;
};

}  // namespace firedrill
