#pragma once

#include <filesystem>
#include <string>

namespace regiondb::cli {

/// Where a store's server listens, if it has one.
class StoreSocket {
 public:
  static constexpr const char* port = "5432";

  explicit StoreSocket(const std::filesystem::path& store);
  StoreSocket(const StoreSocket&) = delete;
  StoreSocket& operator=(const StoreSocket&) = delete;
  ~StoreSocket();

  /// A name for the store's directory, good while this lives, that libpq takes as a host: it is
  /// absolute, fits a socket's address, and has no comma.
  [[nodiscard]] std::string directory() const;
  /// False if there is no socket, or only one that a dead server has left.
  [[nodiscard]] bool is_served() const;

 private:
  int descriptor_;
};

}  // namespace regiondb::cli
