# Any suite may link the driver.
add_library(fault_driver STATIC driver/churn.cc driver/faulty_disk.cc driver/steadiness.cc
  driver/workload.cc)
target_include_directories(fault_driver PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(fault_driver PRIVATE -O0)
target_link_libraries(fault_driver PUBLIC regiondb fmt::fmt Boost::headers PkgConfig::RocksDB)

add_executable(fault_victim driver/victim.cc)
target_compile_options(fault_victim PRIVATE -O0)
target_link_libraries(fault_victim PRIVATE fault_driver)

regiondb_tests(faults fault_driver)
target_compile_definitions(faults_tests PRIVATE FAULT_VICTIM="$<TARGET_FILE:fault_victim>")
add_dependencies(faults_tests fault_victim)
