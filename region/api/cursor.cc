#include "region/api/handles.h"
#include "region/read/reader.h"

namespace regiondb {

Cursor region::Handles::cursor(std::unique_ptr<Reader> reader) { return Cursor(std::move(reader)); }

Cursor::Cursor(std::unique_ptr<region::Reader> reader) : reader_(std::move(reader)) {}
Cursor::Cursor(Cursor&& other) noexcept = default;
Cursor& Cursor::operator=(Cursor&& other) noexcept = default;
Cursor::~Cursor() = default;

Result<const Row*> Cursor::next() { return reader_->next(); }

Result<std::string> Cursor::position() const {
  return engine::guarded([&] { return reader_->position(); });
}

ScanCounters Cursor::counters() const { return reader_->counters(); }

}  // namespace regiondb
