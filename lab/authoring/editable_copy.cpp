// The YAML is edited as text, since writing its tree out again would lose comments, anchors and layout.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "engine/base/check.hpp"
#include "lab/authoring/new_scenario.hpp"
#include "sim/scenario/user_files.hpp"
#include "sim/scenario/yaml/node.hpp"

namespace firedrill::lab {
namespace {

namespace fs = std::filesystem;
using sim::yaml::Node;

// A program, or the name of a file that holds one.
struct DrillCode {
  const Node* node;
  std::string name;  // As tracebacks have it.
  bool is_inline;
};

std::size_t offset_of(std::string_view text, const sim::Place& place) {
  std::size_t offset = 0;
  for (int line = 1; line < place.line; ++line) offset = text.find('\n', offset) + 1;
  offset += place.column - 1;
  const bool has_anchor = text[offset] == '&';
  return has_anchor ? text.find_first_not_of(' ', text.find(' ', offset)) : offset;
}

// Of what starts with | or >, without the blank lines after it.
std::size_t block_length(std::string_view text) {
  std::size_t end = text.find('\n');
  std::optional<std::size_t> indent;
  for (std::size_t begin = end + 1; begin < text.size();) {
    const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    if (const std::size_t depth = line.find_first_not_of(' '); depth != std::string_view::npos) {
      if (!indent) indent = depth;
      if (depth < *indent) break;
      end = begin + line.size();
    }
    begin += line.size() + 1;
  }
  return end;
}

// Of the scalar with which `text` starts, as it is written.
std::size_t written_length(std::string_view text, const Node& scalar) {
  if (text[0] == '|' || text[0] == '>') return block_length(text);
  if (!scalar.quoted) {
    FD_CHECK(text.starts_with(scalar.scalar));  // No drill folds a plain one over several lines.
    return scalar.scalar.size();
  }
  const std::string_view escape = text[0] == '"' ? "\\" : "''";
  std::size_t at = 1;
  while (text.at(at) != text[0] || text.substr(at).starts_with(escape))
    at += text.substr(at).starts_with(escape) ? 2 : 1;
  return at + 1;
}

// By where each is written, so that one which aliases repeat is found once.
void find_code(const Node& node, std::string task, bool in_variant, std::string_view text,
               std::map<std::size_t, DrillCode>& found) {
  for (const sim::yaml::NodePtr& item : node.list) find_code(*item, task, in_variant, text, found);
  if (const auto key = node.at("task_key")) task = key->scalar.contains('$') ? "task" : key->scalar;
  for (const auto& [key, value] : node.map) {
    const std::string& name = key->scalar;
    const bool is_text = value->is(Node::Kind::Scalar);
    if (name == "program" && is_text && !in_variant && !value->scalar.contains("${vary.")) {
      found.try_emplace(offset_of(text, value->place), value.get(),
                        task + (node.at("sql_task") ? ".sql" : ".py"), true);
    } else if ((name == "python_file" || name == "notebook_path") && is_text) {
      found.try_emplace(offset_of(text, value->place), value.get(), value->scalar, false);
    } else if (const auto file = value->at("file"); name == "program" && file) {
      found.try_emplace(offset_of(text, file->place), file.get(), file->scalar, false);
    } else {
      find_code(*value, task, in_variant || name == "variants", text, found);
    }
  }
}

// It goes into YAML and into SQL strings without quotes.
std::string plain_stem(const std::string& name) {
  std::string stem = fs::path(name).stem().string();
  const auto is_special = [](unsigned char letter) {
    return letter < 0x80 && std::isalnum(letter) == 0 && letter != '-';
  };
  std::ranges::replace_if(stem, is_special, '_');
  return stem;
}

// Expectations may name the file in a traceback.
void rename_in_strings(std::string& text, const std::string& from, const std::string& to) {
  for (const char before : {'\'', '%'}) {
    for (std::size_t at = 0; (at = text.find(before + from, at)) != std::string::npos; at += to.size())
      text.replace(at + 1, from.size(), to);
  }
}

}  // namespace

std::vector<NewFile> editable_copy(const fs::path& drill, const std::string& name) {
  const std::string original = sim::read_user_text(drill);
  const sim::yaml::NodePtr root = sim::yaml::parse_text(original, drill);
  std::map<std::size_t, DrillCode> found;
  find_code(*root, "main", false, original, found);

  std::vector<NewFile> files{{name, ""}};
  std::map<std::string, std::string> new_names;
  std::string text;
  std::size_t copied = 0;
  for (const auto& [offset, code] : found) {
    const std::string ending = fs::path(code.name).extension().string();
    const std::string stem = plain_stem(name) + (found.size() == 1 ? "" : "-" + plain_stem(code.name));
    std::string file = stem + ending;
    for (int copy = 2; std::ranges::contains(files, file, &NewFile::name); ++copy)
      file = fmt::format("{}-{}{}", stem, copy, ending);
    std::string source =
        code.is_inline ? code.node->scalar : sim::read_user_text(drill.parent_path() / code.name);
    files.push_back({file, source.ends_with('\n') ? source : source + '\n'});
    new_names.emplace(code.name, file);
    text += original.substr(copied, offset - copied) +
            (code.is_inline ? fmt::format("{{file: {}}}", file) : file);
    copied = offset + written_length(std::string_view(original).substr(offset), *code.node);
  }
  text += original.substr(copied);
  for (const auto& [from, to] : new_names) rename_in_strings(text, from, to);
  files.front().text =
      fmt::format("# A copy of {}. Change what you like: 'expect' says what the original shows.\n{}",
                  drill.stem().string(), text);
  return files;
}

}  // namespace firedrill::lab
