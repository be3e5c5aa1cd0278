#include "sim/scenario/data/tables.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/store/paths.hpp"
#include "engine/sql/parser.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::int64_t kMaxRows = 10'000'000'000'000;
constexpr std::int64_t kMaxExistingRows = 200'000'000;  // In one table, after scaling.
constexpr std::int64_t kMaxFiles = 1'000'000;           // In all tables together.
constexpr std::int64_t kMaxRowBytes = 65'536;
constexpr std::size_t kMaxColumns = 1000;
constexpr int kMaxReferenceDepth = 64;
constexpr std::int64_t kRowsAtDefaultScale = 2'000'000;

constexpr std::int64_t kLargestDefaultScale = 1'000'000'000;

bool names_a_table(const yaml::Node& key) { return key.text().find_first_of("/:") == std::string::npos; }

std::vector<std::string> read_table_name(const yaml::Node& key) {
  try {
    if (auto name = sql::parse_table_name(to_lower(key.text())); name.size() <= 3) return name;
  } catch (const SparkError&) {  // NOLINT(bugprone-empty-catch): rejected below.
  }
  key.reject_as_not("a path such as s3://shop/orders/, or a table name such as main.sales.orders");
}

std::vector<yaml::Entry> column_entries(const yaml::Node& columns) {
  std::vector<yaml::Entry> entries = columns.present_entries();
  if (entries.empty() || entries.size() > kMaxColumns) {
    reject(columns.place, fmt::format("a table has from 1 to the limit of {} columns", kMaxColumns));
  }
  std::set<std::string> names;
  for (const auto& [name, description] : entries) {
    if (!names.insert(to_lower(name->text())).second) {
      reject(name->place, fmt::format("column {} differs from an earlier one only in case; rename it",
                                      in_quotes(name->text())));
    }
  }
  return entries;
}

}  // namespace

Tables::Tables(const yaml::Node* data, DataOptions options, const Confinement& confinement,
               std::shared_ptr<FileSystem> store)
    : options_(std::move(options)), store_(std::move(store)) {
  if (data == nullptr) return;
  for (const yaml::Entry& written : data->present_entries()) {
    if (!attempt([&] { add_entry(written, confinement); }))
      attempt([&] { doubt(location_of(*written.key)); });
  }
  scale_ = options_.scale ? *options_.scale : default_scale();
  for (const yaml::NodePtr& event : options_.events) {
    if (const yaml::NodePtr hot_key = event->at("hot_key")) attempt([&] { pin(*hot_key); });
  }

  std::vector<std::string> unread;
  for (auto& [location, entry] : entries_) {
    const bool as_they_are = entry.own && (entry.size.rows == 0 || !entry.own->are_parquet());
    if (attempt([&] { as_they_are ? store_own_files(entry) : store_rows(entry); })) continue;
    doubt(location);
    unread.push_back(location);
  }
  for (const std::string& location : unread) entries_.erase(location);
  attempt([&] { expect_daily_files(); });
  if (!has_mistakes()) add_days_until({});
}

std::vector<NamedTable> Tables::named_tables() const {
  std::vector<NamedTable> tables;
  for (const auto& [location, entry] : entries_) {
    if (!entry.table_name.empty()) tables.push_back({entry.table_name, location});
  }
  return tables;
}

std::int64_t Tables::largest_weight() const {
  std::int64_t weight = 1;
  for (const auto& [location, entry] : entries_) weight = std::max(weight, entry.dataset->largest_weight());
  return weight;
}

std::shared_ptr<Dataset> Tables::dataset(const yaml::Node& name) { return find(name).dataset; }

std::shared_ptr<Dataset> Tables::changeable_dataset(const yaml::Node& name) {
  Entry& entry = find(name);
  if (std::exchange(entry.shows_own_files, false)) {
    entry.dataset->remove_own_files();
    store_rows(entry);
  }
  return entry.dataset;
}

const GeneratedRows& Tables::rows(const yaml::Node& name) { return *rows_at(find(name), scale_, name.place); }

FileGroup Tables::more_files(const yaml::Node& name, const yaml::Node& rows, const yaml::Node* files,
                             const yaml::Node* columns) {
  Entry& entry = find(name);
  const Size size = read_size(&rows, files, rows.place);
  const std::int64_t scale = entry.own ? this->rows(name).shape.weight() : scale_;
  const std::int64_t salt = entry.dataset->files();
  return cut_into_files(std::make_shared<const GeneratedRows>(generate(entry, size, scale, columns, salt)),
                        generate(entry, size, 1, columns, salt), size);
}

Tables::Size Tables::read_size(const yaml::Node* rows, const yaml::Node* files, const Place& place) {
  return {.rows = rows != nullptr ? yaml::read_integer(*rows, 0, kMaxRows) : 0,
          .files = files != nullptr ? yaml::read_integer(*files, 1, kMaxFiles) : 0,
          .place = rows != nullptr ? rows->place : place};
}

void Tables::add_entry(const yaml::Entry& written, const Confinement& confinement) {
  const yaml::Fields fields(*written.value, "a data entry");
  const std::string location = location_of(*written.key);
  Entry entry{.key = written.key, .dataset = std::make_shared<Dataset>(store_, location)};
  if (names_a_table(*written.key)) entry.table_name = read_table_name(*written.key);

  const yaml::Entry* source = fields.one_of({"columns", "from"});
  if (source == nullptr)
    reject(written.value->place, "a data entry needs 'rows' and 'columns', or else 'from'");
  if (source->key->scalar == "from") {
    entry.own.emplace(*source->value, confinement);
  } else {
    entry.columns = source->value.get();
  }
  const bool has_size = attempt([&] {
    if (const yaml::Entry* size = fields.one_of({"rows", "per_day"});
        size != nullptr && size->key->scalar == "per_day")
      return read_daily(*size->value, fields.find("files"), entry);
    entry.size = read_size(entry.own ? fields.find("rows") : &fields.need("rows"), fields.find("files"),
                           written.key->place);
  });
  if (!has_size) {  // Its columns can still be checked.
    entry.size = {.rows = entry.own ? 0 : 1, .place = written.key->place};
    doubt(location);
  }
  if (!entries_.emplace(location, std::move(entry)).second) {
    reject(written.key->place, "an earlier entry has the same location; keep one");
  }
}

std::string data_location(const FileSystem& store, const yaml::Node& name) {
  if (!names_a_table(name)) return store.qualify(name.text());
  return store.qualify(fmt::format("/tables/{}", fmt::join(read_table_name(name), ".")));
}

std::string Tables::location_of(const yaml::Node& name) const { return data_location(*store_, name); }

Tables::Entry& Tables::find(const yaml::Node& name) {
  if (const auto found = entries_.find(location_of(name)); found != entries_.end()) return found->second;
  yaml::Keys names;
  for (const auto& [location, entry] : entries_) names.push_back(entry.key->scalar);
  reject_use_of(is_doubted(name.text()) ? name.text() : location_of(name), name.place,
                fmt::format("there is no entry {} under 'data'{}", in_quotes(name.text()),
                            yaml::suggestion(name.text(), names)));
}

std::int64_t Tables::default_scale() {
  std::map<const Entry*, Int128> totals;
  for (const auto& [location, entry] : entries_) totals[&entry] = planned_rows(entry);
  for (const yaml::NodePtr& event : options_.events) {
    const yaml::NodePtr added = event->at("add_files");
    if (!added || !added->at("data") || !added->at("rows")) continue;
    attempt([&] {
      const yaml::NodePtr every = yaml::find_path(event, {"every"});
      const std::int64_t times =
          every ? options_.until / std::max<Duration>(yaml::read_duration(*every), std::chrono::seconds(1))
                : 1;
      totals[&find(*added->at("data"))] +=
          Int128{std::max<std::int64_t>(times, 1)} * yaml::read_integer(*added->at("rows"), 0, kMaxRows);
    });
  }
  std::int64_t scale = 1;
  for (const auto& [entry, rows] : totals) {
    while (!entry->own && rows > kRowsAtDefaultScale * scale && scale < kLargestDefaultScale) scale *= 10;
  }
  return scale;
}

// Follows the column's references to the sequence that its values come from.
void Tables::pin(const yaml::Node& hot_key) {
  const yaml::NodePtr written = hot_key.at("value");
  const auto value = written ? yaml::parse_integer(written->scalar) : std::nullopt;
  const yaml::Node* link = &hot_key;
  for (int depth = 0; value && link != nullptr && depth < kMaxReferenceDepth; ++depth) {
    const yaml::NodePtr data = link->at("data");
    const yaml::NodePtr column = link->at("column");
    if (!data || !column) return;
    const Entry& entry = find(*data);
    pins_[{entry.dataset->location(), column->text()}].push_back(*value);
    const yaml::NodePtr description = entry.own ? nullptr : entry.columns->at(column->text());
    link = description ? description->at("references").get() : nullptr;
  }
}

std::shared_ptr<const GeneratedRows> Tables::rows_at(Entry& entry, std::int64_t scale,
                                                     const Place& wanted_at) {
  const auto [known, is_new] = entry.rows_by_scale.try_emplace(entry.own ? 1 : scale);
  if (known->second) return known->second;
  if (!is_new) reject(wanted_at, "these references run in a circle; use 'between' for one of them");
  if (++depth_ > kMaxReferenceDepth) {
    reject(wanted_at,
           fmt::format("references are chained beyond the limit of {} tables", kMaxReferenceDepth));
  }
  const bool is_made = attempt([&] {
    known->second = std::make_shared<const GeneratedRows>(
        entry.own ? own_rows(entry) : generate(entry, entry.size, scale, nullptr, 0));
  });
  --depth_;
  if (is_made) return known->second;
  entry.rows_by_scale.erase(known);
  give_up();
}

GeneratedRows Tables::own_rows(const Entry& entry) {
  const Table sample = entry.own->read_rows("scaling, changing or referring to rows");
  if (entry.size.rows != 0 && (entry.size.rows < sample.rows.rows || sample.rows.rows == 0)) {
    reject(entry.size.place,
           fmt::format("'rows' can only scale a sample up, and this one has {} rows", sample.rows.rows));
  }
  return scaled_sample(sample, std::max(entry.size.rows, sample.rows.rows));
}

GeneratedRows Tables::generate(Entry& entry, const Size& size, std::int64_t scale, const yaml::Node* changes,
                               std::int64_t salt) {
  const bool is_addition = &size != &entry.size;
  const std::string& location = entry.dataset->location();
  const RandomStream random = RandomStream(options_.seed).derive("data").derive(location).derive(salt);
  const GeneratedRows* base = is_addition ? rows_at(entry, scale, size.place).get() : nullptr;
  if (is_addition && entry.own && base->shape.rows == 0)
    reject(size.place, "there are no rows to model more files on");

  std::vector<yaml::Entry> descriptions =
      entry.own ? std::vector<yaml::Entry>(base->schema.size()) : column_entries(*entry.columns);
  if (changes != nullptr) {
    for (const yaml::Entry& change : changes->present_entries())
      descriptions[base->field_named(*change.key)] = change;
  }

  GeneratedRows rows{.shape = Shape::at_scale(size.rows, std::max<std::int64_t>(size.files, 1), scale)};
  const auto find_table = [&](const yaml::Node& name) -> const GeneratedRows& {
    Entry& parent = find(name);
    return &parent == &entry && !is_addition ? rows : *rows_at(parent, scale, name.place);
  };
  for (const auto& [key, description] : descriptions) {
    const std::size_t field = rows.schema.size();
    const std::string name = is_addition ? base->schema[field].name : key->text();
    ColumnScope scope{.earlier = rows,
                      .random = random.derive(name),
                      .pinned = pins_[{location, name}],
                      .find_table = find_table};
    if (is_addition) {
      scope.rows_before = entry.dataset->generated_rows();
      scope.default_type = base->schema[field].type;
    }
    if (!attempt([&] {
          rows.columns.push_back(description ? read_column(*description, scope) : base->columns[field]);
        })) {
      rows.columns.push_back(unread_column(scope));
      doubt(location);
    }
    rows.schema.push_back({name, rows.columns.back().type});
    if (is_addition && rows.schema.back().type != *scope.default_type) {
      reject_use_of(location, description->place,
                    fmt::format("the column is {} in the other files; leave 'type' out",
                                scope.default_type->simple_name()));
    }
  }
  return rows;
}

// `whole` is the same rows unscaled. Measuring those gives a file one size at every scale.
FileGroup Tables::cut_into_files(std::shared_ptr<const GeneratedRows> rows, const GeneratedRows& whole,
                                 const Size& size) {
  const Shape& shape = rows->shape;
  if (shape.rows > kMaxExistingRows) {
    reject(size.place, fmt::format("at this scale {} rows would exist, over the limit of {}; raise the scale",
                                   shape.rows, kMaxExistingRows));
  }
  FileGroup group{.files = size.files};
  try {
    if (shape.rows > 0 && whole.read(0, 1).host_bytes() > kMaxRowBytes) {
      reject(size.place, "these rows are over the limit of 64 KiB each; use more rows, and shorter ones");
    }
    group.costs = measure_parquet(whole.schema, whole.read(0, std::min(whole.shape.rows, kBatchRows)));
  } catch (const SparkError& error) {
    reject(size.place, fmt::format("cannot make these rows: {}", error.message()));
  }
  if (group.files == 0) {
    Bytes bytes;
    for (const ColumnCost& cost : group.costs) bytes += cost.per_1024_rows.scaled(shape.full_rows, 1024);
    group.files = std::clamp<std::int64_t>(bytes.count() / mebibytes(128).count() + 1, 1,
                                           std::max<std::int64_t>(shape.rows, 1));
  }
  count_files(group.files, size.place);
  group.rows = std::move(rows);
  return group;
}

void Tables::count_files(std::int64_t more, const Place& place) {
  files_ += more;
  if (files_ <= kMaxFiles) return;
  reject(place, fmt::format("the data is over the limit of {} files; give a smaller 'files'", kMaxFiles));
}

void Tables::store_rows(Entry& entry) {
  Size size = entry.size;
  if (entry.own && size.rows == 0) size.files = entry.own->count();
  const auto rows = rows_at(entry, scale_, size.place);
  entry.dataset->publish(entry.dataset->plan(cut_into_files(rows, *rows_at(entry, 1, size.place), size)));
}

void Tables::store_own_files(Entry& entry) {
  const OwnFiles& own = *entry.own;
  const Size& size = entry.size;
  if (size.files != 0)
    reject(size.place, "'files' beside 'from' needs 'rows' and a Parquet sample; leave it out");
  if (!entry.table_name.empty() && !own.are_parquet()) {
    reject(entry.key->place, "a named table needs Parquet files; name other data by a path");
  }
  const std::int64_t lines = size.rows == 0 ? 0 : own.count_lines();
  if (size.rows < lines)
    reject(size.place, fmt::format("'rows' can only scale a sample up, and this one has {} lines", lines));

  const std::string& location = entry.dataset->location();
  const bool is_the_file = own.is_one_file() && entry.table_name.empty() && !entry.key->scalar.ends_with('/');
  for (auto& [name, content] : own.contents()) {
    if (lines > 0) content.weight = (size.rows + lines / 2) / lines;
    entry.dataset->add_own_file(is_the_file ? location : child_path(location, name), std::move(content));
  }
  entry.shows_own_files = true;
}

}  // namespace firedrill::sim
