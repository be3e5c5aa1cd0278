# Where firedrill finds its client, its drills and its Python. One rule serves the build tree, an installation
# and other people's programs: they are in share/firedrill, at a fixed distance from a small shared library.

include(GNUInstallDirs)
set(LIBRARIES_FOLDER ${CMAKE_INSTALL_LIBDIR}/firedrill)
set(DATA_FOLDER ${CMAKE_INSTALL_DATADIR}/firedrill)
if(IS_ABSOLUTE ${LIBRARIES_FOLDER} OR IS_ABSOLUTE ${DATA_FOLDER} OR IS_ABSOLUTE ${CMAKE_INSTALL_BINDIR})
  message(FATAL_ERROR "CMAKE_INSTALL_BINDIR, _LIBDIR and _DATADIR must be relative to the prefix")
endif()

cmake_path(GET Python3_EXECUTABLE PARENT_PATH python_folder)
cmake_path(GET python_folder PARENT_PATH PYTHON_PREFIX)
cmake_path(RELATIVE_PATH Python3_SITELIB BASE_DIRECTORY ${python_folder} OUTPUT_VARIABLE PACKAGES_FROM_PYTHON)
cmake_path(RELATIVE_PATH DATA_FOLDER BASE_DIRECTORY ${LIBRARIES_FOLDER} OUTPUT_VARIABLE DATA_FROM_LIBRARIES)

configure_file(cmake/installation.cpp.in installation.cpp)
add_library(installation SHARED ${CMAKE_BINARY_DIR}/installation.cpp)
target_include_directories(installation PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(installation PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(installation PROPERTIES
  OUTPUT_NAME firedrill_installation LIBRARY_OUTPUT_DIRECTORY ${LIBRARIES_FOLDER})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# In the build tree they are links, so an edited drill or client takes effect at once.
set(build_data ${CMAKE_BINARY_DIR}/${DATA_FOLDER})
file(RELATIVE_PATH source_from_data ${build_data} ${PROJECT_SOURCE_DIR})
file(MAKE_DIRECTORY ${build_data})
file(CREATE_LINK ${source_from_data}/sim/driver/python ${build_data}/client SYMBOLIC)
file(CREATE_LINK ${source_from_data}/scenarios ${build_data}/drills SYMBOLIC)
file(CREATE_LINK ${Python3_EXECUTABLE} ${build_data}/python SYMBOLIC)

# A sandboxed driver cannot write its own bytecode, and without it Python starts three times more slowly.
file(GLOB_RECURSE client_sources CONFIGURE_DEPENDS sim/driver/python/*.py)
add_custom_command(OUTPUT client.stamp DEPENDS ${client_sources}
  COMMAND Python3::Interpreter -m compileall -q ${PROJECT_SOURCE_DIR}/sim/driver/python
  COMMAND ${CMAKE_COMMAND} -E touch client.stamp)
add_custom_target(client DEPENDS client.stamp)
add_dependencies(installation client)
