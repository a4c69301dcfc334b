#include "cli/files/rejects.h"

#include "cli/output/console.h"

namespace regiondb::cli {

void Rejects::add(const Record& row, const std::string& why) {
  constexpr std::uint64_t reasons_shown = 20;
  if (count_ == 0) file_.write(sheet_.heading());
  file_.write(row.raw);
  if (count_ < reasons_shown) tell("rejected: " + why);
  if (count_ == reasons_shown) tell("rejected: more rows; importing them again tells why");
  ++count_;
}

}  // namespace regiondb::cli
