#include "harness/ipc/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/journal/json.hpp"
#include "harness/journal/json_reader.hpp"

namespace assay {
namespace {

bool is_ready(const Descriptor& socket, short event, int milliseconds) {
  pollfd request{.fd = socket.get(), .events = event};
  return TEMP_FAILURE_RETRY(poll(&request, 1, milliseconds)) > 0;
}

}  // namespace

void Channel::send(const Message& message) {
  const std::string line = dump_json(nlohmann::json(message)) + "\n";
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) {
      return;
    }
    rest.remove_prefix(static_cast<std::size_t>(sent));
  }
}

bool Channel::has_room() const { return is_ready(socket_, POLLOUT, 0); }

std::optional<Message> Channel::receive(std::optional<double> seconds) {
  const int milliseconds = seconds ? static_cast<int>(std::ceil(std::max(*seconds, 0.0) * 1e3)) : -1;
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    if (closed_ || !is_ready(socket_, POLLIN, milliseconds)) {
      return std::nullopt;
    }
    std::array<char, 1 << 16> buffer;
    const ssize_t count = TEMP_FAILURE_RETRY(read(socket_.get(), buffer.data(), buffer.size()));
    closed_ = count <= 0;
    const std::size_t searched = unread_.size();
    unread_.append(buffer.data(), closed_ ? 0 : static_cast<std::size_t>(count));
    end = unread_.find('\n', searched);
  }
  auto message = json_as<Message>(JsonText(std::string_view(unread_).substr(0, end)).root());
  unread_.erase(0, end + 1);
  return message;
}

}  // namespace assay
