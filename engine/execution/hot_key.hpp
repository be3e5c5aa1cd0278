#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace firedrill {

class Stage;

// The key with the most rows in a shuffle partition. Counts are full size.
struct HotKey {
  std::string columns;  // "customer_id"
  std::string value;    // "0", "NULL"
  std::int64_t rows = 0;
  std::int64_t shuffle_rows = 0;  // Of the whole shuffle.
};

// Once the stage's parents are complete. It looks at rows only if one task has far more of a shuffle to read
// than the others, and gives none otherwise.
std::optional<HotKey> hot_key_of(const Stage& stage);

}  // namespace firedrill
