#include "engine/io/listing/partitions.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "engine/column/builder.hpp"
#include "engine/io/file_format.hpp"
#include "engine/io/listing/partition_values.hpp"
#include "engine/io/store/paths.hpp"

namespace firedrill {
namespace {

// A folder that holds data files.
struct LeafFolder {
  std::vector<PartitionFolder> columns;
  std::string base;  // Where the table begins, as seen from here.
  std::map<std::string_view, const FileStatus*> files;
};
using LeafFolders = std::map<std::string, LeafFolder>;

std::set<std::string> base_paths(const Listing& listing, const Options& options, const FileSystem& files) {
  const std::optional<std::string> given = OptionReader(options).find("basePath");
  if (!given) {
    std::set<std::string> bases;
    for (std::size_t at = 0; at < listing.roots.size(); ++at) {
      const std::string& root = listing.roots[at];
      const bool is_file = std::ranges::contains(listing.files_by_root[at], root, &FileStatus::path);
      bases.insert(is_file ? parent_path(root) : root);
    }
    return bases;
  }
  const std::string base = files.qualify(*given);
  if (!files.status(base).value_or(FileStatus{}).is_directory) {
    fail(ErrorClass::IllegalArgument, "", "Option 'basePath' must be a directory");
  }
  for (const std::string& root : listing.roots) {
    if (is_within(root, base)) continue;
    fail(ErrorClass::IllegalArgument, "",
         fmt::format("Wrong basePath {} for the root path: {}", *given, root));
  }
  return {base};
}

// Walks up to a base path, or to the first plain folder above a column.
void parse_leaf(const std::string& path, const std::set<std::string>& bases, LeafFolder& leaf) {
  for (leaf.base = path; !bases.contains(leaf.base) && !is_root(leaf.base);
       leaf.base = parent_path(leaf.base)) {
    std::optional<PartitionFolder> column = parse_partition_folder(file_name(leaf.base));
    if (!column && !leaf.columns.empty()) break;
    if (column) leaf.columns.insert(leaf.columns.begin(), *std::move(column));
  }
}

// Only the folders that have columns.
LeafFolders partition_folders(const Listing& listing, const std::set<std::string>& bases) {
  LeafFolders leaves;
  for (const FileStatus& file : listing.files_by_root | std::views::join) {
    const auto [leaf, is_new] = leaves.try_emplace(parent_path(file.path));
    if (is_new) parse_leaf(leaf->first, bases, leaf->second);
    leaf->second.files.emplace(file.path, &file);
  }
  std::erase_if(leaves, [](const auto& leaf) { return leaf.second.columns.empty(); });
  return leaves;
}

void check_one_layout(const LeafFolders& leaves) {
  std::set<std::string> bases;
  std::map<std::string, std::string> folder_by_layout;
  for (const auto& [path, leaf] : leaves) {
    bases.insert(leaf.base);
    const auto names = leaf.columns | std::views::transform(&PartitionFolder::column);
    folder_by_layout.emplace(to_lower(fmt::to_string(fmt::join(names, ", "))), path);
  }
  if (bases.size() > 1) {
    fail(ErrorClass::Runtime, "CONFLICTING_DIRECTORY_STRUCTURES",
         fmt::format("Conflicting directory structures detected.\nSuspicious paths:\n\n\t{}\n\nIf they are "
                     "partition directories, set \"basePath\" to the root of the table. If they are several "
                     "tables, load each and union them.",
                     fmt::join(bases, "\n\t")));
  }
  if (folder_by_layout.size() > 1) {
    std::string layouts;
    for (const auto& [names, path] : folder_by_layout) layouts += fmt::format("\t{} in {}\n", names, path);
    fail(ErrorClass::Runtime, "CONFLICTING_PARTITION_COLUMN_NAMES",
         fmt::format("Conflicting partition column names detected:\n\n{}\nData files belong in leaf "
                     "directories, and directories of one level must name the same column.",
                     layouts));
  }
}

PartitionedFiles unpartitioned(const Listing& listing, const ReadRequest& request, const Conf& conf,
                               bool recursive) {
  PartitionedFiles result;
  for (const std::string& name : request.partition_columns) {
    result.schema.push_back((*request.schema)[find_field(*request.schema, name, conf).value()]);
  }
  result.values = Batch::empty(result.schema);
  if (!result.schema.empty()) return result;
  std::set<std::string_view> seen;  // A path that is named twice is read twice, but for a recursive lookup.
  for (std::size_t at = 0; at < listing.roots.size(); ++at) {
    const std::string& root = listing.roots[at];
    for (const FileStatus& file : listing.files_by_root[at]) {
      if (recursive ? seen.insert(file.path).second : file.path == root || parent_path(file.path) == root) {
        result.files.push_back(file);
      }
    }
  }
  result.values.rows = std::ssize(result.files);
  return result;
}

Field partition_field(const std::string& name, const Column& texts, const ReadRequest& request,
                      const Conf& conf) {
  if (const auto given = request.schema ? find_field(*request.schema, name, conf) : std::nullopt) {
    Field field = (*request.schema)[*given];
    field.nullable = true;
    return field;
  }
  const bool infers = conf.flag("spark.sql.sources.partitionColumnTypeInference.enabled");
  return {name, infers ? infer_partition_type(texts) : TypeKind::String};
}

}  // namespace

PartitionedFiles discover_partitions(const Listing& listing, const ReadRequest& request,
                                     const FileSystem& files, const Conf& conf) {
  const bool recursive = OptionReader(request.options).flag("recursiveFileLookup", false);
  const LeafFolders leaves =
      recursive ? LeafFolders() : partition_folders(listing, base_paths(listing, request.options, files));
  if (leaves.empty()) return unpartitioned(listing, request, conf, recursive);
  check_one_layout(leaves);

  PartitionedFiles result;
  Rows leaf_of_file;
  for (const auto& [index, leaf] : leaves | std::views::values | std::views::enumerate) {
    for (const FileStatus* file : leaf.files | std::views::values) result.files.push_back(*file);
    leaf_of_file.resize(result.files.size(), static_cast<RowIndex>(index));
  }
  result.values.rows = std::ssize(result.files);
  for (const auto& [index, first] : leaves.begin()->second.columns | std::views::enumerate) {
    ColumnBuilder builder(TypeKind::String);
    for (const LeafFolder& leaf : leaves | std::views::values) builder.append(leaf.columns[index].value);
    const Column texts = builder.finish();
    result.schema.push_back(partition_field(first.column, texts, request, conf));
    result.values.columns.push_back(take(partition_values(texts, result.schema.back(), conf), leaf_of_file));
  }
  return result;
}

}  // namespace firedrill
