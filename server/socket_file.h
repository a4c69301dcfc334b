#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include <filesystem>

namespace regiondb::server {

/// The listening socket in a directory, which only its owner may open. It replaces one that a
/// killed server has left, and is removed with this object.
class SocketFile {
 public:
  SocketFile(boost::asio::io_context& io, const std::filesystem::path& directory);
  SocketFile(const SocketFile&) = delete;
  SocketFile& operator=(const SocketFile&) = delete;
  ~SocketFile();

  boost::asio::local::stream_protocol::acceptor acceptor;

 private:
  /// Kept open, as the process may change its working directory.
  boost::asio::posix::stream_descriptor directory_;
};

}  // namespace regiondb::server
