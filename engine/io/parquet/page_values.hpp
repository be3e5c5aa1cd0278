#pragma once

#include <memory>

#include <parquet/encoding.h>

#include "engine/column/column.hpp"
#include "engine/io/parquet/chunk_pages.hpp"

namespace firedrill {

[[noreturn]] void fail_short_page();

// The values of one page that holds no dictionary's codes, as columns of Spark's type, without its NULLs.
class PageValues {
 public:
  // Whether the column's stored type is one that this class converts to `type`.
  static bool converts(const parquet::ColumnDescriptor& column, const DataType& type);

  // The page holds at most `count` values. The column and the bytes must outlive this object.
  PageValues(const parquet::ColumnDescriptor& column, DataType type, parquet::Encoding::type encoding,
             ChunkPages::PageBytes bytes, int count);

  Column read(int count);

 private:
  template <class Stored>
  void decode(typename Stored::c_type* values, int count);
  template <class Stored, class Convert>
  Column read_converted(int count, const Convert& convert);
  template <class Stored>
  Column read_numbers(int count);
  Column read_big_endian(int count);
  Column read_strings(int count);
  Column read_plain_strings(int count);

  const parquet::ColumnDescriptor& column_;
  DataType type_;
  ChunkPages::PageBytes rest_;  // Of plain strings, which have no decoder.
  std::unique_ptr<parquet::Decoder> decoder_;
};

}  // namespace firedrill
