#include "engine/streaming/file_stream.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace firedrill::streaming {
namespace {

Checkpoint open_checkpoint(Session& session, const std::string& location) {
  Runtime& runtime = session.runtime();
  if (location.empty()) return {memory_file_system(), "dbfs:/checkpoint", runtime.seeds.next()};
  const std::string path = runtime.files->qualify(location);
  session.catalog().check_write(path);
  tables::refuse_real_delta(*runtime.files, path);
  return {runtime.files, path, runtime.seeds.next()};
}

}  // namespace

FileStream::FileStream(Session& session, PlanPtr plan, const std::string& checkpoint, Extent extent)
    : session_(session),
      plan_(std::move(plan)),
      source_(stateless_source(plan_)),
      extent_(extent),
      checkpoint_(open_checkpoint(session, checkpoint)) {}

std::vector<std::size_t> FileStream::unseen(const FileTable& listing) const {
  std::vector<std::size_t> files;
  for (std::size_t at = 0; at < listing.files.size(); ++at) {
    if (!checkpoint_.seen().contains(listing.files[at].path)) files.push_back(at);
  }
  std::ranges::stable_sort(files, {}, [&](std::size_t at) { return listing.files[at].modified_micros; });
  return files;
}

std::vector<std::size_t> FileStream::unfinished(const FileTable& listing) const {
  std::map<std::string_view, std::size_t> places;
  for (std::size_t at = 0; at < listing.files.size(); ++at) places[listing.files[at].path] = at;
  const bool skips_missing =
      OptionReader(listing.options)
          .flag("ignoreMissingFiles", session_.conf().flag("spark.sql.files.ignoreMissingFiles"));
  std::vector<std::size_t> files;
  for (const std::string& path : checkpoint_.unfinished()) {
    if (places.contains(path)) {
      files.push_back(places[path]);
    } else if (!skips_missing) {
      fail(ErrorClass::Spark, "FAILED_READ_FILE.FILE_NOT_EXIST",
           fmt::format("The file {} belongs to the unfinished batch {}, but does not exist. Set "
                       "ignoreMissingFiles to go on "
                       "without it.",
                       path, checkpoint_.next_batch()));
    }
  }
  return files;
}

// A rewritten file's rows would come a second time.
void FileStream::refuse_changed_source(const FileTable& listing) const {
  if (!listing.version) return;
  for (const std::string& path : session_.catalog().lasting().latest(listing.roots.front()).removed) {
    if (!checkpoint_.seen().contains(path)) continue;
    fail(ErrorClass::UnsupportedOperation, "DELTA_SOURCE_TABLE_IGNORE_CHANGES",
         fmt::format("Detected a data update in the source table at {}, where a stream expects only appends. "
                     "Restart the "
                     "query with a fresh checkpoint directory.",
                     listing.roots.front()));
  }
}

void FileStream::report_backlog(const FileTable& listing) {
  const std::vector<std::size_t> waiting = unseen(listing);
  Bytes bytes;
  for (const std::size_t at : waiting) bytes = bytes + listing.files[at].length;
  const std::int64_t now = session_.runtime().jobs.now_micros();
  const std::int64_t oldest =
      waiting.empty() ? now : std::min(now, listing.files[waiting.front()].modified_micros);
  backlog_ = {{"STREAMING_BACKLOG_FILES", std::ssize(waiting)},
              {"STREAMING_BACKLOG_BYTES", bytes.count()},
              {"STREAMING_BACKLOG_SECONDS", (now - oldest) / 1'000'000}};
  if (session_.report_backlog) session_.report_backlog(backlog_);
}

std::optional<FileStream::MicroBatch> FileStream::next() {
  if (!listing_ || extent_ == Extent::Endless) {
    listing_ = list_source(session_, *source_);
    refuse_changed_source(*listing_);
  }
  if (checkpoint_.unfinished().empty()) {
    const std::int64_t all = std::ssize(listing_->files);
    const std::int64_t limit =
        extent_ == Extent::Once ? all
                                : OptionReader(source_->stream->options).integer("maxFilesPerTrigger", all);
    std::vector<std::string> paths;
    for (const std::size_t at : unseen(*listing_) | std::views::take(limit))
      paths.push_back(listing_->files[at].path);
    if (!paths.empty()) checkpoint_.begin(std::move(paths));
  }
  report_backlog(*listing_);
  if (checkpoint_.unfinished().empty()) return std::nullopt;
  const FileTablePtr files = tables::pinned_files(*listing_, unfinished(*listing_));
  return MicroBatch{
      checkpoint_.next_batch(),
      with_listings(plan_, [&](const FileTablePtr& table) { return table->stream ? files : table; }),
      std::ssize(files->files)};
}

}  // namespace firedrill::streaming
