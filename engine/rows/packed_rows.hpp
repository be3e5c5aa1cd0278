#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/column/batch.hpp"

namespace firedrill {

// Rows at rest, in one piece of memory. Each number takes only the bytes that its distance from the least
// of its column needs, and a string with a dictionary only its code: fresh memory costs more than packing.
class PackedRows {
 public:
  // The rows of the batches, one after another, taken in `order`. At least one batch.
  PackedRows(std::span<const Batch> batches, std::span<const RowIndex> order);

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::size_t column_count() const { return columns_.size(); }
  [[nodiscard]] std::span<const std::byte> image() const { return {image_.get(), image_size_}; }
  void move_image_to(Buffer copy) { image_ = std::move(copy); }

  struct Range {
    const PackedRows* from;
    RowIndex begin;
    RowIndex end;
  };
  // At least one. It allocates nothing for each range: a reducer reads a few rows from each of many.
  static Batch unpack(std::span<const Range> ranges);

 private:
  class Packer;
  class Unpacker;

  // Numbers in the image.
  struct Lane {
    std::size_t start = 0;
    std::int64_t least = 0;
    unsigned width = 0;  // In bytes.
  };
  struct Field {
    DataType type;
    std::optional<std::size_t> validity;
    Lane low;               // Values, offsets or codes.
    Lane high;              // The upper half of 16-byte values.
    std::size_t bytes = 0;  // Of strings.
    std::optional<Column> dictionary;
    std::optional<Lane> spread;
    std::int64_t domain = 0;
    std::vector<Field> children;
  };

  std::int64_t rows_;
  std::vector<Field> columns_;
  Field weights_{TypeKind::Long};
  bool weighs_each_row_ = false;
  Buffer image_;
  std::size_t image_size_ = 0;
};

}  // namespace firedrill
