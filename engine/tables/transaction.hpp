#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/catalog/catalog.hpp"
#include "engine/session/session.hpp"

namespace firedrill::tables {

// A lasting table that a statement changes.
struct Target {
  std::string root;
  std::optional<TableName> name;  // None if it is given by its path.
};
std::optional<Target> find_target(Session& session, const ast::Path& name);  // None if it is of another kind.
Target need_target(Session& session, const ast::Path& name);

// What becomes of a row on its way to the files.
enum class Fate { Kept, Inserted, Updated, Deleted, Unused, OutOfBounds };
ExprPtr fate_literal(Fate fate);

// One statement on one table. Nothing shows until commit(), which takes no virtual time, so a statement that
// fails or is interrupted leaves no trace. Statements that overlap are checked against each other then.
class Transaction {
 public:
  Transaction(Session& session, Target target, std::string operation, const Options& options = {});

  [[nodiscard]] Session& session() const { return session_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] bool table_exists() const { return exists_; }
  [[nodiscard]] bool is_repeat() const;  // Its txnAppId has written this txnVersion already.
  [[nodiscard]] const Shape& shape() const { return shape_; }
  void reshape(Shape shape);

  // The table as the statement found it. Its columns follow shape(), and are the same in every scan.
  [[nodiscard]] const FileRelation& relation();
  [[nodiscard]] PlanPtr scan(std::span<const std::size_t> files);
  // The files that may hold rows which meet the condition, or all for null. The statement depends on them.
  std::vector<std::size_t> read(const ExprPtr& condition);
  void remove(std::span<const std::size_t> files);
  void remove_partitions_written();
  void remember_copied(std::vector<std::string> paths) { entry_.copied = std::move(paths); }

  // Runs a job that writes a value for each column. `fate` is a Fate for each row of `rows`.
  void write(const PlanPtr& rows, const Exprs& values, const ExprPtr& fate);
  [[nodiscard]] std::int64_t rows(Fate fate) const { return tally_.at(static_cast<std::size_t>(fate)); }

  void commit();
  void refresh_readers();  // After it: the session's listings and caches.

  using Tally = std::array<std::int64_t, 6>;  // By Fate. Like count(), it ignores weights.

 private:
  [[nodiscard]] std::vector<std::size_t> in_scope(const FileTable& table) const;
  void check_against(const LogEntry& other) const;

  Session& session_;
  Target target_;
  Options options_;
  Snapshot snapshot_;
  bool exists_ = false;
  Shape shape_;
  Shape found_shape_;
  FileTablePtr found_files_;
  std::optional<FileRelation> relation_;
  Exprs scope_;                                            // Filters on the partitions that it has read.
  std::optional<std::set<std::string>> replaced_folders_;  // Of a dynamic overwrite, which reads no others.
  LogEntry entry_;
  NamedFiles written_;
  Tally tally_{};
};

// tallied_write.cpp: wraps a job. Rows have one more column, their Fate; `tally` is added to at the commit.
std::shared_ptr<WriteJob> tallied(std::shared_ptr<WriteJob> job, const Schema& schema,
                                  Transaction::Tally& tally);

}  // namespace firedrill::tables
