#pragma once

#include "cli/backend/backend.h"
#include "cli/command.h"
#include "regiondb/store.h"

namespace regiondb::cli {

/// For the option list of each command that opens a store.
inline constexpr Option set_option{
    .name = "set",
    .value = "NAME=VALUE",
    .help = "set a store option, such as sync=false or cache_bytes=1GB; may be repeated",
    .repeatable = true};

/// `defaults`, changed by each `--set`.
StoreOptions store_options(const Arguments& arguments, StoreOptions defaults = {});

/// Opens the store that the positional STORE names, which must exist and be closed.
Store open_store(const Arguments& arguments);
Store open_store(const std::string& directory, const StoreOptions& options);

/// The same, except that a store that is being served is reached through its server.
std::unique_ptr<Backend> reach_store(const Arguments& arguments);
std::unique_ptr<Backend> reach_store(const Arguments& arguments, const StoreOptions& options);

}  // namespace regiondb::cli
