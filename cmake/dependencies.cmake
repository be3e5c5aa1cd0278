# What the libraries of firedrill link. The installed CMake package reads this file too.

# A missing one ends our own build, but only makes find_package(firedrill) fail.
macro(firedrill_find)
  if(CMAKE_FIND_PACKAGE_NAME STREQUAL "firedrill")
    find_dependency(${ARGN})
  else()
    find_package(${ARGN} REQUIRED)
  endif()
endmacro()

firedrill_find(Arrow 25)
firedrill_find(Parquet 25)
firedrill_find(fmt 12)
firedrill_find(nlohmann_json)
firedrill_find(OpenSSL COMPONENTS Crypto)
firedrill_find(simdjson)
firedrill_find(Threads)
firedrill_find(yaml-cpp)
firedrill_find(ZLIB)

# These come without a CMake package.
find_path(FIREDRILL_BOOST_HEADERS boost/asio.hpp REQUIRED)
if(NOT TARGET firedrill::boost)
  add_library(firedrill::boost INTERFACE IMPORTED)
  target_include_directories(firedrill::boost INTERFACE ${FIREDRILL_BOOST_HEADERS})
  foreach(name IN ITEMS hwy_contrib lz4 pcre2-8 seccomp utf8proc xxhash)
    find_library(FIREDRILL_LIBRARY_${name} ${name} REQUIRED)
    add_library(firedrill::${name} UNKNOWN IMPORTED)
    set_target_properties(firedrill::${name} PROPERTIES IMPORTED_LOCATION ${FIREDRILL_LIBRARY_${name}})
  endforeach()
endif()
