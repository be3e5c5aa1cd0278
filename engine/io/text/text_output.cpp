#include "engine/io/text/text_output.hpp"

#include "engine/io/text/compression.hpp"

namespace firedrill {
namespace {

class TextEncoder final : public FileEncoder {
 public:
  TextEncoder(std::unique_ptr<StagedFile> file, bool keeps_weight, Charset charset, std::string_view header,
              LineWriter write_lines)
      : file_(std::move(file)),
        keeps_weight_(keeps_weight),
        charset_(charset),
        write_lines_(std::move(write_lines)) {
    lines_ += header;
  }

  void write(const Batch& rows) override {
    write_lines_(rows, lines_);
    flush();
    rows_ += rows.rows;
    full_size_rows_ += rows.full_size_rows();
  }

  FileContent finish() override {
    flush();
    FileContent content = file_->finish();
    if (keeps_weight_ && rows_ > 0)
      content.weight = std::max<std::int64_t>(1, (full_size_rows_ + rows_ / 2) / rows_);
    return content;
  }

 private:
  void flush() {
    if (lines_.size() == 0) return;
    charset_ == Charset::Utf8 ? file_->append(lines_.view())
                              : file_->append(encode_text(lines_.view(), charset_));
    if (charset_ == Charset::Utf16) charset_ = Charset::Utf16Big;  // One byte order mark is enough.
    lines_.clear();
  }

  std::unique_ptr<StagedFile> file_;
  bool keeps_weight_;
  Charset charset_;
  TextBuffer lines_;
  LineWriter write_lines_;
  std::int64_t rows_ = 0;
  std::int64_t full_size_rows_ = 0;
};

}  // namespace

OutputFormat text_output(std::string_view extension, const Options& options, Charset charset,
                         std::string header, LineWriter write_lines) {
  const std::string_view codec =
      codec_extension(OptionReader(options).find("compression", "codec").value_or("none"));
  const auto open = [codec, charset, header = std::move(header), write_lines = std::move(write_lines)](
                        const FileSystem& files, const std::string& path) {
    return std::make_unique<TextEncoder>(compressing(files.stage(path), codec), files.holds_virtual_files(),
                                         charset, header, write_lines);
  };
  return {std::string(extension) + std::string(codec), work::Operation::FormatText, open};
}

}  // namespace firedrill
