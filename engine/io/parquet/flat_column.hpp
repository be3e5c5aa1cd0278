#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <parquet/column_page.h>

#include "engine/io/parquet/chunk_pages.hpp"
#include "engine/io/parquet/page_values.hpp"

namespace firedrill {

// Reads a column that is not nested from one row group. Parquet's library parses the pages and unpacks the
// bits; this puts the values straight into our columns, and hands on the codes of strings and dates.
class FlatColumnReader {
 public:
  static bool reads(const parquet::ColumnDescriptor& column, const DataType& type) {
    return column.max_repetition_level() == 0 && column.max_definition_level() <= 1 &&
           PageValues::converts(column, type);
  }

  // `column` must outlive the reader.
  FlatColumnReader(ChunkPages pages, const parquet::ColumnDescriptor& column, DataType type);

  Column read(int rows);

 private:
  void open_data_page();
  void read_dictionary(const parquet::DictionaryPage& page);
  ChunkPages::PageBytes open_levels(const parquet::DataPage& page);
  int read_levels(int first, int rows);
  void spread_out(RowIndex* dense, int count, int first, int rows, RowIndex for_null) const;
  void read_codes(RowIndex* codes, int count);
  [[nodiscard]] Column look_up(const Column& codes, int first) const;

  ChunkPages pages_;
  const parquet::ColumnDescriptor& column_;
  DataType type_;

  // The dictionary's entries and one more, which is the code of NULL.
  Column entries_;
  Column entries_with_null_;

  int rows_in_page_ = 0;  // That are still to be read.
  parquet::LevelDecoder level_decoder_;
  std::vector<std::int16_t> levels_;  // Of the rows being read: 0 for a NULL, else 1.
  std::optional<PageValues> values_;  // Unless the page holds codes.
  std::unique_ptr<parquet::DictDecoder<parquet::Int32Type>> codes_;
};

}  // namespace firedrill
