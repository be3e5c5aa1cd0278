#include "lab/reading/line_reader.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <fmt/format.h>
#include <lz4.h>
#include <xxhash.h>

namespace firedrill::lab {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 18;
constexpr std::size_t kLongestLine = std::size_t{512} << 20;
constexpr std::string_view kLz4Magic = "LZ4Block";

// A file, with the first bytes, which were read to tell its format, put back.
class RawFile {
 public:
  explicit RawFile(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
    if (!stream_)
      throw sim::InputError(
          fmt::format("{}: cannot read: {}", file.string(), std::generic_category().message(errno)));
    head_ = read(kLz4Magic.size());
  }

  [[nodiscard]] bool starts_with(std::string_view magic) const { return head_.starts_with(magic); }

  std::string read(std::size_t count) {  // Fewer only at the end.
    std::string bytes = std::exchange(head_, {});
    const std::size_t held = bytes.size();
    bytes.resize(count);
    stream_.read(bytes.data() + held, static_cast<std::streamsize>(count - held));
    bytes.resize(held + static_cast<std::size_t>(stream_.gcount()));
    return bytes;
  }

 private:
  std::ifstream stream_;
  std::string head_;
};

// Frames may follow one another: Spark ends one at each flush.
class Frames {
 public:
  Frames(RawFile file, arrow::Compression::type kind)
      : file_(std::move(file)),
        codec_(arrow::util::Codec::Create(kind).ValueOrDie()),
        frame_(codec_->MakeDecompressor().ValueOrDie()) {}

  bool operator()(std::string& content) {
    if (used_ == input_.size()) {
      input_ = file_.read(kBlockBytes);
      used_ = 0;
    }
    if (frame_->IsFinished()) {
      if (input_.empty()) return false;
      if (!frame_->Reset().ok()) throw std::bad_alloc();
    }
    const auto step =
        frame_->Decompress(std::ssize(input_) - static_cast<std::int64_t>(used_),
                           reinterpret_cast<const std::uint8_t*>(input_.data() + used_), std::ssize(output_),
                           reinterpret_cast<std::uint8_t*>(output_.data()));
    if (!step.ok()) throw std::runtime_error(step.status().message());
    used_ += static_cast<std::size_t>(step->bytes_read);
    content.append(output_, 0, static_cast<std::size_t>(step->bytes_written));
    return step->bytes_read > 0 || step->bytes_written > 0;
  }

 private:
  RawFile file_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::util::Decompressor> frame_;
  std::string input_;
  std::size_t used_ = 0;
  std::string output_ = std::string(kBlockBytes, '\0');
};

// The stream of lz4-java, not the lz4 tool's frame. Each block has the magic, a token that says whether it is
// compressed, and three little-endian words: its stored size, its full size and 28 bits of a hash.
bool read_lz4_block(RawFile& file, std::string& content) {
  constexpr std::uint32_t kLargestBlock = 1U << 25U;
  constexpr std::uint32_t kHashSeed = 0x9747b28c;
  struct {
    std::uint32_t stored, full, hash;
  } sizes{};
  const std::string header = file.read(kLz4Magic.size() + 1 + sizeof sizes);
  if (header.size() < kLz4Magic.size() + 1 + sizeof sizes) return false;
  std::memcpy(&sizes, header.data() + kLz4Magic.size() + 1, sizeof sizes);
  if (!header.starts_with(kLz4Magic) || sizes.full > kLargestBlock || sizes.stored > 2 * kLargestBlock)
    throw std::runtime_error("an lz4 block has a bad header");
  if (sizes.full == 0) return true;  // The end mark, after which another stream may begin.
  std::string block = file.read(sizes.stored);
  if (block.size() < sizes.stored) return false;
  if ((static_cast<unsigned char>(header[kLz4Magic.size()]) & 0xF0U) != 0x10U) {
    std::string full(sizes.full, '\0');
    const int size = LZ4_decompress_safe(block.data(), full.data(), static_cast<int>(sizes.stored),
                                         static_cast<int>(sizes.full));
    full.resize(static_cast<std::size_t>(std::max(size, 0)));
    block = std::move(full);
  }
  if (block.size() != sizes.full ||
      (XXH32(block.data(), block.size(), kHashSeed) & 0x0FFFFFFFU) != sizes.hash)
    throw std::runtime_error("an lz4 block does not match its checksum");
  content += block;
  return true;
}

LineReader::Source open_source(const std::filesystem::path& path) {
  RawFile file(path);
  if (file.starts_with("\x1f\x8b")) return Frames(std::move(file), arrow::Compression::GZIP);
  if (file.starts_with("\x28\xb5\x2f\xfd")) return Frames(std::move(file), arrow::Compression::ZSTD);
  if (file.starts_with("\x04\x22\x4d\x18")) return Frames(std::move(file), arrow::Compression::LZ4_FRAME);
  if (file.starts_with(kLz4Magic))
    return [raw = std::move(file)](std::string& content) mutable { return read_lz4_block(raw, content); };
  if (file.starts_with("\x82SNAPPY") || file.starts_with("ZV") || file.starts_with("PK"))
    sim::reject(sim::Place::start_of(path),
                "snappy, lzf and zip are not supported; unpack it, or set spark.eventLog.compression.codec "
                "to zstd or lz4");
  return [raw = std::move(file)](std::string& content) mutable {
    const std::string block = raw.read(kBlockBytes);
    content += block;
    return !block.empty();
  };
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& file)
    : place_(sim::Place::start_of(file)), source_(open_source(file)) {
  place_.line = 0;
}

bool LineReader::read_more() {
  buffer_.erase(0, std::exchange(begin_, 0));
  if (buffer_.size() > kLongestLine) sim::reject(place_, "the line is longer than the limit of 512 MiB");
  try {
    return source_(buffer_);
  } catch (const std::runtime_error& damage) {
    sim::reject(place_, fmt::format("the compressed data is damaged: {}", damage.what()));
  }
}

std::optional<std::string_view> LineReader::next() {
  ++place_.line;
  std::size_t end = buffer_.find('\n', begin_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - begin_;
    if (!read_more()) break;
    end = buffer_.find('\n', searched);
  }
  if (end == std::string::npos && begin_ == buffer_.size()) return std::nullopt;
  complete_ = end != std::string::npos;
  std::string_view line = std::string_view(buffer_).substr(begin_, end - begin_);
  begin_ += line.size() + (complete_ ? 1 : 0);
  if (place_.line == 1 && line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  return line;
}

}  // namespace firedrill::lab
