regiondb_tests(feed ICU::uc)
