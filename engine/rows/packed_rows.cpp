#include "engine/rows/packed_rows.hpp"

#include <algorithm>
#include <bit>

#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"
#include "engine/rows/words.hpp"

namespace firedrill {

class PackedRows::Packer {
 public:
  Field pack(std::span<const Column> parts, std::span<const RowIndex> order) {
    const std::optional<Coding> coding = joined_coding(parts, std::ssize(order));
    if (!coding) return pack(take(concat(parts).with_coding(nullptr), order));
    const Column codes = take(coding->codes, order);
    const Column& entries = coding->dictionary;
    Field field{.type = parts[0].type(), .low = pack_values<RowIndex>(codes), .dictionary = entries};
    if (entries.may_have_nulls()) {
      const auto is_valid = [&](std::int64_t row) { return entries.is_valid(codes.at<RowIndex>(row)); };
      field.validity = pack_validity(make_validity(codes.size(), is_valid), codes.size());
    }
    return field;
  }

  Lane pack(std::span<const std::int64_t> words) {
    const WordRange range = range_of(words);
    const Lane lane{image_.size(), range.least, static_cast<unsigned>(std::bit_width(range.span()) + 7) / 8};
    image_.append_written(words.size() * lane.width + 8, [words, lane](char* next) {
      for (std::size_t at = 0; lane.width > 0 && at < words.size(); ++at, next += lane.width) {
        const std::int64_t distance = words[at] - lane.least;
        std::memcpy(next, &distance, 8);  // The next one overwrites the rest.
      }
      return next;
    });
    return lane;
  }

  // With no spare capacity, but room to read the last number as a whole word.
  BufferBuilder finish() {
    image_.push(std::int64_t{0});
    BufferBuilder exact;
    exact.append(image_.as<char>(), image_.size());
    return exact;
  }

 private:
  // Of strings, if all parts have one, and their dictionaries are small.
  static std::optional<Coding> joined_coding(std::span<const Column> parts, std::int64_t rows) {
    std::vector<Column> dictionaries;
    std::vector<Column> codes;
    std::int64_t entries = 0;
    for (const Column& part : parts) {
      const Coding* coding = part.coding();
      if (coding == nullptr || part.spread() != nullptr || !part.type().is_bytes()) return std::nullopt;
      if (dictionaries.empty() || &dictionaries.back().layout() != &coding->dictionary.layout()) {
        dictionaries.push_back(coding->dictionary);
        entries += coding->dictionary.size();
        if (entries > rows / 4) return std::nullopt;
      }
      codes.push_back(generate_column<RowIndex>(
          TypeKind::Integer, part.size(),
          [own = coding->rows(), first = entries - dictionaries.back().size()](std::int64_t row) {
            return static_cast<RowIndex>(first + own[row]);
          }));
    }
    return Coding{concat(dictionaries), concat(codes)};
  }

  // As take() gives it: its offsets start at 0.
  Field pack(const Column& column) {
    const DataType& type = column.type();
    Field field{.type = type};
    if (type.is(TypeKind::Null)) return field;
    field.validity = pack_validity(column.layout().validity, column.size());
    if (type.is_bytes() || type.is_list()) {
      field.low = pack({reinterpret_cast<const std::int64_t*>(column.layout().offsets.get()),
                        static_cast<std::size_t>(column.size()) + 1});
    } else if (!type.is_nested()) {
      pack_fixed(column, field);
    }
    field.bytes = image_.size();
    if (type.is_bytes()) image_.append(column.data<char>(), column.begin(column.size()));
    for (const Column& child : column.layout().children) field.children.push_back(pack(child));
    if (const Spread* spread = column.spread()) {
      field.spread = pack_values<std::int64_t>(spread->per_row);
      field.domain = spread->domain;
    }
    return field;
  }

  void pack_fixed(const Column& column, Field& field) {
    switch (column.type().fixed_width()) {
      case 1:
        field.low = pack_values<std::uint8_t>(column);
        break;
      case 2:
        field.low = pack_values<std::int16_t>(column);
        break;
      case 4:
        field.low = pack_values<std::int32_t>(column);
        break;
      case 8:
        field.low = pack_values<std::int64_t>(column);
        break;
      default:
        field.low = pack_values<std::int64_t, 2>(column);
        field.high = pack_values<std::int64_t, 2>(column, 1);
    }
  }

  template <class T, int kStep = 1>
  Lane pack_values(const Column& column, int first = 0) {
    const auto size = static_cast<std::size_t>(column.size());
    if constexpr (sizeof(T) == 8 && kStep == 1) return pack({column.data<std::int64_t>(), size});
    const Column words = generate_column<std::int64_t>(
        TypeKind::Long, column.size(),
        [values = column.data<T>() + first](std::int64_t row) { return values[row * kStep]; });
    return pack({words.data<std::int64_t>(), size});
  }

  std::optional<std::size_t> pack_validity(const Buffer& bitmap, std::int64_t rows) {
    if (!bitmap) return std::nullopt;
    const std::size_t start = image_.size();
    image_.append(bitmap.get(), (rows + 7) / 8);
    return start;
  }

  BufferBuilder image_;
};

PackedRows::PackedRows(std::span<const Batch> batches, std::span<const RowIndex> order)
    : rows_(std::ssize(order)) {
  Packer packer;
  std::vector<Column> parts(batches.size());
  for (std::size_t index = 0; index < batches[0].columns.size(); ++index) {
    std::ranges::transform(batches, parts.begin(), [&](const Batch& batch) { return batch.columns[index]; });
    columns_.push_back(packer.pack(parts, order));
  }
  std::vector<Batch> weighed;
  for (const Batch& batch : batches) weighed.push_back(batch.with_columns({}));
  const Weights weights = concat(weighed).weights;
  weighs_each_row_ = weights.per_row.has_value();
  weights_.low.least = weights.each;
  if (weights.per_row) weights_ = packer.pack({&*weights.per_row, 1}, order);
  BufferBuilder image = packer.finish();
  image_size_ = image.size();
  image_ = image.finish();
}

}  // namespace firedrill
