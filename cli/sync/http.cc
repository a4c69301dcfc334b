#include "cli/sync/http.h"

#include <curl/curl.h>

#include <array>

#include "cli/failure.h"
#include "cli/sync/answers.h"

namespace regiondb::cli {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

/// One attempt at a request.
struct Transfer {
  const Patience& patience;
  std::string body{};
  std::optional<std::chrono::steady_clock::time_point> deadline{};

  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    constexpr std::size_t most_bytes = std::size_t{256} << 20;
    std::string& body = static_cast<Transfer*>(self)->body;
    if (body.size() + count > most_bytes) return 0;
    body.append(bytes, count);
    return count;
  }

  /// After a signal the request has a moment to finish, so that the next run's cannot overtake it.
  static int gives_up(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    if (!transfer.patience.is_ending()) return 0;
    const auto now = std::chrono::steady_clock::now();
    if (!transfer.deadline) transfer.deadline = now + std::chrono::seconds(3);
    return now > *transfer.deadline ? 1 : 0;
  }
};

bool is_network_trouble(CURLcode code) {
  switch (code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return true;
    default:
      return false;
  }
}

}  // namespace

Url Url::parse(const std::string& text) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
  const auto part = [&](CURLUPart which) -> std::string {
    char* found = nullptr;
    curl_url_get(url.get(), which, &found, CURLU_DEFAULT_PORT);
    return found == nullptr ? "" : CurlText(found, curl_free).get();
  };
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK ||
      (part(CURLUPART_SCHEME) != "http" && part(CURLUPART_SCHEME) != "https") ||
      !(part(CURLUPART_QUERY) + part(CURLUPART_FRAGMENT)).empty()) {
    fail_usage("the URL must be like http://HOST:PORT/PATH or https://HOST:PORT/PATH");
  }
  if (!(part(CURLUPART_USER) + part(CURLUPART_PASSWORD)).empty())
    fail_usage(
        "others can read a command line, so give --user and --password-file, not a URL with them");
  const std::string path = part(CURLUPART_PATH);
  return {
      fmt::format("{}://{}:{}", part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT)),
      path.substr(0, path.find_last_not_of('/') + 1)};
}

std::string Url::escape(std::string_view text) {
  if (text.empty()) return "";
  return CurlText(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free)
      .get();
}

bool is_passing(long status) {
  return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
}

Http::Http(const Credentials& credentials, Patience& patience)
    : patience_(patience),
      headers_(curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all),
      curl_(curl_easy_init(), curl_easy_cleanup) {
  CURL* const curl = curl_.get();
  if (curl == nullptr) fail(ErrorCode::io, "cannot start libcurl");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Transfer::receive);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, Transfer::gives_up);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 10L);
  // Five minutes of silence.
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 300L);
  if (credentials.user) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, credentials.user->c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, credentials.password.c_str());
  }
  if (credentials.ca_file) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, credentials.ca_file->c_str());
    curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  }
}

Response Http::request(const char* method, const std::string& url, std::string_view body) {
  CURL* const curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  if (body.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
  } else {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data());
  }
  const std::string_view place = std::string_view(url).substr(0, url.find('?'));
  for (Patience::Retries retries(patience_);;) {
    patience_.check();
    Transfer transfer{patience_};
    std::array<char, CURL_ERROR_SIZE> details{};
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, details.data());
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, nullptr);
    patience_.check();
    if (code != CURLE_OK) {
      const std::string problem =
          fmt::format("cannot reach {}: {}", place,
                      details[0] != 0 ? details.data() : curl_easy_strerror(code));
      if (!is_network_trouble(code)) fail(ErrorCode::io, "{}", problem);
      retries.after(problem);
      continue;
    }
    Response response{.body = std::move(transfer.body)};
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
    if (response.status == 401)
      fail(ErrorCode::refused, "{} answered 401: it needs a valid --user and --password-file",
           place);
    if (!is_passing(response.status)) return response;
    retries.after(fmt::format("{} answered {}: {}", place, response.status, reason_in(response)));
  }
}

}  // namespace regiondb::cli
