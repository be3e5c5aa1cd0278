#pragma once

#include <functional>
#include <string>

#include "engine/io/file_format.hpp"
#include "engine/values/charset.hpp"
#include "engine/values/text_buffer.hpp"

namespace firedrill {

// Appends whole lines. Each file gets a copy of its own.
using LineWriter = std::function<void(const Batch& rows, TextBuffer& lines)>;

// Files that begin with `header`, compressed as the options say. `extension` is ".csv", say.
OutputFormat text_output(std::string_view extension, const Options& options, Charset charset,
                         std::string header, LineWriter write_lines);

}  // namespace firedrill
