# assay_library(<name> <folder> [OBJECT] [PUBLIC <libraries>] [PRIVATE <libraries>])
# Makes the library assay_<name> from every source in a folder, so that a new file needs no entry in a list.
# OBJECT keeps sources that nothing refers to, such as checks that register themselves.
function(assay_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "OBJECT" "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.cu")
  if(arg_OBJECT)
    add_library(assay_${name} OBJECT ${sources})
  else()
    add_library(assay_${name} STATIC ${sources})
  endif()
  target_include_directories(assay_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(assay_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# assay_selftest(<folder> <libraries>)
# Makes the GoogleTest program selftest-<folder> and gives each of its cases to CTest with the label "selftest".
function(assay_selftest folder)
  set(target selftest-${folder})
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/selftest")
  target_compile_options(${target} PRIVATE -O0) # they take longer to compile than to run
  target_link_libraries(${target} PRIVATE assay_testing GTest::gtest_main ${ARGN})
  gtest_discover_tests(${target} TEST_PREFIX "selftest.${folder}." DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES LABELS selftest TIMEOUT 120)
endfunction()
