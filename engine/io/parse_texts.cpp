#include "engine/io/parse_texts.hpp"

#include "engine/expr/build.hpp"

namespace firedrill {

Table parse_texts(ReadRequest request, std::span<const std::string> texts, const Conf& conf) {
  // The texts become one file, cut by a byte that UTF-8 never holds.
  const std::string separator = "\xFF";
  std::string bytes;
  for (const std::string& text : texts) bytes.append(text).append(separator);
  const std::unique_ptr<JobRunner> jobs = make_inline_runner();
  Runtime runtime{.conf = conf, .files = memory_file_system(), .jobs = *jobs};
  request.paths = {runtime.files->qualify("memory:/texts")};
  runtime.files->put(request.paths[0], FileContent::of_bytes(std::move(bytes)));
  for (const char* name : {"multiline", "encoding", "charset"}) request.options.erase(name);
  request.options["linesep"] = separator;

  ScanRequest scan{.table = open_table(request, runtime)};
  const Schema schema = scan.table->schema();
  scan.columns = new_attributes(schema);
  std::vector<FileSplit> whole;
  for (const FileStatus& file : scan.table->files) whole.push_back({.length = file.length});
  WorkProfile profile;
  EvalContext context;
  const StreamPtr rows = read_splits(scan, whole, *runtime.files, conf, profile, context);
  std::vector<Batch> batches{Batch::empty(schema)};
  while (std::optional<Batch> batch = rows->next()) batches.push_back(*std::move(batch));
  return {schema, concat(batches)};
}

}  // namespace firedrill
