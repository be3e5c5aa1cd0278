#include "engine/io/parquet/parquet_writer.hpp"

#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <parquet/arrow/writer.h>

#include "engine/base/text.hpp"
#include "engine/column/arrow_bridge.hpp"
#include "engine/io/arrow_result.hpp"
#include "engine/io/parquet/heap_pool.hpp"
#include "engine/io/parquet/stored_types.hpp"
#include "engine/io/parquet/virtual_file.hpp"
#include "engine/io/write/staged_stream.hpp"
#include "engine/types/type_json.hpp"

namespace firedrill {
namespace {

struct ParquetCodec {
  std::string_view name;
  std::string_view extension;
  arrow::Compression::type type;
};
constexpr ParquetCodec kParquetCodecs[] = {
    {"none", "", arrow::Compression::UNCOMPRESSED},
    {"uncompressed", "", arrow::Compression::UNCOMPRESSED},
    {"snappy", ".snappy", arrow::Compression::SNAPPY},
    {"gzip", ".gz", arrow::Compression::GZIP},
    {"zstd", ".zstd", arrow::Compression::ZSTD},
    {"brotli", ".br", arrow::Compression::BROTLI},
    {"lz4", ".lz4hadoop", arrow::Compression::LZ4_HADOOP},
    {"lz4_raw", ".lz4raw", arrow::Compression::LZ4},
};

const ParquetCodec& find_parquet_codec(std::string_view name) {
  const auto* found = std::ranges::find(kParquetCodecs, to_lower(name), &ParquetCodec::name);
  if (found != std::end(kParquetCodecs)) return *found;
  if (equals_ignoring_case(name, "lzo")) not_supported("the codec lzo");
  fail(ErrorClass::IllegalArgument, "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION",
       fmt::format("The codec {} is not available. Available codecs are brotli, uncompressed, lzo, snappy, "
                   "lz4_raw, none, zstd, lz4, gzip.",
                   name));
}

std::unique_ptr<parquet::arrow::FileWriter> open_writer(const Schema& schema, const ParquetCodec& codec,
                                                        parquet::WriterProperties::Builder& properties,
                                                        std::shared_ptr<arrow::io::OutputStream> output) {
  properties.memory_pool(heap_pool())
      ->compression(codec.type)
      ->enable_store_decimal_as_integer()
      ->max_row_group_length(INT64_MAX);
  return or_throw(parquet::arrow::FileWriter::Open(*to_arrow(schema), heap_pool(), std::move(output),
                                                   properties.build()));
}

struct ParquetSettings {
  Schema schema;
  const ParquetCodec& codec;
  std::int64_t row_group_bytes;
  bool use_dictionary;
};

class ParquetEncoder final : public FileEncoder {
 public:
  ParquetEncoder(const ParquetSettings& settings, std::unique_ptr<StagedFile> file)
      : settings_(settings), file_(std::move(file)) {
    parquet::WriterProperties::Builder properties;
    if (!settings.use_dictionary) properties.disable_dictionary();
    // Arrow leaves NaN out of a maximum, so a filter would skip rows in which Spark's order puts it on top.
    for (const Field& field : settings.schema) {
      if (field.type.is_floating()) properties.disable_statistics(field.name);
    }
    writer_ =
        open_writer(settings.schema, settings.codec, properties, std::make_shared<StagedStream>(*file_));
  }

  void write(const Batch& rows) override {
    if (group_bytes_ >= settings_.row_group_bytes) {
      or_throw(writer_->NewBufferedRowGroup());
      group_bytes_ = 0;
    }
    or_throw(writer_->WriteRecordBatch(*to_arrow(settings_.schema, rows)));
    // Arrow does not tell how much it has buffered, and its encodings roughly halve a column.
    group_bytes_ += rows.host_bytes() / 2;
  }

  FileContent finish() override {
    const std::string description = type_to_json(DataType::struct_of(settings_.schema))
                                        .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    or_throw(writer_->AddKeyValueMetadata(
        arrow::key_value_metadata({std::string(kSparkSchemaKey)}, {description})));
    or_throw(writer_->Close());
    return file_->finish();
  }

 private:
  const ParquetSettings& settings_;
  std::unique_ptr<StagedFile> file_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::int64_t group_bytes_ = 0;
};

// In a simulated store. Rows that stand for more than themselves stay rows; any others become bytes.
class ScaleKeepingEncoder final : public FileEncoder {
 public:
  ScaleKeepingEncoder(const ParquetSettings& settings, std::unique_ptr<StagedFile> file)
      : settings_(settings), file_(std::move(file)) {}

  void write(const Batch& rows) override {
    const auto has_spread = [](const Column& column) { return column.spread() != nullptr; };
    is_scaled_ =
        is_scaled_ || rows.full_size_rows() != rows.rows || std::ranges::any_of(rows.columns, has_spread);
    batches_.push_back(rows);
  }

  FileContent finish() override {
    if (is_scaled_)
      return {.columnar = virtual_parquet_file(settings_.schema, concat(batches_), settings_.codec.name)};
    ParquetEncoder encoder(settings_, std::move(file_));
    for (const Batch& batch : batches_) encoder.write(batch);
    return encoder.finish();
  }

 private:
  const ParquetSettings& settings_;
  std::unique_ptr<StagedFile> file_;
  std::vector<Batch> batches_;
  bool is_scaled_ = false;
};

}  // namespace

OutputFormat prepare_parquet_write(const Schema& schema, const Options& options, const Conf& conf) {
  const OptionReader reader(options);
  const ParquetSettings settings{
      .schema = schema,
      .codec = find_parquet_codec(reader.find("compression", "parquet.compression")
                                      .value_or(conf.text("spark.sql.parquet.compression.codec"))),
      .row_group_bytes = reader.integer("parquet.block.size", kRowGroupSize.count()),
      .use_dictionary = reader.flag("parquet.enable.dictionary", true)};
  const auto open = [settings](const FileSystem& files,
                               const std::string& path) -> std::unique_ptr<FileEncoder> {
    if (files.holds_virtual_files())
      return std::make_unique<ScaleKeepingEncoder>(settings, files.stage(path));
    return std::make_unique<ParquetEncoder>(settings, files.stage(path));
  };
  return {fmt::format("{}.parquet", settings.codec.extension), work::Operation::EncodeColumnar, open};
}

std::vector<EncodedColumn> encoded_sizes(const Schema& schema, const Batch& rows, std::string_view codec,
                                         bool use_dictionary) {
  parquet::WriterProperties::Builder properties;
  properties.disable_statistics();
  if (!use_dictionary) properties.disable_dictionary();
  const auto writer = open_writer(schema, find_parquet_codec(codec), properties,
                                  std::make_shared<arrow::io::MockOutputStream>());
  or_throw(writer->WriteRecordBatch(*to_arrow(schema, rows)));
  or_throw(writer->Close());

  std::vector<EncodedColumn> sizes(schema.size());
  const parquet::FileMetaData& metadata = *writer->metadata();
  const auto group = metadata.RowGroup(0);
  for (int leaf = 0; leaf < metadata.num_columns(); ++leaf) {
    const auto chunk = group->ColumnChunk(leaf);
    const Bytes dictionary{
        chunk->has_dictionary_page() ? chunk->data_page_offset() - chunk->dictionary_page_offset() : 0};
    EncodedColumn& column =
        sizes[metadata.schema()->group_node()->FieldIndex(*metadata.schema()->GetColumnRoot(leaf))];
    column.dictionary += dictionary;
    column.pages += Bytes{chunk->total_compressed_size()} - dictionary;
  }
  return sizes;
}

}  // namespace firedrill
