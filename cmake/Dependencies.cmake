# What the library needs. The program, the tests and the benchmarks find their own.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
pkg_check_modules(RocksDB REQUIRED IMPORTED_TARGET rocksdb>=7.8.3)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash)
