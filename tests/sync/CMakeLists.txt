# servers_test.py needs Solr and OpenSearch, so check-servers runs it.
if(TARGET regiondb_program)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME sync.client COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/client_test.py)
  set_tests_properties(sync.client PROPERTIES LABELS sync
    ENVIRONMENT "REGIONDB=$<TARGET_FILE:regiondb_program>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
