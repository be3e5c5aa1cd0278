#include "sim/platform/libraries/class_path.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace firedrill::sim {
namespace {

std::string linkage_error(const Jar& caller, const std::map<std::string_view, const Jar*>& loaded_from) {
  for (const std::string& method : caller.calls) {
    const auto owner = loaded_from.find(class_of(method));
    if (owner == loaded_from.end()) {
      std::string name(class_of(method));
      std::ranges::replace(name, '.', '/');
      return fmt::format("java.lang.NoClassDefFoundError: {}\n\tcalled from {}", name, caller.coordinates());
    }
    if (std::ranges::contains(owner->second->provides, method)) continue;
    return fmt::format("java.lang.NoSuchMethodError: {}\n\tcalled from {}\n\tclass loaded from {}", method,
                       caller.coordinates(), owner->second->coordinates());
  }
  return "";
}

}  // namespace

std::string_view class_of(std::string_view method) {
  const std::size_t dot = method.rfind('.', method.find('('));
  return dot == std::string::npos ? "" : method.substr(0, dot);
}

void add_to_class_path(ClassPath& path, const JarPtr& jar, const Repository& repository) {
  const auto add = [&](const JarPtr& each) {
    if (!std::ranges::contains(path, each)) path.push_back(each);
  };
  std::size_t next = path.size();
  for (add(jar); next < path.size(); ++next) {
    const Jar* dependant = path[next].get();  // The path grows meanwhile.
    for (const std::string& coordinates : dependant->dependencies) add(repository.jars.at(coordinates));
  }
}

std::map<std::string, Installed::DataSource> link_data_sources(const ClassPath& path) {
  std::map<std::string_view, const Jar*> loaded_from;
  for (const JarPtr& jar : path) {
    for (const std::string& method : jar->provides) loaded_from.try_emplace(class_of(method), jar.get());
  }
  std::map<std::string, Installed::DataSource> sources;
  for (const JarPtr& jar : path) {
    for (const auto& [name, stores] : jar->formats)
      sources.try_emplace(name, stores, linkage_error(*jar, loaded_from));
  }
  return sources;
}

}  // namespace firedrill::sim
