regiondb_tests(c)
