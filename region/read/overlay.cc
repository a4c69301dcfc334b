#include "region/read/overlay.h"

#include <algorithm>
#include <utility>

namespace regiondb::region {

Overlay::Walk::Walk(const Keys& keys, Moment moment, std::vector<index::Span> spans, bool reverse)
    : keys_(&keys), moment_(std::move(moment)), spans_(std::move(spans)), reverse_(reverse) {
  if (!reverse) std::ranges::reverse(spans_);
}

bool Overlay::Walk::next() {
  for (; !spans_.empty(); spans_.pop_back(), in_span_ = false) {
    const index::Span& span = spans_.back();
    if (!std::exchange(in_span_, true)) {
      const bool from_the_end = reverse_ && span.end.empty();
      ahead_ = from_the_end ? keys_->end() : keys_->lower_bound(reverse_ ? span.end : span.begin);
    }
    while (ahead_ != (reverse_ ? keys_->begin() : keys_->end())) {
      here_ = reverse_ ? --ahead_ : ahead_++;
      // A key that was written during the walk may lie anywhere.
      if (content_at(here_->second, moment_) == nullptr) continue;
      if (!index::any_contains({&span, 1}, key())) break;
      return true;
    }
  }
  return false;
}

void Overlay::set(std::uint64_t source, std::string key, Content content) {
  // Each version counts its key, so that none is free.
  const auto bytes_of = [key_bytes = key.size()](const Content& some) {
    return key_bytes + (some ? some->size() : 0);
  };
  Versions& versions = sources_[source][std::move(key)];
  while (!versions.empty() && (pin_.expired() || versions.back().moment == moment_)) {
    bytes_ -= bytes_of(versions.back().content);
    versions.pop_back();
  }
  bytes_ += bytes_of(content);
  versions.push_back({moment_, std::move(content)});
}

Overlay::Moment Overlay::fixed(Moment moment) {
  if (moment.pin_) return moment;
  moment.number_ = moment_++;
  pin_ = moment.pin_ = pin_.expired() ? std::make_shared<char>() : pin_.lock();
  return moment;
}

const Overlay::Content* Overlay::content_at(const Versions& versions, const Moment& moment) {
  const auto later = std::ranges::upper_bound(versions, moment.number_, {}, &Version::moment);
  return later == versions.begin() ? nullptr : &std::prev(later)->content;
}

const Overlay::Content* Overlay::find(std::uint64_t source, std::string_view key,
                                      const Moment& moment) const {
  const auto keys = sources_.find(source);
  if (keys == sources_.end()) return nullptr;
  const auto found = keys->second.find(key);
  return found == keys->second.end() ? nullptr : content_at(found->second, moment);
}

Overlay::Walk Overlay::walk(std::uint64_t source, Moment moment, std::vector<index::Span> spans,
                            bool reverse) const {
  return {sources_.at(source), std::move(moment), std::move(spans), reverse};
}

void Overlay::for_each(std::uint64_t source,
                       const std::function<void(std::string_view, const Content&)>& visit) const {
  const auto keys = sources_.find(source);
  if (keys == sources_.end()) return;
  for (const auto& [key, versions] : keys->second) visit(key, versions.back().content);
}

}  // namespace regiondb::region
