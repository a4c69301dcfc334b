if(REGIONDB_INSTALL)
  add_test(NAME install.moved_prefix COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check prefix ${PROJECT_BINARY_DIR})
  set_tests_properties(install.moved_prefix PROPERTIES LABELS install)
endif()
