#include "engine/io/parquet/flat_column.hpp"

#include <algorithm>
#include <numeric>

#include <parquet/level_comparison.h>

#include "engine/base/error.hpp"
#include "engine/column/builder.hpp"
#include "engine/column/validity.hpp"

namespace firedrill {
namespace {

// Null if no level is 0.
Buffer validity_of_levels(std::span<const std::int16_t> levels) {
  std::int16_t least = 1;
  for (const std::int16_t level : levels) least = std::min(least, level);
  if (least == 1) return nullptr;
  BufferBuilder bitmap((levels.size() + 63) / 64 * 8);
  for (std::size_t first = 0; first < levels.size(); first += 64) {
    bitmap.as<std::uint64_t>()[first / 64] = parquet::internal::GreaterThanBitmap(
        &levels[first], static_cast<std::int64_t>(std::min(64UZ, levels.size() - first)), 0);
  }
  return bitmap.finish();
}

Column without_validity(const Column& column) {
  Column::Layout layout = column.layout();
  layout.validity = nullptr;
  return Column(std::move(layout));
}

}  // namespace

FlatColumnReader::FlatColumnReader(ChunkPages pages, const parquet::ColumnDescriptor& column, DataType type)
    : pages_(std::move(pages)), column_(column), type_(std::move(type)) {}

Column FlatColumnReader::read(int rows) {
  levels_.resize(rows, 1);
  std::vector<Column> pieces;
  BufferBuilder codes;  // Of the last rows. They run on across pages.
  int done = 0;
  const auto end_codes = [&] {
    const auto count = static_cast<int>(codes.size() / sizeof(RowIndex));
    if (count == 0) return;
    pieces.push_back(
        look_up(Column({.type = TypeKind::Integer, .size = count, .values = codes.finish()}), done - count));
  };
  while (done < rows) {
    while (rows_in_page_ == 0) open_data_page();
    const int count = std::min(rows - done, rows_in_page_);
    const int present = read_levels(done, count);
    if (values_) {
      end_codes();
      pieces.push_back(values_->read(present));
      if (present < count) {
        Rows places(count);
        std::iota(places.begin(), places.begin() + present, 0);
        spread_out(places.data(), present, done, count, -1);
        pieces.back() = take(pieces.back(), places);
      }
    } else {
      const std::size_t held = codes.size() / sizeof(RowIndex);
      codes.resize((held + count) * sizeof(RowIndex));
      RowIndex* const fresh = codes.as<RowIndex>() + held;
      read_codes(fresh, present);
      spread_out(fresh, present, done, count, static_cast<RowIndex>(entries_.size() - 1));
    }
    done += count;
    rows_in_page_ -= count;
  }
  end_codes();
  return concat(pieces);
}

void FlatColumnReader::open_data_page() {
  const std::shared_ptr<parquet::Page> page = pages_.next();
  if (page == nullptr) fail(ErrorClass::Spark, "", "A row group ends too early.");
  if (page->type() == parquet::PageType::DICTIONARY_PAGE)
    return read_dictionary(static_cast<const parquet::DictionaryPage&>(*page));
  const auto& data = dynamic_cast<const parquet::DataPage&>(*page);
  rows_in_page_ = data.num_values();
  const ChunkPages::PageBytes bytes = open_levels(data);
  if (data.encoding() != parquet::Encoding::RLE_DICTIONARY &&
      data.encoding() != parquet::Encoding::PLAIN_DICTIONARY) {
    values_.emplace(column_, type_, data.encoding(), bytes, rows_in_page_);
    return;
  }
  if (!codes_) fail(ErrorClass::Spark, "", "Dictionary page must be before data page.");
  values_.reset();
  codes_->SetData(rows_in_page_, bytes.data(), static_cast<int>(bytes.size()));
}

void FlatColumnReader::read_dictionary(const parquet::DictionaryPage& page) {
  if (codes_) fail(ErrorClass::Spark, "", "Column cannot have more than one dictionary.");
  const ChunkPages::PageBytes bytes = pages_.expand({page.data(), static_cast<std::size_t>(page.size())});
  const int count = page.num_values();
  if (count > std::ssize(bytes) * 8) fail_short_page();
  const Column entries = PageValues(column_, type_, parquet::Encoding::PLAIN, bytes, count).read(count);
  entries_ = without_validity(concat(std::array{entries, without_validity(Column::nulls(type_, 1))}));
  if (type_.is_bytes() || type_.is(TypeKind::Date)) {
    const auto is_entry = [count](std::int64_t code) { return code < count; };
    entries_with_null_ =
        entries_.with_nulls_of(Column({.size = count + 1, .validity = make_validity(count + 1, is_entry)}));
  }
  codes_ = parquet::MakeDictDecoder<parquet::Int32Type>();
}

// Gives the rest of the page, which holds the values.
ChunkPages::PageBytes FlatColumnReader::open_levels(const parquet::DataPage& page) {
  ChunkPages::PageBytes bytes(page.data(), page.size());
  const bool is_nullable = column_.max_definition_level() > 0;
  if (page.type() == parquet::PageType::DATA_PAGE) {
    bytes = pages_.expand(bytes);
    if (!is_nullable) return bytes;
    const auto encoding = static_cast<const parquet::DataPageV1&>(page).definition_level_encoding();
    return bytes.subspan(
        level_decoder_.SetData(encoding, 1, rows_in_page_, bytes.data(), static_cast<int>(bytes.size())));
  }
  // The second version leaves its levels uncompressed.
  const auto& second = static_cast<const parquet::DataPageV2&>(page);
  const std::int64_t skipped = second.repetition_levels_byte_length();
  const std::int32_t levels = second.definition_levels_byte_length();
  if (skipped + levels > std::ssize(bytes)) fail_short_page();
  if (is_nullable) level_decoder_.SetDataV2(levels, 1, rows_in_page_, bytes.data() + skipped);
  bytes = bytes.subspan(skipped + levels);
  const bool is_compressed = second.is_compressed() || second.uncompressed_size() != page.size();
  return is_compressed ? pages_.expand(bytes) : bytes;
}

// Gives the number of values that are not NULL.
int FlatColumnReader::read_levels(int first, int rows) {
  if (column_.max_definition_level() == 0) return rows;
  std::int16_t* const levels = &levels_[first];
  if (level_decoder_.Decode(rows, levels) != rows) fail_short_page();
  return std::reduce(levels, levels + rows, 0);
}

// Moves one number for each of `count` values to the value's row.
void FlatColumnReader::spread_out(RowIndex* dense, int count, int first, int rows, RowIndex for_null) const {
  const std::int16_t* const levels = &levels_[first];
  for (int row = rows - 1; row >= count; --row) {
    count -= levels[row];
    const RowIndex moved = dense[count];
    dense[row] = levels[row] != 0 ? moved : for_null;
  }
}

void FlatColumnReader::read_codes(RowIndex* codes, int count) {
  if (count == 0) return;
  if (codes_->DecodeIndices(count, codes) != count) fail_short_page();
  const auto entries = static_cast<std::uint32_t>(entries_.size() - 1);
  std::uint32_t strays = 0;
  for (int at = 0; at < count; ++at) strays |= static_cast<std::uint32_t>(codes[at]) >= entries ? 1U : 0U;
  if (strays != 0) fail(ErrorClass::Spark, "", "Index not in dictionary bounds");
}

Column FlatColumnReader::look_up(const Column& codes, int first) const {
  const auto coding = std::make_shared<const Coding>(entries_with_null_, codes);
  const Column nulls({.size = codes.size(),
                      .validity = validity_of_levels(std::span(levels_).subspan(first, codes.size()))});
  const Column values = take(entries_, coding->rows()).with_nulls_of(nulls);
  return entries_with_null_.size() > 0 ? values.with_coding(coding) : values;
}

}  // namespace firedrill
