#include "server/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "server/requests.h"

namespace regiondb::server {
namespace {

constexpr std::size_t channel_block_bytes = std::size_t{64} << 10;

/// So that one large message does not hold its memory for the connection's life.
void trim_buffer(std::string& buffer) {
  if (buffer.capacity() > 4 * channel_block_bytes && buffer.size() <= channel_block_bytes)
    buffer.shrink_to_fit();
}

}  // namespace

void Channel::await() {
  if (taken_ < in_.size()) return;
  in_.clear();
  taken_ = 0;
  trim_buffer(in_);
  std::ignore = wait_for(POLLIN, std::nullopt);
}

char Channel::read_type() { return read(1)[0]; }

std::string_view Channel::read_body(std::size_t most_bytes) {
  return read(parse_body_length(read(4), most_bytes));
}

/// The buffer grows with what has come, and not with what a header promises.
std::string_view Channel::read(std::size_t count) {
  while (in_.size() - taken_ < count) {
    in_.erase(0, std::exchange(taken_, 0));
    std::array<char, channel_block_bytes> block;
    const ssize_t got = ::recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
    if (got > 0) {
      in_.append(block.data(), got);
    } else if (got == 0 || errno != EAGAIN) {
      throw Disconnected();
    } else if (!wait_for(POLLIN, end_of_wait())) {
      if (deadline) throw Disconnected();
      refuse(cause::idle, "the client was silent for {} ms in a transaction or a request",
             patience_.count());
    }
  }
  return std::string_view(in_).substr(std::exchange(taken_, taken_ + count), count);
}

void Channel::send(const Response& response) {
  out_ += response.type;
  out_ += big_endian(static_cast<std::uint32_t>(response.body.size() + 4));
  out_ += response.body;
  if (out_.size() >= channel_block_bytes) flush();
}

void Channel::flush() {
  for (std::string_view rest = out_; !rest.empty();) {
    const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(sent);
    } else if (errno != EAGAIN || !wait_for(POLLOUT, end_of_wait())) {
      // Nothing can follow part of a message.
      ::shutdown(socket_, SHUT_RDWR);
      throw Disconnected();
    }
  }
  out_.clear();
  trim_buffer(out_);
}

std::optional<Channel::Clock::time_point> Channel::end_of_wait() const {
  if (deadline || patience_.count() <= 0) return deadline;
  // A limit of centuries would overflow the clock.
  return Clock::now() + std::min<std::chrono::milliseconds>(patience_, std::chrono::years(100));
}

bool Channel::wait_for(short event, std::optional<Clock::time_point> end) const {
  while (!end || Clock::now() < *end) {
    const std::int64_t left =
        end ? std::chrono::ceil<std::chrono::milliseconds>(*end - Clock::now()).count() : INT_MAX;
    pollfd watched{socket_, event, 0};
    if (::poll(&watched, 1, static_cast<int>(std::clamp<std::int64_t>(left, 0, INT_MAX))) > 0)
      return true;
  }
  return false;
}

}  // namespace regiondb::server
