#pragma once

#include <memory>
#include <span>

#include "engine/io/write/task_writer.hpp"
#include "engine/io/write_job.hpp"

namespace firedrill {

enum class Replace { Nothing, WrittenPartitions, Everything };

[[nodiscard]] Replace replaced_by(const WriteJob& job);

// Names the tasks' files as Spark does.
NamedFiles name_written_files(const WriteLayout& layout,
                              std::span<const std::shared_ptr<const WrittenFiles>> tasks, Runtime& runtime);
// Puts them. What they replace goes only once all are in place.
void commit_files(const WriteLayout& layout, Replace replace, NamedFiles named, FileSystem& files);

}  // namespace firedrill
