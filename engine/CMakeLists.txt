regiondb_layer(engine)
target_link_libraries(regiondb_engine PRIVATE PkgConfig::RocksDB PkgConfig::LZ4 PkgConfig::xxHash
                                              ICU::i18n ICU::uc)
