#include "engine/streaming/checkpoint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/random.hpp"
#include "engine/base/text.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill::streaming {

Checkpoint::Checkpoint(std::shared_ptr<FileSystem> files, const std::string& location, std::uint64_t salt)
    : files_(std::move(files)), root_(child_path(location, "_firedrill_stream")) {
  if (files_->status(child_path(location, "offsets"))) {
    not_supported(fmt::format("the checkpoint at {}, which real Spark has written", location));
  }
  const std::string id_path = child_path(root_, "id");
  query_id_ = files_->open(id_path).value_or(FileContent{}).all_bytes();
  if (query_id_.empty()) {
    // The file's version makes this a new query to its sink, even where an equal run has been before.
    files_->put(id_path, FileContent::of_bytes(""));
    query_id_ = fmt::format("{:016x}", mix_bits(salt + static_cast<std::uint64_t>(files_->version(id_path))));
    files_->put(id_path, FileContent::of_bytes(query_id_));
  }
  for (; const auto planned = files_->open(path_of("offsets")); ++next_batch_) {
    unfinished_ = split(planned->all_bytes(), '\0');
    seen_.insert(unfinished_.begin(), unfinished_.end());
    if (files_->version(path_of("commits")) == 0) return;
  }
  unfinished_.clear();
}

std::string Checkpoint::path_of(std::string_view kind) const {
  return fmt::format("{}/{}/{}", root_, kind, next_batch_);
}

void Checkpoint::begin(std::vector<std::string> paths) {
  files_->put(path_of("offsets"),
              FileContent::of_bytes(fmt::to_string(fmt::join(paths, std::string_view("\0", 1)))));
  seen_.insert(paths.begin(), paths.end());
  unfinished_ = std::move(paths);
}

void Checkpoint::finish() {
  files_->put(path_of("commits"), FileContent::of_bytes(""));
  unfinished_.clear();
  ++next_batch_;
}

}  // namespace firedrill::streaming
