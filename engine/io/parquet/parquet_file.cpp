#include "engine/io/parquet/parquet_file.hpp"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

#include "engine/column/arrow_bridge.hpp"
#include "engine/column/compare.hpp"
#include "engine/io/arrow_result.hpp"
#include "engine/io/parquet/flat_column.hpp"
#include "engine/io/parquet/heap_pool.hpp"
#include "engine/io/parquet/stored_types.hpp"

namespace firedrill {
namespace {

// Parquet's library throws where Arrow's returns a status.
template <class Action>
auto catching_parquet(Action&& action) {
  try {
    return action();
  } catch (const parquet::ParquetException& error) {
    fail(ErrorClass::Spark, "", error.what());
  }
}

parquet::ArrowReaderProperties reading_properties() {
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_batch_size(kBatchRows);
  properties.set_pre_buffer(false);
  properties.set_binary_type(arrow::Type::LARGE_BINARY);
  properties.set_list_type(arrow::Type::LARGE_LIST);
  properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  properties.set_arrow_extensions_enabled(false);
  return properties;
}

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const parquet::arrow::SchemaField& child : field.children) add_leaves(child, leaves);
}

void read_statistics(const parquet::ColumnChunkMetaData& stored, const parquet::ColumnDescriptor& column,
                     const DataType& type, Footer::Chunk& chunk) {
  const std::shared_ptr<parquet::Statistics> statistics = stored.statistics();
  if (statistics == nullptr) return;
  if (statistics->HasNullCount()) chunk.nulls = statistics->null_count();
  if (!statistics->HasMinMax()) return;
  const std::string min = statistics->EncodeMin();
  const std::string max = statistics->EncodeMax();
  chunk.min_max = decode_plain(std::array<std::string_view, 2>{min, max}, column, type);
  if (chunk.min_max && compare_rows(*chunk.min_max, 0, *chunk.min_max, 1) > 0) chunk.min_max.reset();
}

bool has_only_dictionary_pages(const parquet::ColumnChunkMetaData& chunk) {
  return chunk.has_dictionary_page() && !chunk.encoding_stats().empty() &&
         std::ranges::all_of(chunk.encoding_stats(), [](const parquet::PageEncodingStats& pages) {
           return pages.page_type == parquet::PageType::DICTIONARY_PAGE ||
                  pages.encoding == parquet::Encoding::RLE_DICTIONARY ||
                  pages.encoding == parquet::Encoding::PLAIN_DICTIONARY;
         });
}

std::vector<std::string_view> dictionary_entries(const parquet::DictionaryPage& page,
                                                 const parquet::ColumnDescriptor& column) {
  std::string_view rest(reinterpret_cast<const char*>(page.data()), page.size());
  const auto take_bytes = [&](std::size_t count) {
    if (count > rest.size()) fail(ErrorClass::Spark, "", "A dictionary page ends too early.");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  };
  std::vector<std::string_view> entries;
  const parquet::Type::type physical = column.physical_type();
  std::uint32_t size = physical == parquet::Type::FIXED_LEN_BYTE_ARRAY ? column.type_length()
                                                                       : parquet::GetTypeByteSize(physical);
  for (std::int32_t entry = 0; entry < page.num_values(); ++entry) {
    if (physical == parquet::Type::BYTE_ARRAY)
      std::memcpy(&size, take_bytes(sizeof size).data(), sizeof size);
    entries.push_back(take_bytes(size));
  }
  return entries;
}

class RowGroupStream final : public BatchStream {
 public:
  std::optional<Batch> next() override {
    if (rows_left <= 0) return std::nullopt;
    Batch batch{.rows = std::min(rows_left, kBatchRows)};
    catching_parquet([&] {
      const auto arrays = batches ? or_throw(batches->Next()) : nullptr;
      if (batches && (arrays == nullptr || arrays->num_rows() < batch.rows))
        fail(ErrorClass::Spark, "", "A row group ends too early.");
      int next_array = 0;
      for (const auto& [reader, type] : std::views::zip(flat_readers, types)) {
        batch.columns.push_back(reader
                                    ? reader->read(static_cast<int>(batch.rows))
                                    : from_arrow(*arrays->column(next_array++), type).slice(0, batch.rows));
      }
    });
    rows_left -= batch.rows;
    return batch;
  }

  std::int64_t rows_left = 0;
  std::shared_ptr<const parquet::FileMetaData> metadata;  // The readers refer to its schema.
  std::vector<DataType> types;
  std::vector<std::unique_ptr<FlatColumnReader>> flat_readers;  // Null for a field that Arrow reads.
  std::unique_ptr<parquet::arrow::FileReader> file;
  std::unique_ptr<arrow::RecordBatchReader> batches;
};

class StoredParquetFile final : public ColumnarFile {
 public:
  StoredParquetFile(std::shared_ptr<arrow::io::RandomAccessFile> bytes, ParquetTypeRules rules)
      : bytes_(std::move(bytes)), metadata_(parquet::ReadMetaData(bytes_)) {
    // Without the footer's entries, since Spark does not look at Arrow's description of the schema.
    parquet::arrow::SchemaManifest manifest;
    or_throw(
        parquet::arrow::SchemaManifest::Make(metadata_->schema(), nullptr, reading_properties(), &manifest));
    read_schema(manifest, *metadata_, rules, footer_);
    for (const parquet::arrow::SchemaField& field : manifest.schema_fields)
      add_leaves(field, leaves_.emplace_back());
    footer_.length = Bytes{or_throw(bytes_->GetSize())};
    for (int index = 0; index < metadata_->num_row_groups(); ++index) {
      footer_.row_groups.push_back(describe(*metadata_->RowGroup(index)));
    }
  }

  [[nodiscard]] const Footer& footer() const override { return footer_; }

  [[nodiscard]] StreamPtr read(std::size_t row_group, std::span<const std::size_t> fields) const override {
    auto stream = std::make_unique<RowGroupStream>();
    stream->rows_left = footer_.row_groups[row_group].rows;
    stream->metadata = metadata_;
    catching_parquet([&] {
      std::vector<int> leaves;
      for (const std::size_t field : fields) {
        stream->types.push_back(footer_.schema[field].type);
        stream->flat_readers.push_back(flat_reader(row_group, field));
        if (!stream->flat_readers.back()) leaves.append_range(leaves_[field]);
      }
      if (leaves.empty()) return;
      stream->file =
          or_throw(parquet::arrow::FileReader::Make(heap_pool(), open_reader(), reading_properties()));
      stream->batches = or_throw(stream->file->GetRecordBatchReader({static_cast<int>(row_group)}, leaves));
    });
    return stream;
  }

  [[nodiscard]] std::optional<Column> dictionary(std::size_t row_group, std::size_t field) const override {
    const DataType& type = footer_.schema[field].type;
    if (type.is_nested() || leaves_[field].size() != 1) return std::nullopt;
    return catching_parquet([&] -> std::optional<Column> {
      const int leaf = leaves_[field][0];
      const auto reader = open_reader();
      const auto group = reader->RowGroup(static_cast<int>(row_group));
      if (!has_only_dictionary_pages(*group->metadata()->ColumnChunk(leaf))) return std::nullopt;
      const auto pages = group->GetColumnPageReader(leaf);
      const auto page = pages->NextPage();
      if (page == nullptr || page->type() != parquet::PageType::DICTIONARY_PAGE) return std::nullopt;
      const parquet::ColumnDescriptor& column = *metadata_->schema()->Column(leaf);
      return decode_plain(dictionary_entries(static_cast<const parquet::DictionaryPage&>(*page), column),
                          column, type);
    });
  }

 private:
  [[nodiscard]] std::unique_ptr<FlatColumnReader> flat_reader(std::size_t row_group,
                                                              std::size_t field) const {
    if (leaves_[field].size() != 1) return nullptr;
    const int leaf = leaves_[field][0];
    const parquet::ColumnDescriptor& column = *metadata_->schema()->Column(leaf);
    const DataType& type = footer_.schema[field].type;
    if (!FlatColumnReader::reads(column, type)) return nullptr;
    const auto chunk = metadata_->RowGroup(static_cast<int>(row_group))->ColumnChunk(leaf);
    return std::make_unique<FlatColumnReader>(ChunkPages(bytes_, *chunk, column), column, type);
  }

  // It reads pages through a small buffer: a limit reads little, and a scan stays in the processor's cache.
  [[nodiscard]] std::unique_ptr<parquet::ParquetFileReader> open_reader() const {
    parquet::ReaderProperties properties(heap_pool());
    properties.enable_buffered_stream();
    properties.set_buffer_size(kibibytes(256).count());
    return parquet::ParquetFileReader::Open(bytes_, properties, metadata_);
  }

  [[nodiscard]] Footer::RowGroup describe(const parquet::RowGroupMetaData& stored) const {
    Footer::RowGroup group{.rows = std::max<std::int64_t>(stored.num_rows(), 0)};
    if (stored.num_columns() > 0) group.start = start_of(*stored.ColumnChunk(0));
    for (const auto& [leaves, field] : std::views::zip(leaves_, footer_.schema)) {
      Footer::Chunk& chunk = group.chunks.emplace_back();
      for (const int leaf : leaves) {
        const auto column = stored.ColumnChunk(leaf);
        chunk.bytes +=
            Bytes{std::clamp<std::int64_t>(column->total_compressed_size(), 0, footer_.length.count())};
        if (!field.type.is_nested())
          read_statistics(*column, *metadata_->schema()->Column(leaf), field.type, chunk);
      }
      group.bytes += chunk.bytes;
    }
    return group;
  }

  std::shared_ptr<arrow::io::RandomAccessFile> bytes_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::vector<std::vector<int>> leaves_;  // Of each field.
  Footer footer_;
};

}  // namespace

std::shared_ptr<const ColumnarFile> open_parquet(const FileContent& content, ParquetTypeRules rules) {
  if (content.columnar) return content.columnar;
  return catching_parquet([&] { return std::make_shared<StoredParquetFile>(content.bytes, rules); });
}

}  // namespace firedrill
