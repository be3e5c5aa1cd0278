// `packages`, `jars` and `runtimes`.
#include <algorithm>

#include <fmt/format.h>

#include "engine/base/text.hpp"
#include "sim/platform/libraries/class_path.hpp"
#include "sim/scenario/compute/context.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

constexpr std::size_t kMaxReleases = 1000;  // Of packages, and of jars.

std::vector<yaml::NodePtr> items_of(const yaml::Node* list) {
  return list != nullptr ? list->items() : std::vector<yaml::NodePtr>();
}
std::vector<yaml::Entry> entries_of(const yaml::Node* map) {
  return map != nullptr ? map->present_entries() : std::vector<yaml::Entry>();
}

void count_release(std::size_t& releases, const yaml::Node& version) {
  if (++releases > kMaxReleases)
    reject(version.place, fmt::format("this is over the limit of {} versions", kMaxReleases));
}

Version read_version(const yaml::Node& node) {
  std::optional<Version> version = Version::parse(node.text());
  if (!version) node.reject_as_not("a version, such as 1.4.2");
  return std::move(*version);
}

const std::string& read_file_name(const yaml::Node& name) {
  const std::vector<std::string> parts = split(name.text(), '/');
  const auto is_plain = [](const std::string& part) {
    return !part.empty() && part != "." && part != ".." && !part.contains('\0');
  };
  if (parts.empty() || !std::ranges::all_of(parts, is_plain)) {
    reject(name.place,
           fmt::format("{} does not name a file inside the package; write a path such as tablekit/compute.py",
                       in_quotes(name.text())));
  }
  return name.text();
}

PackagePtr read_package(const std::string& name, const yaml::Entry& release) {
  const yaml::Fields fields(*release.value, "a package");
  Package package{name, read_version(*release.key)};
  for (const yaml::NodePtr& line : items_of(fields.find("requires")))
    attempt([&] { package.dependencies.push_back(read_requirement(line->text(), line->place)); });
  for (const auto& [file, source] : entries_of(fields.find("files")))
    attempt([&] { package.files[read_file_name(*file)] = source->text(); });
  if (const auto* takes = fields.find("takes")) package.takes = yaml::read_duration(*takes);
  return std::make_shared<const Package>(std::move(package));
}

void read_packages(const yaml::Node* packages, Repository& repository) {
  std::size_t releases = 0;
  read_each_named(packages, [&](const yaml::Entry& entry) {
    const auto& [key, versions] = entry;
    if (!is_package_name(key->text()))
      key->reject_as_not("a package's name, of letters, digits, '-', '_' and '.'");
    const std::string name = canonical_package_name(key->text());
    read_each_named(versions.get(), [&](const yaml::Entry& release) {
      count_release(releases, *release.key);
      PackagePtr package = read_package(name, release);
      if (repository.find_package(name, package->version))
        reject(release.key->place, "this version is given twice; remove one");
      std::vector<PackagePtr>& known = repository.packages[name];
      const auto place = std::ranges::upper_bound(known, package->version, std::greater(), &Package::version);
      known.insert(place, std::move(package));
    });
  });
}

std::vector<std::string> read_methods(const yaml::Node* list) {
  std::vector<std::string> methods;
  for (const yaml::NodePtr& method : items_of(list)) {
    if (class_of(method->text()).empty())
      method->reject_as_not("a class and its method, such as org.example.Bytes.allocate(int)");
    methods.push_back(method->text());
  }
  return methods;
}

void read_jars(const yaml::Node* jars, Repository& repository) {
  std::size_t releases = 0;
  yaml::Keys known;
  std::vector<yaml::NodePtr> required;
  read_each_named(jars, [&](const yaml::Entry& entry) {
    const auto& [name, versions] = entry;
    if (std::ranges::count(name->text(), ':') != 1) name->reject_as_not("group:artifact");
    for (const auto& [version, contents] : versions->present_entries()) {
      count_release(releases, *version);
      const yaml::Fields fields(*contents, "a jar");
      Jar jar{.name = name->text(),
              .version = version->text(),
              .provides = read_methods(fields.find("provides")),
              .calls = read_methods(fields.find("calls"))};
      for (const yaml::NodePtr& coordinates : items_of(fields.find("requires"))) {
        jar.dependencies.push_back(coordinates->text());
        required.push_back(coordinates);
      }
      for (const auto& [format, stores] : entries_of(fields.find("formats")))
        jar.formats[to_lower(format->text())] = stores->text();
      known.push_back(jar.coordinates());
      repository.jars[known.back()] = std::make_shared<const Jar>(std::move(jar));
    }
  });
  for (const yaml::NodePtr& coordinates : required) {
    const std::string& text = coordinates->scalar;
    if (!is_doubted(text.substr(0, text.rfind(':'))))
      attempt([&] { read_name_among(*coordinates, known, "jar"); });
  }
}

RuntimeImage read_runtime_image(const yaml::Node& node, const Repository& repository) {
  const yaml::Fields fields(node, "a runtime");
  const auto reject_undeclared = [](const yaml::Entry& entry, std::string_view section) {
    reject_use_of(is_doubted(entry.key->scalar) ? entry.key->scalar : entry.value->scalar, entry.value->place,
                  fmt::format("there is no version {} of {} under '{}'; declare it there",
                              in_quotes(entry.value->text()), in_quotes(entry.key->text()), section));
  };
  RuntimeImage image;
  for (const yaml::Entry& entry : entries_of(fields.find("packages"))) {
    const PackagePtr package =
        repository.find_package(canonical_package_name(entry.key->text()), read_version(*entry.value));
    if (!package) reject_undeclared(entry, "packages");
    image.packages[package->name] = package;
  }
  for (const yaml::Entry& entry : entries_of(fields.find("jars"))) {
    const auto jar = repository.jars.find(entry.key->text() + ":" + entry.value->text());
    if (jar == repository.jars.end()) reject_undeclared(entry, "jars");
    image.jars.push_back(jar->second);
  }
  return image;
}

}  // namespace

Requirement read_requirement(std::string_view text, const Place& place) {
  std::expected<Requirement, std::string> requirement = Requirement::parse(text);
  if (!requirement)
    reject(place, fmt::format("{} is not a requirement: {}", in_quotes(text), requirement.error()));
  return std::move(*requirement);
}

Repository read_repository(const yaml::Node& scenario) {
  Repository repository;
  read_packages(present(scenario, "packages"), repository);
  read_jars(present(scenario, "jars"), repository);
  read_each_named(present(scenario, "runtimes"), [&](const yaml::Entry& runtime) {
    repository.runtimes[runtime.key->text()] = read_runtime_image(*runtime.value, repository);
  });
  return repository;
}

}  // namespace firedrill::sim
