#pragma once

#include "sim/driver/installed.hpp"
#include "sim/platform/libraries/repository.hpp"

// The JVM checks nothing when a jar is added. It takes each class from the first jar that has it, and finds
// out that a method is missing when the call is made.
namespace firedrill::sim {

std::string_view class_of(std::string_view method);

// Appends a jar and all that it depends on, nearest first, but for those already there.
void add_to_class_path(ClassPath& path, const JarPtr& jar, const Repository& repository);

// The data sources that the jars add, each with the error that using it would raise.
std::map<std::string, Installed::DataSource> link_data_sources(const ClassPath& path);

}  // namespace firedrill::sim
