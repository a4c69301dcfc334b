regiondb_tests(compatibility)
target_compile_definitions(compatibility_tests PRIVATE
  COMPATIBILITY_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

# Each program takes the directory of a new store, and must print what it printed under its release.
file(GLOB programs CONFIGURE_DEPENDS release-1/programs/*.cc)
foreach(source ${programs})
  cmake_path(GET source STEM name)
  cmake_path(REPLACE_EXTENSION source out OUTPUT_VARIABLE output)
  add_executable(release_1_${name} ${source})
  target_compile_options(release_1_${name} PRIVATE -O0)
  target_link_libraries(release_1_${name} PRIVATE regiondb::regiondb)
  # The programs are frozen, so a new linter's advice cannot be taken.
  set_target_properties(release_1_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME compatibility.release_1.${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/support/check_example
      $<TARGET_FILE:release_1_${name}> ${output})
  set_tests_properties(compatibility.release_1.${name} PROPERTIES LABELS compatibility)
endforeach()
