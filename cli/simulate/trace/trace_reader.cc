#include "cli/simulate/trace/trace_reader.h"

#include <sstream>

#include "cli/output/text.h"
#include "cli/simulate/record.h"
#include "cli/sql/script_file.h"

namespace regiondb::cli::simulate {
namespace {

/// Such as `/*@ 2030-01-01T00:00:00Z tenant=61636d65 */`. False if it is malformed.
bool take_note(std::string_view comment, TracedStatement& statement) {
  constexpr std::string_view tenant_label = "tenant=";
  std::istringstream fields{
      std::string(comment.substr(3, comment.size() - std::min<std::size_t>(5, comment.size())))};
  for (std::string field; fields >> field;) {
    const bool is_tenant = field.starts_with(tenant_label);
    const Result<Value> value =
        is_tenant ? Value::parse(field.substr(tenant_label.size()), Type::varbinary())
                  : Value::parse(field, Type::timestamp());
    if (!value.ok()) return false;
    if (is_tenant) statement.tenant = value.value().as<Bytes>().data;
    if (!is_tenant) statement.time = value.value().as<Timestamp>();
  }
  return true;
}

}  // namespace

TraceReader::TraceReader(const std::string& path)
    : file_(File::open(path)), size_bytes_(file_.rereadable() ? file_.size_bytes() : 0) {
  const std::string start = read_start(file_);
  read_bytes_ = start.size();
  script_.append(start);
}

Result<const TracedStatement*> TraceReader::next() {
  Result<std::optional<Script::Piece>> piece = script_.next();
  for (; piece.ok() && !piece.value() && !has_ended_; piece = script_.next()) {
    const std::string block = file_.read();
    read_bytes_ += block.size();
    has_ended_ = block.empty();
    has_ended_ ? script_.finish() : script_.append(block);
  }
  if (!piece.ok()) return piece.error();
  if (!piece.value()) return nullptr;

  statement_ = {.piece = std::move(*piece.value())};
  statement_.words = words_of(statement_.piece.sql);
  statement_.code = without_comments(statement_.words);
  const std::string_view last = statement_.words.empty() ? "" : statement_.words.back().text;
  if (!last.starts_with("/*@") || take_note(last, statement_)) return &statement_;
  return Error{ErrorCode::syntax,
               "the note " + excerpt(last) + " is not a time and perhaps a tenant",
               statement_.piece.line, statement_.piece.column};
}

double TraceReader::progress() const { return std::min(1.0, ratio(read_bytes_, size_bytes_)); }

}  // namespace regiondb::cli::simulate
