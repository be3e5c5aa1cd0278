// `libraries`, requirements files and %pip.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/format/format.hpp"
#include "sim/scenario/mistakes.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxLibraries = 1000;
constexpr int kMaxRequirementsFiles = 100;
// Options that say where to look or how much to print. There is one index, so they change nothing.
constexpr std::array kIdleOptionsWithValue{"-i", "--index-url", "--extra-index-url", "--trusted-host",
                                           "-f", "--find-links"};
constexpr std::array kIdleOptions{
    "-q", "-qq", "-qqq", "--quiet", "--no-cache-dir", "--disable-pip-version-check"};

// At spaces, as a shell does, with quotes around those that hold one.
std::vector<std::string> pip_words(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char letter : command) {
    if (quote != 0 ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote == 0 && letter == '#' && words.back().empty()) {
      break;
    } else if (quote == 0 && (letter == ' ' || letter == '\t')) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

// Gathers the libraries that one entry, line or command names.
class LibraryGatherer {
 public:
  LibraryGatherer(bool foreign, const ComputeContext& context) : context_(context), assumed_(foreign) {}

  std::vector<Library> take() { return std::move(libraries_); }

  void add_entry(const yaml::Node& node) {
    const yaml::Entry* entry = yaml::Fields(node, "a library").one_of(forms::kLibrary.kinds());
    if (entry == nullptr) node.reject_as_not(fmt::format("a library, such as {}", forms::kLibrary.example));
    const std::string& kind = entry->key->scalar;
    const yaml::Node& value = *entry->value;
    if (kind == "pypi" || kind == "cran") {
      const yaml::Node& package = yaml::Fields(value, kind).need("package");
      kind == "pypi" ? add_requirement(package.text(), package.place)
                     : add_unknown(package.text(), package.place, "R packages are not supported");
    } else if (kind == "maven") {
      const yaml::Node& coordinates = yaml::Fields(value, kind).need("coordinates");
      if (std::ranges::count(coordinates.text(), ':') < 2)
        coordinates.reject_as_not("group:artifact:version");
      add_jar(coordinates.text(), coordinates.place);
    } else if (kind == "requirements") {
      add_file(value.text(), value.place);
    } else if (kind == "jar") {
      add_jar_file(value);
    } else {
      add_wheel(value.text(), value.place);
    }
  }

  void add_line(std::string_view line, const Place& place) {
    line = trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (line.empty() || line.starts_with('#')) return;
    line.starts_with('-') ? add_words(pip_words(line), place) : add_requirement(std::string(line), place);
  }

  void add_words(std::span<const std::string> words, const Place& place) {
    bool upgrade = false;
    const std::size_t first = libraries_.size();
    for (std::size_t at = 0; at < words.size(); ++at) {
      const std::string option = words[at].substr(0, words[at].find('='));
      const auto value = [&] {
        if (option != words[at]) return words[at].substr(option.size() + 1);
        if (++at == words.size()) reject(place, fmt::format("pip's option {} needs a value", option));
        return words[at];
      };
      if (!option.starts_with('-')) {
        add_requirement(words[at], place);
      } else if (option == "-r" || option == "--requirement") {
        add_file(value(), place);
      } else if (option == "-U" || option == "--upgrade") {
        upgrade = true;
      } else if (std::ranges::contains(kIdleOptionsWithValue, option)) {
        value();
      } else if (!std::ranges::contains(kIdleOptions, option)) {
        return add_unknown(option, place,
                           fmt::format("pip's option {} is not supported; remove it", in_quotes(option)));
      }
    }
    for (std::size_t at = first; upgrade && at < libraries_.size(); ++at)
      libraries_[at].requirement.upgrade = true;
  }

 private:
  void add(Library::Kind kind, Requirement requirement, const Place& place) {
    if (libraries_.size() == kMaxLibraries)
      reject(place, fmt::format("this is over the limit of {} libraries", kMaxLibraries));
    libraries_.push_back(
        {.kind = kind, .requirement = std::move(requirement), .source = source_, .assumed = assumed_});
  }

  // A real bundle may name what cannot be simulated. A scenario may not.
  void add_unknown(const std::string& text, const Place& place, std::string_view complaint) {
    if (!assumed_) reject(place, complaint);
    add(Library::Kind::Other, {.name = text, .text = text}, place);
  }

  void add_requirement(const std::string& text, const Place& place) {
    if (text.ends_with(".whl")) return add_wheel(text, place);
    if (assumed_ && !Requirement::parse(text)) return add_unknown(text, place, "");
    if (Requirement requirement = read_requirement(text, place); requirement.applies)
      add(Library::Kind::Python, std::move(requirement), place);
  }

  // Its name says what it holds: tablekit-2.0.0-py3-none-any.whl.
  void add_wheel(const std::string& path, const Place& place) {
    const std::vector<std::string> parts = split(path.substr(path.rfind('/') + 1), '-');
    if (!path.ends_with(".whl") || parts.size() < 5 || !is_package_name(parts[0]) ||
        !Version::parse(parts[1])) {
      return add_unknown(
          path, place,
          fmt::format(
              "{} is not named as a wheel is; write NAME-VERSION-py3-none-any.whl, of one of the 'packages'",
              in_quotes(path)));
    }
    add(Library::Kind::Python, read_requirement(parts[0] + "==" + parts[1], place), place);
    if (source_.empty()) libraries_.back().source = path;
  }

  void add_jar(const std::string& coordinates, const Place& place) {
    add(Library::Kind::Jar, {.name = coordinates.substr(0, coordinates.rfind(':')), .text = coordinates},
        place);
  }

  void add_jar_file(const yaml::Node& path) {
    const std::string name = path.text().substr(path.text().rfind('/') + 1);
    for (const auto& [coordinates, jar] : context_.platform.repository.jars) {
      if (name != fmt::format("{}-{}.jar", jar->name.substr(jar->name.find(':') + 1), jar->version)) continue;
      source_ = path.text();
      return add_jar(coordinates, path.place);
    }
    add_unknown(path.text(), path.place,
                fmt::format("{} is not ARTIFACT-VERSION.jar of one of the 'jars'; declare it there",
                            in_quotes(name)));
  }

  void add_file(const std::string& path, const Place& place) {
    if (++files_ > kMaxRequirementsFiles) {
      reject(place, fmt::format("requirements files name one another in a circle, or beyond the limit of {}",
                                kMaxRequirementsFiles));
    }
    // One inside another is relative to it, and confined like the outermost.
    if (files_ == 1) outermost_ = place;
    const std::filesystem::path relative = folder_ / path;
    std::filesystem::path file;
    try {
      file = context_.confinement.resolve(relative.string(), outermost_);
    } catch (const InputError&) {
      if (!assumed_) throw;
      return add_unknown(path, place, "");
    }
    const std::filesystem::path outer_folder = std::exchange(folder_, relative.parent_path());
    const std::string outer_source = std::exchange(source_, source_.empty() ? path : source_);
    Place line = Place::start_of(file);
    for (const std::string& text : split(read_user_text(file), '\n')) {
      attempt([&] { add_line(text, line); });
      ++line.line;
    }
    folder_ = outer_folder;
    source_ = outer_source;
  }

  const ComputeContext& context_;
  bool assumed_;
  std::vector<Library> libraries_;
  int files_ = 0;
  Place outermost_;
  std::filesystem::path folder_;
  std::string source_;
};

}  // namespace

std::vector<Library> read_library(const yaml::Node& library, const ComputeContext& context) {
  LibraryGatherer gatherer(is_foreign(library), context);
  gatherer.add_entry(library);
  return gatherer.take();
}

std::vector<Library> read_library_list(const yaml::Node& list, const ComputeContext& context) {
  std::vector<Library> libraries;
  for (const yaml::NodePtr& item : list.items()) {
    attempt([&] { std::ranges::move(read_library(*item, context), std::back_inserter(libraries)); });
    if (libraries.size() > kMaxLibraries)
      reject(item->place, fmt::format("this is over the limit of {} libraries", kMaxLibraries));
  }
  return libraries;
}

std::vector<Library> read_pip_line(std::string_view line, const Place& place, bool foreign,
                                   const ComputeContext& context) {
  LibraryGatherer gatherer(foreign, context);
  gatherer.add_line(line, place);
  return gatherer.take();
}

std::vector<Library> read_pip_arguments(std::string_view command, const Place& place, bool foreign,
                                        const ComputeContext& context) {
  const std::vector<std::string> words = pip_words(command);
  if (words.empty() || words.front() != "install") {
    reject(place, fmt::format("%pip {} is not supported; only %pip install is", in_quotes(trim(command))));
  }
  LibraryGatherer gatherer(foreign, context);
  gatherer.add_words(std::span(words).subspan(1), place);
  return gatherer.take();
}

}  // namespace firedrill::sim
