#include "bench/process.h"

#include <malloc.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string>

namespace regiondb::bench {
namespace {

double figure_in(const std::string& path, const std::string& label) {
  std::ifstream file(path);
  double figure = 0;
  for (std::string word; file >> word;) {
    if (word == label && file >> figure) return figure;
  }
  throw std::runtime_error(path + " has no " + label);
}

}  // namespace

double bytes_written() { return figure_in("/proc/self/io", "wchar:"); }
double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }
double peak_memory_bytes() { return 1024 * figure_in("/proc/self/status", "VmHWM:"); }

void forget_peak_memory() {
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
    throw std::runtime_error("cannot reset the peak of resident memory");
  }
}

Folder::Folder() {
  std::string name = std::filesystem::temp_directory_path() / "regiondb-bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

double Folder::bytes() const {
  std::uintmax_t sum = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
    // An engine may remove a file meanwhile.
    std::error_code gone;
    if (const std::uintmax_t size = entry.file_size(gone); !gone) sum += size;
  }
  return static_cast<double>(sum);
}

}  // namespace regiondb::bench
