#pragma once

#include <map>
#include <mutex>

#include "engine/operators/join/join_index.hpp"
#include "engine/operators/operator.hpp"

namespace firedrill {

class Broadcast {
 public:
  Broadcast(std::int64_t id, Batch rows);

  // Logs the fetch. `columns` name the rows' columns for `keys`.
  [[nodiscard]] std::shared_ptr<const JoinIndex> read(const Exprs& keys, const Exprs& columns,
                                                      const TaskScope& scope) const;

 private:
  std::int64_t id_;
  Batch rows_;
  Bytes bytes_;
  mutable std::mutex mutex_;
  mutable std::map<Exprs, std::shared_ptr<const JoinIndex>> indexes_;
};

}  // namespace firedrill
