#include "cli/backend/socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/failure.h"

namespace regiondb::cli {

StoreSocket::StoreSocket(const std::filesystem::path& store)
    : descriptor_(open(store.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_system("open", store.string());
}

StoreSocket::~StoreSocket() { close(descriptor_); }

std::string StoreSocket::directory() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

bool StoreSocket::is_served() const {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  fmt::format("{}/.s.PGSQL.{}", directory(), port)
      .copy(address.sun_path, sizeof address.sun_path - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (probe < 0) fail_system("make", "a socket");
  const bool served = connect(probe, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 ||
                      (errno != ENOENT && errno != ECONNREFUSED);
  close(probe);
  return served;
}

}  // namespace regiondb::cli
