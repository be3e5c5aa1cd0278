#pragma once

#include <memory>
#include <span>

#include "engine/io/write/task_writer.hpp"

namespace firedrill {

enum class Replace { Nothing, WrittenPartitions, Everything };

// Names the tasks' files as Spark does and puts them. What they replace goes only once all are in place.
void commit_files(const WriteLayout& layout, Replace replace,
                  std::span<const std::shared_ptr<const WrittenFiles>> tasks, Runtime& runtime);

}  // namespace firedrill
