#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/text/record_source.hpp"

// The jobs that read text files to infer a schema.
namespace firedrill {

// Learns one task's type, record by record.
class TypeLearner {
 public:
  virtual ~TypeLearner() = default;
  virtual void learn(std::string_view record) = 0;
  [[nodiscard]] virtual DataType type() const = 0;
};

using OpenRecords = std::function<RecordSourcePtr(const OpenSplit& split)>;

// The first in the order of the tasks.
std::optional<std::string> find_first_record(const FileTable& table, Runtime& runtime,
                                             const OpenRecords& open);

// Reads all files, or the `samplingRatio` of their records. Gives each task's type.
std::vector<DataType> learn_types(const FileTable& table, Runtime& runtime, const OpenRecords& open,
                                  const std::function<std::unique_ptr<TypeLearner>()>& make_learner);

}  // namespace firedrill
