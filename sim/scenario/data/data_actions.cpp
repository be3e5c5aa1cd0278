#include "sim/scenario/data/data_actions.hpp"

#include <fmt/format.h>

#include "sim/scenario/data/values.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

action::ChangeFiles change_files(std::string description, std::function<void()> apply) {
  return {std::move(description), [apply = std::move(apply)](Instant) { apply(); }};
}

std::int64_t read_file_number(const yaml::Node& node, const Dataset& dataset) {
  const std::int64_t file = yaml::read_integer(node, 0);
  if (file >= dataset.numbered_files()) {
    reject_use_of(dataset.location(), node.place,
                  fmt::format("there is no file {}: files count from 0, so the last is {}", file,
                              dataset.numbered_files() - 1));
  }
  return file;
}

// What hot_key and bad_value have in common.
struct ValueChange {
  std::shared_ptr<Dataset> dataset;
  std::size_t field = 0;
  Column value;
  std::string text;
};

ValueChange read_value_change(const yaml::Fields& fields, Tables& tables) {
  ValueChange change{.dataset = tables.changeable_dataset(fields.need("data"))};
  const GeneratedRows& rows = tables.rows(fields.need("data"));
  const yaml::Node& value = fields.need_even_null("value");
  change.field = rows.field_named(fields.need("column"));
  change.value = read_value(value, rows.schema[change.field].type);
  const std::string shown = change.value.type().is_numeric() ? value.scalar : in_quotes(value.scalar);
  change.text =
      fmt::format("{} = {}", rows.schema[change.field].name, change.value.is_null(0) ? "NULL" : shown);
  return change;
}

Action read_file_fault(const yaml::Fields& fields, Tables& tables, std::string_view outcome,
                       void (Dataset::*fault)(std::int64_t)) {
  const std::shared_ptr<Dataset> dataset = tables.dataset(fields.need("data"));
  const std::int64_t file = read_file_number(fields.need("file"), *dataset);
  return change_files(fmt::format("file {} of {} is {}", file, dataset->location(), outcome),
                      [=] { ((*dataset).*fault)(dataset->file_numbered(file)); });
}

}  // namespace

Action read_hot_key(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "hot_key");
  const ValueChange change = read_value_change(fields, scope.tables);
  const std::int64_t rows = yaml::read_integer(fields.need("rows"), 1);
  std::int64_t& taken = scope.hot_rows[{change.dataset.get(), change.field}];
  if (const std::int64_t left = change.dataset->generated_rows() - taken; rows > left) {
    reject_use_of(change.dataset->location(), fields.need("rows").place,
                  fmt::format("only {} rows can take the value; use add_files for new rows", left));
  }
  taken += rows;
  return change_files(
      fmt::format("{} in {} rows of {}", change.text, fmt::group_digits(rows), change.dataset->location()),
      [=] { change.dataset->set_hot_key(change.field, change.value, rows); });
}

Action read_bad_value(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "bad_value");
  const ValueChange change = read_value_change(fields, scope.tables);
  const yaml::Node* number = fields.find("file");
  const std::int64_t file =
      number != nullptr ? read_file_number(*number, *change.dataset) : change.dataset->numbered_files() / 2;
  if (!change.dataset->has_rows(change.dataset->file_numbered(file)))
    reject_use_of(change.dataset->location(), node.place,
                  fmt::format("file {} has no rows; name another", file));
  return change_files(
      fmt::format("{} in one row of file {} of {}", change.text, file, change.dataset->location()), [=] {
        change.dataset->set_bad_value(change.field, change.value, change.dataset->file_numbered(file));
      });
}

Action read_delete_file(const yaml::Node& node, EventScope& scope) {
  return read_file_fault({node, "delete_file"}, scope.tables, "deleted", &Dataset::delete_file);
}

Action read_malformed_file(const yaml::Node& node, EventScope& scope) {
  return read_file_fault({node, "malformed_file"}, scope.tables, "malformed", &Dataset::corrupt_file);
}

Action read_add_files(const yaml::Node& node, EventScope& scope) {
  const yaml::Fields fields(node, "add_files");
  const std::shared_ptr<Dataset> dataset = scope.tables.changeable_dataset(fields.need("data"));
  const FileGroup files = scope.tables.more_files(fields.need("data"), fields.need("rows"),
                                                  fields.find("files"), fields.find("columns"));
  std::string description = fmt::format("{} more rows arrive in {}",
                                        fmt::group_digits(files.rows->shape.full_rows), dataset->location());
  // An event that repeats brings new files each time.
  scope.added_files = files.files;
  return change_files(std::move(description), [&tables = scope.tables, dataset, files, name = node.at("data"),
                                               columns = yaml::find_path(node.at("columns"), {}),
                                               first = std::optional(dataset->plan(files))]() mutable {
    dataset->publish(first ? *first : dataset->plan(tables.same_again(*name, files, columns.get())));
    first.reset();
  });
}

}  // namespace firedrill::sim
