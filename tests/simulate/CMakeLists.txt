regiondb_tests(simulate)
target_sources(simulate_tests PRIVATE ${PROJECT_SOURCE_DIR}/cli/simulate/model.cc
  ${PROJECT_SOURCE_DIR}/cli/simulate/trace/judge.cc ${PROJECT_SOURCE_DIR}/cli/simulate/trace/words.cc
  ${PROJECT_SOURCE_DIR}/cli/output/text.cc)
target_link_libraries(simulate_tests PRIVATE ICU::uc)

option(REGIONDB_BROWSER_TESTS "Test the simulation's page in Chromium" OFF)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(simulate_python_test name label)
  add_test(NAME simulate.${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(simulate.${name} PROPERTIES
    LABELS ${label} ENVIRONMENT REGIONDB=$<TARGET_FILE:regiondb_program>)
endfunction()

simulate_python_test(command simulate)
simulate_python_test(trace simulate)
if(REGIONDB_BROWSER_TESTS)
  simulate_python_test(page browser)
endif()
