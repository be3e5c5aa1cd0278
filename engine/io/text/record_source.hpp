#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/io/file_format.hpp"
#include "engine/values/charset.hpp"

namespace firedrill {

// The records of one split, as UTF-8.
class RecordSource {
 public:
  virtual ~RecordSource() = default;
  virtual std::optional<std::string_view> next() = 0;  // Valid until the next call.

  // The bytes of the file that were read since the last call.
  Bytes take_bytes_read() { return Bytes{std::exchange(bytes_read_, 0)}; }

 protected:
  std::int64_t bytes_read_ = 0;
};
using RecordSourcePtr = std::unique_ptr<RecordSource>;

struct LineOptions {
  std::string separator;           // Empty for any of LF, CR and CRLF.
  std::optional<Charset> charset;  // None to leave the bytes as they are.
  bool refuses_utf16 = false;      // For JSON, in which Spark would guess the charset of each line by itself.
};
std::string line_separator_option(const Options& options);

// As Hadoop cuts them: a line belongs to the split in which the byte before it lies. A byte order mark is
// dropped.
RecordSourcePtr read_lines(const OpenSplit& split, LineOptions options);

// One record. With no charset, the byte order mark that is dropped may also be that of UTF-16.
RecordSourcePtr read_whole_file(const OpenSplit& split, std::optional<Charset> charset,
                                bool drop_byte_order_mark);

}  // namespace firedrill
