#include <algorithm>

#include <arrow/util/bitmap_ops.h>

#include "engine/base/error.hpp"
#include "engine/rows/packed_rows.hpp"

namespace firedrill {

// Makes one column out of pieces of packed ones.
class PackedRows::Unpacker {
 public:
  struct Piece {
    const std::byte* image;
    const Field* field;
    std::int64_t begin;
    std::int64_t end;
  };

  explicit Unpacker(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {
    for (const Piece& piece : pieces_) rows_ += piece.end - piece.begin;
    if (rows_ > INT32_MAX) not_supported("more than 2 billion rows in one partition");
  }

  [[nodiscard]] Column column() const {
    const DataType& type = pieces_[0].field->type;
    if (type.is(TypeKind::Null)) return Column::nulls(type, rows_);
    Column::Layout layout{.type = type, .size = rows_, .validity = validity(), .spread = spread()};
    if (type.is_bytes() || type.is_list()) layout.offsets = offsets();
    if (type.is_bytes()) layout.values = bytes(reinterpret_cast<const std::int64_t*>(layout.offsets.get()));
    if (type.fixed_width() > 0) layout.values = fixed(type.fixed_width());
    for (std::size_t index = 0; index < type.fields().size(); ++index)
      layout.children.push_back(child(index));
    return Column(std::move(layout));
  }

 private:
  // Reads the numbers of a lane.
  class Numbers {
   public:
    Numbers(const Piece& piece, const Lane& lane)
        : first_(piece.image + lane.start),
          least_(lane.least),
          width_(lane.width),
          mask_(lane.width == 0 ? 0 : ~std::uint64_t{0} >> (64 - 8 * lane.width)) {}

    [[nodiscard]] const std::byte* place(std::int64_t row) const { return first_ + row * width_; }
    std::int64_t operator[](std::int64_t row) const {
      std::uint64_t word = 0;
      std::memcpy(&word, place(row), 8);
      return least_ + static_cast<std::int64_t>(word & mask_);
    }

   private:
    const std::byte* first_;
    std::int64_t least_;
    std::int64_t width_;
    std::uint64_t mask_;
  };

  // Pieces are short and far apart, so the processor cannot foresee them.
  static void prefetch(const std::byte* begin, const std::byte* end) {
    for (end = std::min(end, begin + 1024); begin < end; begin += 64) __builtin_prefetch(begin);
  }

  template <class T, int kStep = 1>
  void read_lanes(T* __restrict out, const auto& lane_of) const {
    for (const Piece& piece : pieces_) {
      if (const Piece* next = &piece + 1; &piece != &pieces_.back()) {
        const Numbers later(*next, lane_of(*next->field));
        prefetch(later.place(next->begin), later.place(next->end));
      }
      const Numbers numbers(piece, lane_of(*piece.field));
      for (std::int64_t row = piece.begin, end = piece.end; row < end; ++row, out += kStep)
        *out = static_cast<T>(numbers[row]);
    }
  }

  [[nodiscard]] Buffer fixed(int width) const {
    BufferBuilder values(rows_ * width);
    const auto low = [](const Field& field) { return field.low; };
    if (width == 1) read_lanes(values.as<std::int8_t>(), low);
    if (width == 2) read_lanes(values.as<std::int16_t>(), low);
    if (width == 4) read_lanes(values.as<std::int32_t>(), low);
    if (width == 8) read_lanes(values.as<std::int64_t>(), low);
    if (width == 16 && rows_ > 0) {
      read_lanes<std::int64_t, 2>(values.as<std::int64_t>(), low);
      read_lanes<std::int64_t, 2>(values.as<std::int64_t>() + 1,
                                  [](const Field& field) { return field.high; });
    }
    return values.finish();
  }

  [[nodiscard]] Buffer validity() const {
    if (std::ranges::none_of(pieces_, [](const Piece& piece) { return piece.field->validity.has_value(); }))
      return nullptr;
    BufferBuilder bitmap((rows_ + 7) / 8 + 1);
    std::memset(bitmap.as<char>(), 0xff, bitmap.size());
    std::int64_t at = 0;
    for (const auto& [image, field, begin, end] : pieces_) {
      if (field->validity) {
        arrow::internal::CopyBitmap(reinterpret_cast<const std::uint8_t*>(image + *field->validity), begin,
                                    end - begin, bitmap.as<std::uint8_t>(), at);
      }
      at += end - begin;
    }
    return bitmap.finish();
  }

  [[nodiscard]] Buffer offsets() const {
    BufferBuilder buffer((rows_ + 1) * 8);
    auto* __restrict next = buffer.as<std::int64_t>();
    std::int64_t total = *next = 0;
    for (const Piece& piece : pieces_) {
      const Numbers numbers(piece, piece.field->low);
      if (const std::optional<Column>& entries = piece.field->dictionary) {
        for (std::int64_t row = piece.begin; row < piece.end; ++row)
          *++next = total += entries->length(numbers[row]);
      } else {
        const std::int64_t shift = total - numbers[piece.begin];
        for (std::int64_t row = piece.begin; row < piece.end; ++row)
          *++next = total = numbers[row + 1] + shift;
      }
    }
    return buffer.finish();
  }

  [[nodiscard]] Buffer bytes(const std::int64_t* offsets) const {
    BufferBuilder buffer;
    buffer.reserve(offsets[rows_]);
    for (const Piece& piece : pieces_) {
      const Numbers numbers(piece, piece.field->low);
      if (const std::optional<Column>& entries = piece.field->dictionary) {
        for (std::int64_t row = piece.begin; row < piece.end; ++row) {
          const std::string_view text = entries->text(numbers[row]);
          buffer.append(text.data(), text.size());
        }
      } else {
        buffer.append(piece.image + piece.field->bytes + numbers[piece.begin],
                      numbers[piece.end] - numbers[piece.begin]);
      }
    }
    return buffer.finish();
  }

  [[nodiscard]] Column child(std::size_t index) const {
    std::vector<Piece> inner = pieces_;
    for (Piece& piece : inner) {
      if (piece.field->type.is_list()) {
        const Numbers offsets(piece, piece.field->low);
        piece.begin = offsets[piece.begin];
        piece.end = offsets[piece.end];
      }
      piece.field = &piece.field->children[index];
    }
    return Unpacker(std::move(inner)).column();
  }

  [[nodiscard]] std::shared_ptr<const Spread> spread() const {
    if (std::ranges::none_of(pieces_, [](const Piece& piece) { return piece.field->spread.has_value(); }))
      return nullptr;
    BufferBuilder values(rows_ * 8);
    read_lanes(values.as<std::int64_t>(),
               [](const Field& field) { return field.spread.value_or(Lane{.least = 1}); });
    std::int64_t domain = 0;
    for (const Piece& piece : pieces_) domain = std::max(domain, piece.field->domain);
    return std::make_shared<Spread>(
        Column({.type = TypeKind::Long, .size = rows_, .values = values.finish()}), domain);
  }

  std::vector<Piece> pieces_;
  std::int64_t rows_ = 0;
};

Batch PackedRows::unpack(std::span<const Range> ranges) {
  const auto column_of = [&](const auto& field_of) {
    std::vector<Unpacker::Piece> pieces;
    pieces.reserve(ranges.size());
    for (const auto& [from, begin, end] : ranges)
      pieces.push_back({from->image_.get(), &field_of(*from), begin, end});
    return Unpacker(std::move(pieces)).column();
  };
  const PackedRows& first = *ranges[0].from;
  Batch whole;
  bool weights_differ = false;
  for (const auto& [from, begin, end] : ranges) {
    whole.rows += end - begin;
    weights_differ |= from->weighs_each_row_ || from->weights_.low.least != first.weights_.low.least;
  }
  for (std::size_t index = 0; index < first.columns_.size(); ++index)
    whole.columns.push_back(
        column_of([&](const PackedRows& rows) -> const Field& { return rows.columns_[index]; }));
  if (weights_differ) {
    whole.weights.per_row = column_of([](const PackedRows& rows) -> const Field& { return rows.weights_; });
  } else {
    whole.weights.each = first.weights_.low.least;
  }
  return whole;
}

}  // namespace firedrill
