# conda-forge's libarrow links the SDKs of S3, Azure and Google Cloud, ORC and OpenTelemetry. They bring in a
# hundred libraries that firedrill never calls, and loading them takes longer than a small program runs.
#
# use_stand_ins(PROGRAM) builds one small library that answers to all their names, in stand-ins/ beside the
# program. The loader takes it for each of them. Without that folder it loads the real ones, only more slowly.

set(UNUSED_LIBRARIES "lib(absl|aws|azure|google_cloud|opentelemetry|orc|protobuf)")
set(UNUSED_NAMESPACES "(4absl|3Aws|5Azure|6google5cloud|6google8protobuf|13opentelemetry|3orc)")
set(STAND_INS_FOLDER ${CMAKE_BINARY_DIR}/stand-ins)

function(use_stand_ins program)
  get_target_property(arrow Arrow::arrow_shared LOCATION)
  execute_process(COMMAND ${CMAKE_READELF} --wide --dynamic --dyn-syms ${arrow} OUTPUT_VARIABLE needs)
  string(REGEX MATCHALL "${UNUSED_LIBRARIES}[-_.a-z0-9]+" libraries "${needs}")
  string(REGEX MATCHALL "[A-Z]+ +GLOBAL +DEFAULT +UND _Z[A-Z]+${UNUSED_NAMESPACES}[A-Za-z0-9_]*" symbols "${needs}")
  if(NOT libraries OR NOT symbols)
    return()
  endif()

  list(TRANSFORM symbols REPLACE "^([A-Z]+) .* (.+)$" "STAND_IN_\\1(\\2)")
  list(JOIN symbols "\n" STAND_INS)
  configure_file(cmake/stand_ins.cpp.in stand_ins.cpp)
  add_library(stand_ins SHARED ${CMAKE_BINARY_DIR}/stand_ins.cpp)
  set_target_properties(stand_ins PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${STAND_INS_FOLDER})
  file(MAKE_DIRECTORY ${STAND_INS_FOLDER})
  foreach(library IN LISTS libraries)
    file(CREATE_LINK libstand_ins.so ${STAND_INS_FOLDER}/${library} SYMBOLIC)
  endforeach()

  # The program must need them itself, or the loader would look for them first in libarrow's own folder.
  list(TRANSFORM libraries PREPEND ",-l:")
  list(JOIN libraries "" names)
  target_link_directories(${program} BEFORE PRIVATE ${STAND_INS_FOLDER})
  target_link_libraries(${program} PRIVATE "-Wl,--push-state,--no-as-needed${names},--pop-state")
  set_property(TARGET ${program} PROPERTY BUILD_RPATH_USE_ORIGIN ON)
  add_dependencies(${program} stand_ins)
endfunction()
