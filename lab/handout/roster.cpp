#include "lab/handout/roster.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "engine/io/csv/tokenizer.hpp"
#include "sim/scenario/user_files.hpp"

namespace firedrill::lab {
namespace {

constexpr std::size_t kMaxStudents = 5000;
constexpr std::size_t kLongestId = 200;

// From most to least telling, as heading_word() gives them.
constexpr auto kIdHeadings = std::to_array<std::string_view>(
    {"studentid", "sid", "sisuserid", "idnumber", "id", "uid", "userid", "username", "login", "netid",
     "student", "email", "emailaddress", "name"});

std::string heading_word(std::string_view cell) {
  std::string word = to_lower(cell);
  std::erase_if(word, [](char letter) { return std::string_view(" _-").contains(letter); });
  return word;
}

std::optional<std::size_t> id_column(std::span<const std::string_view> headings) {
  for (const std::string_view name : kIdHeadings) {
    const auto found = std::ranges::find(headings, name, heading_word);
    if (found != headings.end()) return found - headings.begin();
  }
  return std::nullopt;
}

CsvOptions roster_dialect(std::string_view text) {
  const std::string_view first = trim(text).substr(0, trim(text).find('\n'));
  CsvOptions options({}, Conf(), CsvOptions::Use::Read);
  options.separator =
      std::ranges::max({',', ';', '\t'}, {}, [&](char mark) { return std::ranges::count(first, mark); });
  options.escape = '"';
  options.trim_leading = options.trim_trailing = true;
  return options;
}

std::string harmless_name(std::string name) {
  const auto is_plain = [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0; };
  std::ranges::replace_if(
      name, [&](char letter) { return !is_plain(letter) && !std::string_view("._@-").contains(letter); },
      '_');
  if (!is_plain(name.front())) name.front() = '_';
  return name;
}

}  // namespace

std::vector<Student> read_roster(const std::filesystem::path& file) {
  const std::string text = sim::read_user_text(file);
  const CsvOptions dialect = roster_dialect(text);
  CsvTokenizer tokenizer(dialect);
  std::vector<Student> students;
  std::set<std::string> ids;
  std::map<std::string, int> folders;
  std::optional<std::size_t> column;
  sim::Place place = sim::Place::start_of(file);
  std::string_view record;
  for (std::size_t at = 0; at < text.size(); at += record.size() + 1) {
    if (at > 0) place.line += 1 + static_cast<int>(std::ranges::count(record, '\n'));
    record = std::string_view(text).substr(at, tokenizer.measure(std::string_view(text).substr(at), '\n'));
    const std::span<const std::string_view> cells = tokenizer.split(record);
    if (record.starts_with('#') ||
        std::ranges::all_of(cells, [](std::string_view cell) { return trim(cell).empty(); }))
      continue;
    if (!column) {
      const std::optional<std::size_t> named = id_column(cells);
      column = named.value_or(0);
      if (named) continue;
    }
    const std::string id(*column < cells.size() ? trim(cells[*column]) : "");
    if (id.empty())
      sim::reject(place,
                  fmt::format("column {} has no student id; fill it in, or remove the line", *column + 1));
    if (id.size() > kLongestId)
      sim::reject(place, fmt::format("this id is over the limit of {} bytes", kLongestId));
    if (!ids.insert(to_lower(id)).second) continue;
    if (students.size() == kMaxStudents)
      sim::reject(place, fmt::format("the roster is over the limit of {} students", kMaxStudents));
    std::string folder = harmless_name(id);
    if (const int uses = ++folders[to_lower(folder)]; uses > 1) folder += fmt::format("+{}", uses);
    students.push_back({id, folder});
  }
  if (students.empty())
    sim::reject(sim::Place::start_of(file), "the roster names no student; write one id a line");
  return students;
}

}  // namespace firedrill::lab
