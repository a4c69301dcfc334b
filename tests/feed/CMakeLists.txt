regiondb_tests(feed ICU::uc)

if(TARGET regiondb_program)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME feed.program
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py)
  set_tests_properties(feed.program PROPERTIES LABELS feed
    ENVIRONMENT "REGIONDB=$<TARGET_FILE:regiondb_program>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
