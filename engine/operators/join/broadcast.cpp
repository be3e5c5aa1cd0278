#include "engine/operators/join/broadcast.hpp"

namespace firedrill {

Broadcast::Broadcast(std::int64_t id, Batch rows)
    : id_(id), rows_(std::move(rows)), bytes_(unsafe_row_bytes(rows_)) {}

std::shared_ptr<const JoinIndex> Broadcast::read(const Exprs& keys, const Exprs& columns,
                                                 const TaskScope& scope) const {
  scope.log(work::ReadBroadcast{id_, bytes_});
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const JoinIndex>& index = indexes_[keys];
  if (!index) {
    // Not logged: in Spark the driver does it, and which task comes first here depends on the host.
    index = std::make_shared<JoinIndex>(
        rows_, Evaluator(keys, columns, scope.context()).evaluate(rows_),
        keys.empty() ? JoinIndex::Order::OldestFirst : JoinIndex::Order::NewestFirst);
  }
  return index;
}

std::shared_ptr<const Broadcast> make_broadcast(std::int64_t id, const Schema& schema,
                                                std::vector<Batch> rows) {
  if (rows.empty()) rows.push_back(Batch::empty(schema));
  return std::make_shared<Broadcast>(id, concat(rows));
}

}  // namespace firedrill
