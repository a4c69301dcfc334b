#include "server/socket_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "server/fault.h"

namespace regiondb::server {
namespace {

constexpr const char* socket_file_name = ".s.PGSQL.5432";

}  // namespace

SocketFile::SocketFile(boost::asio::io_context& io, const std::filesystem::path& directory)
    : acceptor(io), directory_(io) {
  using Local = boost::asio::local::stream_protocol;
  const std::string path = directory / socket_file_name;
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    refuse(ErrorCode::io, "cannot listen on {}: {}", path, std::generic_category().message(errno));
  };
  const int folder = ::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  check(folder >= 0);
  directory_.assign(folder);
  // An address holds about 100 bytes.
  const Local::endpoint address(path.size() < sizeof sockaddr_un().sun_path
                                    ? path
                                    : fmt::format("/proc/self/fd/{}/{}", folder, socket_file_name));
  const auto length = static_cast<socklen_t>(address.size());

  if (std::error_code unseen; std::filesystem::is_socket(path, unseen)) {
    Local::socket probe(io, Local());
    if (::connect(probe.native_handle(), address.data(), length) == 0)
      refuse(ErrorCode::in_use, "another server is listening on {}", path);
    check(::unlinkat(folder, socket_file_name, 0) == 0);
  }
  acceptor.open();
  check(::bind(acceptor.native_handle(), address.data(), length) == 0);
  // Nobody can connect before `listen`.
  check(::fchmodat(folder, socket_file_name, S_IRUSR | S_IWUSR, 0) == 0);
  acceptor.listen();
}

SocketFile::~SocketFile() { ::unlinkat(directory_.native_handle(), socket_file_name, 0); }

}  // namespace regiondb::server
