regiondb_tests(index)
