#include "region/api/lent_scratch.h"

namespace regiondb::region {
namespace {

class LentFile final : public engine::ScratchFile {
 public:
  LentFile(Lifetime& lifetime, engine::Scratch& storage)
      : lifetime_(lifetime),
        file_(storage.new_scratch_file()),
        loan_(lifetime, [this] { file_.reset(); }) {}

  void append(std::string_view bytes) override {
    const Lifetime::Call call(lifetime_);
    file_->append(bytes);
  }
  void close() override {
    const Lifetime::Call call(lifetime_);
    file_->close();
  }
  std::size_t read(std::span<char> buffer) override {
    const Lifetime::Call call(lifetime_);
    return file_->read(buffer);
  }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    const Lifetime::Call call(lifetime_);
    return file_->read_at(offset, buffer);
  }

 private:
  Lifetime& lifetime_;
  std::unique_ptr<engine::ScratchFile> file_;
  Lifetime::Loan loan_;
};

}  // namespace

std::unique_ptr<engine::ScratchFile> LentScratch::new_scratch_file() {
  const Lifetime::Call call(lifetime_);
  return std::make_unique<LentFile>(lifetime_, storage_);
}

}  // namespace regiondb::region
