// The listings of tables' files that a session remembers, and how a plan gets newer ones.
#include "engine/catalog/catalog.hpp"
#include "engine/expr/build.hpp"

namespace firedrill {

PlanPtr file_relation(std::shared_ptr<const FileTable> table) {
  Exprs columns = new_attributes(table->schema());
  return make_plan(FileRelation{.columns = std::move(columns), .table = std::move(table)});
}

PlanPtr with_listings(const PlanPtr& plan, const std::function<FileTablePtr(const FileTablePtr&)>& listing) {
  const ExprRewrite in_subquery = [&](const ExprPtr& expr) {
    const auto* subquery = expr->as<Subquery>();
    const PlanPtr inner = subquery != nullptr ? with_listings(subquery->plan, listing) : nullptr;
    if (!inner || inner == subquery->plan) return expr;
    Expr changed = *expr;
    changed.node = Subquery{subquery->kind, inner};
    return make_expr(std::move(changed));
  };
  return rewrite_up(plan, [&](const PlanPtr& node) {
    const auto* relation = node->as<FileRelation>();
    if (relation == nullptr)
      return with_expressions(node, [&](const ExprPtr& expr) { return rewrite_up(expr, in_subquery); });
    FileTablePtr files = listing(relation->table);
    return files == relation->table ? node : make_plan(FileRelation{relation->columns, std::move(files)});
  });
}

std::shared_ptr<const FileTable> Catalog::files_of(const TableName& name) {
  const TableDefinition definition = table(name.path());
  std::shared_ptr<const FileTable>& listing = listings_[name.text()];
  if (definition.format == tables::kLastingFormat) {
    const bool is_current = listing && listing->version && listing->roots.front() == definition.location &&
                            lasting().is_current(*listing);
    if (!is_current) listing = lasting().open(definition.location, name.text());
  } else if (!listing) {
    check_plain_files(definition.location);
    listing = open_table({.format = definition.format,
                          .paths = {definition.location},
                          .options = definition.options,
                          .schema = definition.schema,
                          .table = name.text(),
                          .partition_columns = definition.partition_by},
                         runtime_);
  }
  return listing;
}

void Catalog::refresh(const TableName& name) {
  listings_.erase(name.text());
  refreshed_[name.text()] = name;
}

FileTablePtr Catalog::relisted(const FileTablePtr& old) {
  if (old->pinned || old->stream) return old;
  if (old->version) return lasting().renewed(old);
  const auto name = refreshed_.find(old->name);
  const TableDefinition* definition = name != refreshed_.end() ? metastore_->find(name->second) : nullptr;
  if (definition == nullptr || definition->view) return old;
  const FileTablePtr listing = files_of(name->second);
  if (listing->partition_schema != old->partition_schema) return old;
  if (listing->data_schema == old->data_schema) return listing;
  // The plan keeps the columns that it was analysed with.
  auto files = std::make_shared<FileTable>(*listing);
  files->data_schema = old->data_schema;
  return files;
}

PlanPtr Catalog::up_to_date(const PlanPtr& plan) {
  return with_listings(plan, [&](const FileTablePtr& old) { return relisted(old); });
}

}  // namespace firedrill
