// Commands for views and for the cache.
#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/session/commands.hpp"

namespace firedrill {
namespace {

PlanPtr table_plan(Session& session, const ast::Path& name) {
  return session.analyze(ast::make_relation(ast::Table{name}));
}

ast::RelationPtr view_query(Session& session, const sql::CreateView& command) {
  if (!command.query) {
    ReadRequest request{
        .format = command.source.format, .options = command.source.options, .schema = command.source.schema};
    if (const auto path = request.options.extract("path")) request.paths = {path.mapped()};
    return resolved(session.read(request));
  }
  if (!command.columns) return command.query;
  const std::size_t given = session.analyze(command.query)->output().size();
  if (given != command.columns->size()) {
    fail_analysis(given > command.columns->size()
                      ? "CREATE_VIEW_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS"
                      : "CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS",
                  fmt::format("Cannot create view {}: it names {} columns, and its query has {}.",
                              backquoted(command.name), command.columns->size(), given));
  }
  return ast::make_relation(ast::Rename{.columns = command.columns}, {command.query});
}

void refuse_temp_views(const Catalog& catalog, const TableName& view, const ast::RelationPtr& relation) {
  if (const auto* table = relation->as<ast::Table>(); table != nullptr && catalog.is_temp_view(table->name)) {
    fail_analysis(
        "INVALID_TEMP_OBJ_REFERENCE",
        fmt::format(
            "Cannot create the persistent object {} of the type VIEW because it references to the temporary "
            "object {} of the type VIEW.",
            view.quoted(), backquoted(table->name)));
  }
  if (relation->as<ast::With>() != nullptr) return;  // Its names may hide those of views.
  for (const ast::RelationPtr& input : relation->inputs) refuse_temp_views(catalog, view, input);
}

void create_lasting_view(Catalog& catalog, const sql::CreateView& command, ViewDefinition view) {
  const TableName name = catalog.table_name(command.name);
  if (const TableDefinition* existing = catalog.metastore().find(name)) {
    if (command.if_not_exists) return;
    if (!command.replace || !existing->view) table_exists(name);
  }
  catalog.check_view(name.path(), view);
  refuse_temp_views(catalog, name, view.query);
  catalog.database_to_create_in(name).tables[name.table] = {.comment = command.source.comment,
                                                            .view = std::move(view)};
}

}  // namespace

void run(Session& session, const sql::CreateView& command) {
  Catalog& catalog = session.catalog();
  ViewDefinition view = catalog.view_of(view_query(session, command));
  if (command.scope == sql::CreateView::Scope::Lasting)
    return create_lasting_view(catalog, command, std::move(view));
  const ast::Path name = temp_view_path(command.name, command.scope == sql::CreateView::Scope::Global);
  if (catalog.is_temp_view(name)) {
    catalog.check_view(name, view);
  } else {
    session.analyze(view.query);
  }
  catalog.add_temp_view(name, std::move(view), command.replace);
}

ast::Path temp_view_path(const ast::Path& name, bool global) {
  if (name.size() > 1) {
    fail_analysis("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS",
                  fmt::format("CREATE TEMPORARY VIEW or the corresponding Dataset APIs only accept "
                              "single-part view names, but got: {}.",
                              backquoted(name)));
  }
  return global ? ast::Path{std::string(kGlobalTempDatabase), name[0]} : name;
}

bool Session::drop_temp_view(const ast::Path& name) {
  const std::optional<ViewDefinition> view = catalog_->remove_temp_view(name);
  const auto* frame = view ? view->query->as<ast::Resolved>() : nullptr;
  if (frame != nullptr) queries_.uncache(frame->plan);
  return view.has_value();
}

void run(Session& session, const sql::Cache& command) {
  if (command.query) {
    run(session,
        sql::CreateView{
            .name = command.table, .scope = sql::CreateView::Scope::Temporary, .query = command.query});
  }
  const PlanPtr plan = table_plan(session, command.table);
  session.queries().cache(plan, {});
  if (!command.lazy) session.count(plan);
}

void run(Session& session, const sql::Uncache& command) {
  if (command.table.empty()) return session.queries().uncache_if([](const PlanPtr&) { return true; });
  if (!command.if_exists || session.catalog().exists(command.table))
    session.queries().uncache(table_plan(session, command.table));
}

void refresh_table(Session& session, const TableName& name) {
  session.catalog().refresh(name);
  refresh_caches(session);
}

void refresh_caches(Session& session) {
  session.queries().uncache_if([&](const PlanPtr& cached) {
    try {
      session.catalog().up_to_date(cached);
      return false;
    } catch (const SparkError& error) {
      if (error.condition() != "DELTA_SCHEMA_CHANGE_SINCE_ANALYSIS") throw;
      return true;
    }
  });
  session.queries().recache([&](const PlanPtr& cached) { return session.catalog().up_to_date(cached); });
}

void run(Session& session, const sql::Refresh& command) {
  if (session.catalog().is_temp_view(command.table)) not_supported("REFRESH TABLE on a temporary view");
  session.catalog().table(command.table);
  refresh_table(session, session.catalog().table_name(command.table));
}

}  // namespace firedrill
