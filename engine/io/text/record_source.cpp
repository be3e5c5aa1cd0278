#include "engine/io/text/record_source.hpp"

#include <cstring>

#include "engine/io/text/compression.hpp"
#include "engine/values/utf8.hpp"

namespace firedrill {
namespace {

constexpr std::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kTextBlockSize = 256 * 1024;
constexpr std::size_t kMaxRecordSize = INT32_MAX;  // As in Spark, whose arrays hold no more.

// Appends what one call of `source` gives.
std::size_t read_block(const ByteSource& source, std::string& buffer) {
  const std::size_t held = buffer.size();
  if (held > kMaxRecordSize) not_supported("a line, or a file that is read whole, of more than 2 GiB");
  // A long record doubles the block, so that searching it again stays linear.
  const std::size_t wanted = std::max(kTextBlockSize, held);
  buffer.resize_and_overwrite(held + wanted, [](char* /*bytes*/, std::size_t size) { return size; });
  const std::size_t count = source(std::span(buffer).subspan(held));
  buffer.resize(held + count);
  return count;
}

bool needs_decoding(std::string_view bytes, std::optional<Charset> charset) {
  if (!charset || (extends_ascii(*charset) && utf8::is_ascii(bytes))) return false;
  return charset != Charset::Utf8 || !utf8::is_valid(bytes);
}

bool is_marked_as_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

[[noreturn]] void refuse_wide_lines() { not_supported("UTF-16 or UTF-32 without the option `multiLine`"); }

class LineSource final : public RecordSource {
 public:
  LineSource(const OpenSplit& split, LineOptions options) : options_(std::move(options)) {
    if (options_.charset && !extends_ascii(*options_.charset)) refuse_wide_lines();
    const std::int64_t weight = split.content.weight;
    const std::int64_t end = split.split.start + split.split.length.count();
    const bool compressed = is_compressed(split.file().path);
    if (end < split.file().length.count()) last_start_ = end / weight;
    if (compressed) bytes_read_ = split.split.length.count() / weight;
    counts_bytes_ = !compressed;
    // A separator of several bytes may straddle the start.
    const std::int64_t overlap = std::max<std::int64_t>(std::ssize(options_.separator) - 1, 0);
    position_ = std::max<std::int64_t>(split.split.start / weight - overlap, 0);
    source_ = open_bytes(split.content, split.file().path, position_);
    if (split.split.start > 0) {
      next();
      bytes_read_ = 0;
    }
  }

  std::optional<std::string_view> next() override {
    if (position_ > last_start_) return std::nullopt;
    std::optional<LineEnd> end = find_end();
    while (!end && refill()) end = find_end();
    if (!end) end = find_end();
    if (!end && at_ == buffer_.size()) return std::nullopt;
    const auto [text_end, next_begin] = end.value_or(LineEnd{buffer_.size(), buffer_.size()});
    std::string_view line(buffer_.data() + at_, text_end - at_);
    if (position_ == 0 && options_.refuses_utf16 && is_marked_as_utf16(line)) refuse_wide_lines();
    if (position_ == 0 && line.starts_with(kUtf8ByteOrderMark)) line.remove_prefix(kUtf8ByteOrderMark.size());
    const auto size = static_cast<std::int64_t>(next_begin - std::exchange(at_, next_begin));
    position_ += size;
    if (counts_bytes_) bytes_read_ += size;
    if (is_ascii_ || !needs_decoding(line, options_.charset)) return line;
    return decoded_ = decode_text(line, *options_.charset);
  }

 private:
  struct LineEnd {
    std::size_t text_end;
    std::size_t next_begin;
  };

  std::optional<LineEnd> find_end() {
    const std::string_view bytes = buffer_;
    if (!options_.separator.empty()) {
      const std::size_t found = bytes.find(options_.separator, at_);
      if (found == std::string_view::npos) return std::nullopt;
      return LineEnd{found, found + options_.separator.size()};
    }
    if (next_feed_ < at_) next_feed_ = bytes.find('\n', at_);
    if (next_return_ < at_) next_return_ = bytes.find('\r', at_);
    if (next_feed_ < next_return_) return LineEnd{next_feed_, next_feed_ + 1};
    // A closing CR may be half of a CRLF.
    if (next_return_ == std::string_view::npos || (next_return_ + 1 == bytes.size() && !at_end_))
      return std::nullopt;
    return LineEnd{next_return_, next_return_ + (next_feed_ == next_return_ + 1 ? 2 : 1)};
  }

  bool refill() {
    if (at_end_) return false;
    buffer_.erase(0, std::exchange(at_, 0));
    at_end_ = read_block(source_, buffer_) == 0;
    next_feed_ = buffer_.find('\n');
    next_return_ = buffer_.find('\r');
    is_ascii_ = !options_.charset || utf8::is_ascii(buffer_);
    return !at_end_;
  }

  LineOptions options_;
  ByteSource source_;
  std::int64_t position_ = 0;  // Of the next line, in the file.
  std::int64_t last_start_ = INT64_MAX;
  bool counts_bytes_ = true;
  bool at_end_ = false;
  bool is_ascii_ = true;
  std::string buffer_;
  std::string decoded_;
  std::size_t at_ = 0;  // Of the next line, in the buffer.
  std::size_t next_feed_ = std::string_view::npos;
  std::size_t next_return_ = std::string_view::npos;
};

class WholeFileSource final : public RecordSource {
 public:
  WholeFileSource(const OpenSplit& split, std::optional<Charset> charset, bool drop_byte_order_mark) {
    const ByteSource source = open_bytes(split.content, split.file().path);
    while (read_block(source, text_) > 0) {
    }
    bytes_read_ = split.split.length.count() / split.content.weight;
    if (!charset && drop_byte_order_mark && is_marked_as_utf16(text_)) charset = Charset::Utf16;
    if (needs_decoding(text_, charset)) text_ = decode_text(text_, *charset);
    if (drop_byte_order_mark && text_.starts_with(kUtf8ByteOrderMark))
      text_.erase(0, kUtf8ByteOrderMark.size());
  }

  std::optional<std::string_view> next() override {
    return std::exchange(is_read_, true) ? std::nullopt : std::optional<std::string_view>(text_);
  }

 private:
  std::string text_;
  bool is_read_ = false;
};

}  // namespace

std::string line_separator_option(const Options& options) {
  const std::optional<std::string> separator = OptionReader(options).find("lineSep");
  if (separator && separator->empty()) {
    fail(ErrorClass::IllegalArgument, "", "requirement failed: 'lineSep' cannot be an empty string.");
  }
  return separator.value_or("");
}

RecordSourcePtr read_lines(const OpenSplit& split, LineOptions options) {
  return std::make_unique<LineSource>(split, std::move(options));
}

RecordSourcePtr read_whole_file(const OpenSplit& split, std::optional<Charset> charset,
                                bool drop_byte_order_mark) {
  return std::make_unique<WholeFileSource>(split, charset, drop_byte_order_mark);
}

}  // namespace firedrill
