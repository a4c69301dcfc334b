regiondb_tests(region)
