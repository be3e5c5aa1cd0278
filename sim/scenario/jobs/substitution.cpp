#include "sim/scenario/jobs/substitution.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr int kMaxSubstitutionDepth = 128;
constexpr std::int64_t kMaxSubstitutedBytes = std::int64_t{16} << 20;
constexpr std::int64_t kBytesPerNode = 64;

// A variable is written as its value, or as a declaration with a `default` or a `lookup` of an id by name.
yaml::NodePtr declared_value(const yaml::NodePtr& written) {
  if (written->is(yaml::Node::Kind::Null)) return nullptr;
  const auto is_declaring = [](const yaml::Entry& entry) {
    return std::ranges::contains(std::array{"default", "description", "type", "lookup"}, entry.key->scalar);
  };
  if (!written->is(yaml::Node::Kind::Map) || !std::ranges::all_of(written->map, is_declaring)) return written;
  if (const yaml::NodePtr lookup = written->at("lookup"); lookup && !lookup->map.empty())
    return lookup->map.front().value;
  return yaml::find_path(written, {"default"});
}

// "a.b[2]" is a, b, 2.
std::vector<std::string> reference_path(std::string reference) {
  std::ranges::replace(reference, '[', '.');
  std::erase(reference, ']');
  return split(reference, '.');
}

yaml::NodePtr step_into(const yaml::NodePtr& node, const std::string& step) {
  if (!node || !node->is(yaml::Node::Kind::List)) return yaml::find_path(node, {step});
  const std::int64_t index = yaml::parse_integer(step).value_or(-1);
  return index >= 0 && index < std::ssize(node->list) ? node->list[index] : nullptr;
}

}  // namespace

Substitution::Substitution(const yaml::NodePtr& declarations, std::string target, Place home,
                           std::vector<std::string>& notices)
    : target_(std::move(target)),
      home_(std::move(home)),
      notices_(notices),
      has_root_file_(yaml::find_path(declarations, {"bundle"}) != nullptr) {
  set_variables(yaml::find_path(declarations, {"variables"}).get());
}

void Substitution::set_variables(const yaml::Node* values) {
  if (values == nullptr) return;
  for (const auto& [name, written] : values->entries()) {
    yaml::NodePtr& value = variables_[name->text()];
    if (yaml::NodePtr given = declared_value(written)) value = std::move(given);
  }
}

yaml::NodePtr Substitution::apply(const yaml::NodePtr& node, const yaml::NodePtr& root) {
  root_ = root;
  return filled(node);
}

yaml::NodePtr Substitution::filled(const yaml::NodePtr& node) {
  size_ += kBytesPerNode + std::ssize(node->scalar);
  if (size_ > kMaxSubstitutedBytes)
    reject(node->place, "with its ${...} written out, the bundle is over the limit of 16 MiB");
  if (++depth_ > kMaxSubstitutionDepth) {
    reject(node->place,
           fmt::format("these ${{...}} refer to one another in a circle, or beyond the limit of {} levels",
                       kMaxSubstitutionDepth));
  }
  yaml::NodePtr result;
  if (node->is(yaml::Node::Kind::Scalar)) {
    result = filled_text(node);
  } else {
    yaml::Node copy = *node;
    for (yaml::NodePtr& item : copy.list) item = filled(item);
    for (auto& [key, value] : copy.map) {
      yaml::Node marked = *key;
      marked.foreign = true;
      key = std::make_shared<const yaml::Node>(std::move(marked));
      value = filled(value);
    }
    result = std::make_shared<const yaml::Node>(std::move(copy));
  }
  --depth_;
  return result;
}

yaml::NodePtr Substitution::filled_text(const yaml::NodePtr& node) {
  yaml::Node result = *node;
  result.scalar.clear();
  std::string_view rest = node->scalar;
  for (std::size_t close = 0; (close = rest.find('}')) != std::string_view::npos;
       rest.remove_prefix(close + 1)) {
    const std::size_t open = rest.rfind("${", close);
    const yaml::NodePtr value =
        open == std::string_view::npos
            ? nullptr
            : value_of(std::string(rest.substr(open + 2, close - open - 2)), node->place);
    const bool is_whole = open == 0 && close + 1 == node->scalar.size();
    if (value && is_whole && !value->is(yaml::Node::Kind::Scalar)) return value;
    result.scalar.append(rest.substr(0, value ? open : close + 1)).append(value ? value->text() : "");
  }
  result.scalar.append(rest);
  return std::make_shared<const yaml::Node>(std::move(result));
}

// Null for what stays as it is written.
yaml::NodePtr Substitution::value_of(const std::string& reference, const Place& place) {
  const std::vector<std::string> path = reference_path(reference);
  if (path.size() < 2) return nullptr;
  const bool is_variable = path[0] == "var";
  yaml::NodePtr value = is_variable ? variable(path[1], place) : root_;
  for (const std::string& step : path | std::views::drop(is_variable ? 2 : 0)) value = step_into(value, step);
  // Paths are looked for on the host, where the bundle's own folder stands for its place in the workspace.
  if (!is_variable && (!value || reference == "workspace.file_path")) value = deployed_value(path, place);
  if (value) return filled(value);
  if (is_variable) {
    std::string notice = fmt::format(
        "${{{}}} has no value, so it stays as it is written. Give it one with 'bundle: {{variables: {{{}: "
        "VALUE}}}}'.",
        reference, path[1]);
    if (!std::ranges::contains(notices_, notice)) notices_.push_back(std::move(notice));
  }
  return nullptr;
}

yaml::NodePtr Substitution::variable(const std::string& name, const Place& place) {
  if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
  if (!has_root_file_) return nullptr;
  const auto names = std::views::keys(variables_);
  reject(place, fmt::format("the bundle declares no variable {}{}", in_quotes(name),
                            yaml::suggestion(name, yaml::Keys(names.begin(), names.end()))));
}

// What only a deployment would know. A resource's id is its key.
yaml::NodePtr Substitution::deployed_value(const std::vector<std::string>& path, const Place& place) const {
  const std::string reference = fmt::format("{}", fmt::join(path, "."));
  const auto text = [&](std::string_view value) { return yaml::scalar_node(std::string(value), place); };
  if (path[0] == "resources" && path.size() == 4) return text(path[2]);
  if (reference == "bundle.target" || reference == "bundle.environment") return text(target_);
  if (reference == "bundle.name") return text("bundle");
  if (reference.starts_with("workspace.current_user.")) return text(kBundleUser);
  if (reference == "workspace.root_path") return text("/Workspace/bundle");
  if (reference != "workspace.file_path") return nullptr;
  const yaml::NodePtr top = yaml::find_path(root_, {"bundle"});
  const auto folder = [](const Place& of) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(*of.file)).parent_path();
  };
  return text(folder(top ? top->place : home_).lexically_relative(folder(place)).string());
}

}  // namespace firedrill::sim
