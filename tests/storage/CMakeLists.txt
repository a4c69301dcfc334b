regiondb_tests(storage fault_driver)
