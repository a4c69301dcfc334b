# Each example takes the directory of a new store, and must print what NAME.out holds.
file(GLOB examples CONFIGURE_DEPENDS *.cc)
foreach(source ${examples})
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE regiondb::regiondb)
  add_test(NAME example.${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/support/check_example
      $<TARGET_FILE:example_${name}> ${CMAKE_CURRENT_SOURCE_DIR}/${name}.out)
endforeach()

# It needs a Solr, so tests/sync/check-servers runs it.
if(TARGET regiondb_program)
  pkg_check_modules(libcurl REQUIRED IMPORTED_TARGET libcurl)
  add_executable(example_solr_search solr/search.cc)
  target_link_libraries(example_solr_search PRIVATE regiondb::regiondb PkgConfig::libcurl)
endif()
