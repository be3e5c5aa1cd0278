# What `cmake --install` and CPack lay out. docs/install.md describes it.

include(CMakePackageConfigHelpers)
set(layers engine sim lab viz)
set(RUNTIME_FOLDER ${LIBRARIES_FOLDER}/runtime)
set(PYTHON_NAME python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR})

# The binaries are linked with the search paths that they need once installed. If CMake had to rewrite those, it
# would pad them with empty entries, and the loader takes an empty entry for the current folder.
cmake_path(RELATIVE_PATH LIBRARIES_FOLDER BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE libraries)
set(INSTALLED_RPATH $ORIGIN/${libraries})
set(python ${Python3_EXECUTABLE})
if(FIREDRILL_BUNDLE)
  list(APPEND INSTALLED_RPATH $ORIGIN/${libraries}/stand-ins $ORIGIN/${libraries}/runtime/lib)
  file(RELATIVE_PATH python /${DATA_FOLDER} /${RUNTIME_FOLDER}/bin/${PYTHON_NAME})
endif()
set_property(TARGET cli APPEND PROPERTY BUILD_RPATH ${INSTALLED_RPATH})
set_target_properties(installation PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/runtime/lib)
install(PROGRAMS $<TARGET_FILE:cli> TYPE BIN)
install(TARGETS installation ${layers} EXPORT firedrill DESTINATION ${LIBRARIES_FOLDER})

# What it needs at run time.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/staging)
file(CREATE_LINK ${python} ${CMAKE_BINARY_DIR}/staging/python SYMBOLIC)
install(FILES ${CMAKE_BINARY_DIR}/staging/python DESTINATION ${DATA_FOLDER})
install(DIRECTORY scenarios/ DESTINATION ${DATA_FOLDER}/drills PATTERN __pycache__ EXCLUDE)
install(DIRECTORY sim/driver/python/ DESTINATION ${DATA_FOLDER}/client PATTERN __pycache__ EXCLUDE)
# Bytecode that is checked by hash stays valid however the files are copied.
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND \"${Python3_EXECUTABLE}\" -m compileall -q -f --invalidation-mode checked-hash -d client
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${DATA_FOLDER}/client\")")
if(FIREDRILL_BUNDLE)
  configure_file(cmake/bundle.cmake.in staging/bundle.cmake.in @ONLY)
  file(GENERATE OUTPUT staging/bundle.cmake INPUT ${CMAKE_BINARY_DIR}/staging/bundle.cmake.in)
  install(SCRIPT ${CMAKE_BINARY_DIR}/staging/bundle.cmake)
  install(DIRECTORY ${CMAKE_BINARY_DIR}/stand-ins DESTINATION ${LIBRARIES_FOLDER} OPTIONAL)
endif()

# For people.
install(DIRECTORY python/firedrill DESTINATION lib/${PYTHON_NAME}/site-packages PATTERN __pycache__ EXCLUDE)
set(shells cli/command_line/shells)
install(FILES ${shells}/firedrill.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME firedrill)
install(FILES ${shells}/firedrill.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _firedrill)
install(FILES ${shells}/firedrill.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES README.md CHANGELOG.md LICENSE NOTICE environment.yml TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# For find_package(firedrill).
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/firedrill)
install(DIRECTORY ${layers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/firedrill FILES_MATCHING PATTERN *.hpp
  REGEX "/(driver/python|html/assets)$" EXCLUDE)
target_include_directories(engine INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/firedrill>)
target_compile_features(engine INTERFACE $<INSTALL_INTERFACE:cxx_std_23>)
# The linker may keep the other program's copy of an inline function, so that must compute as ours does.
target_compile_options(engine INTERFACE "$<INSTALL_INTERFACE:${FIREDRILL_ARITHMETIC}>")
install(EXPORT firedrill NAMESPACE firedrill:: FILE firedrill-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(staging/firedrill-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/firedrill-config.cmake cmake/dependencies.cmake
  ${CMAKE_BINARY_DIR}/staging/firedrill-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME firedrill-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
