#include "engine/storage/sorted_run.h"

#include <rocksdb/sst_file_reader.h>
#include <rocksdb/sst_file_writer.h>

#include <list>

#include "engine/storage/database.h"

namespace regiondb::engine {
namespace {

constexpr std::uint64_t run_file_bytes = std::uint64_t{64} << 20;

}  // namespace

SortedRun::SortedRun(Storage& storage, Family family)
    : database_(*storage.database_), family_(family) {}

SortedRun::SortedRun(SortedRun&& other) noexcept = default;

SortedRun::~SortedRun() {
  writer_.reset();
  // Ingestion has moved them away; one that cannot be removed now is removed at the next open.
  for (const std::string& file : files_) database_.env.DeleteFile(file).PermitUncheckedError();
}

void SortedRun::add(std::string_view key, std::string_view value) {
  if (!writer_) {
    rocksdb::ColumnFamilyHandle* const handle = database_.handle(family_);
    writer_ = std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions(),
                                                       database_.db->GetOptions(handle), handle,
                                                       /*invalidate_page_cache=*/false);
    check(writer_->Open(files_.emplace_back(database_.directory.temporary_path("sst"))));
  }
  check(writer_->Put(key, value));
  if (writer_->FileSize() >= run_file_bytes) cut();
}

void SortedRun::cut() {
  if (!writer_) return;
  rocksdb::ExternalSstFileInfo file;
  check(writer_->Finish(&file));
  writer_.reset();
  bytes_ += file.file_size;
  database_.meter->of(family_).ingestion += file.file_size;
}

std::shared_ptr<const void> SortedRun::pin_ends() const {
  struct Ends {
    explicit Ends(const rocksdb::Options& options) : reader(options) {}
    rocksdb::SstFileReader reader;
    std::unique_ptr<rocksdb::Iterator> first;
    std::unique_ptr<rocksdb::Iterator> last;
  };
  const auto all = std::make_shared<std::list<Ends>>();
  for (const std::string& file : files_) {
    Ends& ends = all->emplace_back(database_.db->GetOptions(database_.handle(family_)));
    check(ends.reader.Open(file));
    ends.first.reset(ends.reader.NewIterator({}));
    ends.first->SeekToFirst();
    check(ends.first->status());
    ends.last.reset(ends.reader.NewIterator({}));
    ends.last->SeekToLast();
    check(ends.last->status());
    // Going backwards, an iterator stands before its key, perhaps in another block.
    ends.last->Seek(ends.last->key().ToString());
    check(ends.last->status());
  }
  return all;
}

void SortedRun::replay(
    const std::function<void(std::string_view key, std::string_view value)>& visit) {
  cut();
  rocksdb::ReadOptions once;
  once.fill_cache = false;
  for (const std::string& file : files_) {
    rocksdb::SstFileReader reader(database_.db->GetOptions(database_.handle(family_)));
    check(reader.Open(file));
    const std::unique_ptr<rocksdb::Iterator> keys(reader.NewIterator(once));
    for (keys->SeekToFirst(); keys->Valid(); keys->Next()) {
      visit(keys->key().ToStringView(), keys->value().ToStringView());
    }
    check(keys->status());
  }
}

}  // namespace regiondb::engine
