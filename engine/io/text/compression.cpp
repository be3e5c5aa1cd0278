#include "engine/io/text/compression.hpp"

#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/io/arrow_result.hpp"
#include "engine/io/write/staged_stream.hpp"

namespace firedrill {
namespace {

struct TextCodec {
  std::string_view name;
  std::string_view hadoop_class;
  std::string_view extension;
  std::optional<arrow::Compression::type> type;  // None for those that Hadoop frames in a way of its own.
};
constexpr TextCodec kTextCodecs[] = {
    {"gzip", "GzipCodec", ".gz", arrow::Compression::GZIP},
    {"bzip2", "BZip2Codec", ".bz2", arrow::Compression::BZ2},
    {"deflate", "DeflateCodec", ".deflate", arrow::Compression::GZIP},
    {"snappy", "SnappyCodec", ".snappy", std::nullopt},
    {"lz4", "Lz4Codec", ".lz4", std::nullopt},
    {"", "ZStandardCodec", ".zst", arrow::Compression::ZSTD},
};

const TextCodec* codec_of(std::string_view path) {
  const auto* found = std::ranges::find_if(
      kTextCodecs, [&](const TextCodec& codec) { return path.ends_with(codec.extension); });
  return found == std::end(kTextCodecs) ? nullptr : found;
}

std::unique_ptr<arrow::util::Codec> make_codec(const TextCodec& codec) {
  if (!codec.type) not_supported(fmt::format("text files compressed with {}", codec.name));
  if (codec.type != arrow::Compression::GZIP) return or_throw(arrow::util::Codec::Create(*codec.type));
  arrow::util::GZipCodecOptions options;
  options.compression_level = 6;  // zlib's default, which Hadoop keeps.
  if (codec.name == "deflate") options.gzip_format = arrow::util::GZipFormat::ZLIB;
  return or_throw(arrow::util::Codec::Create(*codec.type, options));
}

class CompressingFile final : public StagedFile {
 public:
  CompressingFile(std::unique_ptr<StagedFile> file, const TextCodec& codec)
      : file_(std::move(file)),
        codec_(make_codec(codec)),
        stream_(or_throw(
            arrow::io::CompressedOutputStream::Make(codec_.get(), std::make_shared<StagedStream>(*file_)))) {}
  // Left open, the stream would try to write its end, and log it if the disk is still full.
  ~CompressingFile() override { std::ignore = stream_->Abort(); }

  void append(std::string_view bytes) override { or_throw(stream_->Write(bytes)); }
  FileContent finish() override {
    or_throw(stream_->Close());
    return file_->finish();
  }

 private:
  std::unique_ptr<StagedFile> file_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
};

}  // namespace

bool is_compressed(std::string_view path) { return codec_of(path) != nullptr; }

ByteSource open_bytes(const FileContent& content, std::string_view path, std::int64_t start) {
  if (!content.bytes) not_supported("reading a generated Parquet file as text");
  const std::int64_t size = or_throw(content.bytes->GetSize());
  start = std::min(start, size);
  auto stream = or_throw(arrow::io::RandomAccessFile::GetStream(content.bytes, start, size - start));
  std::shared_ptr<arrow::util::Codec> codec;
  if (const TextCodec* found = codec_of(path)) {
    codec = make_codec(*found);
    stream = or_throw(arrow::io::CompressedInputStream::Make(codec.get(), stream));
  }
  return [codec, stream](std::span<char> buffer) {
    return or_throw(stream->Read(std::ssize(buffer), buffer.data()));
  };
}

std::string_view codec_extension(std::string_view codec) {
  if (equals_ignoring_case(codec, "none") || equals_ignoring_case(codec, "uncompressed")) return "";
  for (const TextCodec& known : kTextCodecs) {
    if ((!codec.empty() && equals_ignoring_case(codec, known.name)) ||
        codec == fmt::format("org.apache.hadoop.io.compress.{}", known.hadoop_class)) {
      make_codec(known);
      return known.extension;
    }
  }
  fail(
      ErrorClass::IllegalArgument, "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION",
      fmt::format("The codec {} is not available. Available codecs are bzip2, deflate, uncompressed, snappy, "
                  "none, lz4, gzip.",
                  codec));
}

std::unique_ptr<StagedFile> compressing(std::unique_ptr<StagedFile> file, std::string_view extension) {
  const TextCodec* codec = codec_of(extension);
  return codec == nullptr ? std::move(file) : std::make_unique<CompressingFile>(std::move(file), *codec);
}

}  // namespace firedrill
