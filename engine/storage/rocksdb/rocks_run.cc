#include "engine/storage/rocksdb/rocks_run.h"

#include <rocksdb/sst_file_reader.h>
#include <rocksdb/sst_file_writer.h>

#include <list>
#include <utility>

#include "engine/sort/record.h"
#include "engine/storage/rocksdb/database.h"

namespace regiondb::engine {
namespace {

constexpr std::uint64_t run_file_bytes = std::uint64_t{64} << 20;
/// What is gathered for the second thread to write.
constexpr std::size_t run_chunk_bytes = std::size_t{512} << 10;

}  // namespace

struct RocksRun::Files {
  Files(Database& database, Family family) : database(database), family(family) {}

  ~Files() {
    writer.reset();
    // Ingestion has moved them away; one that cannot be removed now is removed at the next open.
    for (const std::string& path : paths) database.env.DeleteFile(path).PermitUncheckedError();
  }

  [[nodiscard]] rocksdb::Options options() const {
    rocksdb::Options options = database.db->GetOptions(database.handle(family));
    if (family == Family::rows)
      options.table_factory = database.bloom_form.value().factory_for_runs();
    return options;
  }

  void write(std::string_view records) {
    while (!records.empty()) {
      if (!writer) open();
      const Record record = take_record(records);
      check(writer->Put(record.key, record.value));
      if (writer->FileSize() >= run_file_bytes) finish();
    }
  }

  void open() {
    writer = std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions(), options(),
                                                      database.handle(family),
                                                      /*invalidate_page_cache=*/false);
    check(writer->Open(paths.emplace_back(database.directory.temporary_path("sst"))));
  }

  void finish() {
    rocksdb::ExternalSstFileInfo file;
    check(writer->Finish(&file));
    writer.reset();
    ranges.push_back({family, file.smallest_key, file.largest_key + '\0'});
    bytes += file.file_size;
    database.meter->of(family).ingestion += file.file_size;
  }

  Database& database;
  const Family family;
  std::unique_ptr<rocksdb::SstFileWriter> writer;
  std::vector<std::string> paths;
  std::vector<KeyRange> ranges;
  std::uint64_t bytes = 0;
  /// The records that the second thread is writing.
  std::string handed;
};

RocksRun::RocksRun(RocksStorage& storage, Family family)
    : storage_(storage), files_(std::make_unique<Files>(*storage.database_, family)) {}

RocksRun::~RocksRun() = default;

void RocksRun::add(std::string_view key, std::string_view value) {
  put_record(records_, {key, value});
  if (records_.size() < run_chunk_bytes) return;
  if (writing_.valid()) writing_.get();
  files_->handed.swap(records_);
  writing_ =
      std::async(std::launch::async, &Files::write, files_.get(), std::string_view(files_->handed));
  records_.clear();
}

void RocksRun::cut() {
  if (writing_.valid()) writing_.get();
  files_->write(std::exchange(records_, {}));
  if (files_->writer) files_->finish();
}

std::shared_ptr<const void> RocksRun::pin_ends() const {
  struct Ends {
    explicit Ends(const rocksdb::Options& options) : reader(options) {}
    rocksdb::SstFileReader reader;
    std::unique_ptr<rocksdb::Iterator> first;
    std::unique_ptr<rocksdb::Iterator> last;
  };
  const auto all = std::make_shared<std::list<Ends>>();
  for (const std::string& file : files()) {
    Ends& ends = all->emplace_back(files_->options());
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

void RocksRun::replay(const Visit& visit) {
  if (!has_files()) {
    for (std::string_view rest = records_; !rest.empty();) {
      const Record record = take_record(rest);
      visit(record.key, record.value);
    }
    return;
  }
  cut();
  rocksdb::ReadOptions once;
  once.fill_cache = false;
  for (const std::string& file : files()) {
    rocksdb::SstFileReader reader(files_->options());
    check(reader.Open(file));
    const std::unique_ptr<rocksdb::Iterator> keys(reader.NewIterator(once));
    for (keys->SeekToFirst(); keys->Valid(); keys->Next()) {
      visit(keys->key().ToStringView(), keys->value().ToStringView());
    }
    check(keys->status());
  }
}

bool RocksRun::has_files() const {
  return writing_.valid() || !files_->paths.empty() ||
         records_.size() >= storage_.short_run_bytes();
}

std::uint64_t RocksRun::ingest_files(const std::function<void()>& check) {
  cut();
  while (!files().empty()) {
    storage_.wait_for_room(family(), check);
    RocksRun first(storage_, family());
    first.files_->paths.push_back(files_->paths.front());
    first.files_->ranges.push_back(files_->ranges.front());
    files_->paths.erase(files_->paths.begin());
    files_->ranges.erase(files_->ranges.begin());
    storage_.ingest(std::array{&first}, /*holds_off_snapshots=*/false);
  }
  return files_->bytes;
}

Family RocksRun::family() const { return files_->family; }
const std::vector<std::string>& RocksRun::files() const { return files_->paths; }
const std::vector<KeyRange>& RocksRun::ranges() const { return files_->ranges; }

std::unique_ptr<RunBody> RocksStorage::new_run(Family family) {
  return std::make_unique<RocksRun>(*this, family);
}

}  // namespace regiondb::engine
