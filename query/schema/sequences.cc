#include "query/schema/sequences.h"

#include <algorithm>
#include <random>

#include "engine/names.h"
#include "engine/value/convert.h"
#include "query/bind/statement_binder.h"
#include "query/schema/names.h"
#include "query/schema/registry.h"

namespace regiondb::query {
namespace {

/// As it is now, whatever the statement's snapshot.
std::optional<Row> find_sequence(std::string_view name, const Context& context) {
  const std::string whole = in_schema(name, context.schema);
  std::optional<Row> sequence = sequence_registry().find(context.store(), whole);
  return sequence || whole == name ? std::move(sequence)
                                   : sequence_registry().find(context.store(), name);
}

Row sequence_named(std::string_view name, const Context& context) {
  if (std::optional<Row> sequence = find_sequence(name, context)) return std::move(*sequence);
  std::vector<std::string> known;
  for (const Row& other : sequence_registry().all(context.store()))
    known.push_back(other["name"].to_string());
  engine::fail(ErrorCode::not_found, "no sequence named {}{}", name,
               engine::suggestion(name, known));
}

/// Seeks its sequence at each call, so that a plan outlasts DROP SEQUENCE and USE.
class SequenceValue : public engine::Callback {
 public:
  /// A count of 0 asks for the current value.
  SequenceValue(std::string name, std::uint32_t count) : name_(std::move(name)), count_(count) {}

  [[nodiscard]] Value call(const Node& /*node*/, const engine::Inputs& inputs) const override {
    const Context& context = Context::of(inputs);
    SessionState& session = context.session();
    const Row sequence = sequence_named(name_, context);
    if (count_ == 0) {
      if (const auto current = session.sequences.current(sequence)) return *current;
      engine::fail(ErrorCode::refused, "this session has not yet taken a NEXT VALUE FOR {}", name_);
    }
    if (session.options.snapshot || (session.begun && session.begun->options.read_only))
      engine::fail(ErrorCode::refused, "NEXT VALUE FOR writes, and the session is read-only");
    return session.sequences.take(sequence, count_);
  }

 private:
  std::string name_;
  std::uint32_t count_;
};

}  // namespace

NodePtr bind_sequence_value(const Node& node, Context& context) {
  engine::at(node.place, [&] { sequence_named(node.name, context); });
  const std::uint32_t count = node.value.as<bool>() ? node.slot : 0;
  const std::string shown = count > 1    ? fmt::format("NEXT {} VALUES", count)
                            : count == 1 ? "NEXT VALUE"
                                         : "CURRENT VALUE";
  return std::make_shared<const Node>(
      Node{.operation = Operation::callback,
           .place = node.place,
           .name = shown + " FOR " + node.name,
           .type = Type::bigint(),
           .callback = std::make_shared<SequenceValue>(node.name, count),
           .is_volatile = true});
}

void create_sequence(const CreateSequence& create, Planning& planning) {
  const Context& context = planning.context;
  const auto number_in = [&](const NodePtr& node, std::int64_t otherwise) {
    if (!node) return otherwise;
    Value value = engine::evaluate(*StatementBinder(planning).bind(node), context.inputs());
    engine::at(node->place, [&] { engine::assign_as(value, Type::bigint()); });
    if (value.is_null())
      engine::fail_at(node->place, ErrorCode::invalid_argument,
                      "a sequence's setting cannot be NULL");
    return value.as<std::int64_t>();
  };
  const auto require = [&](bool holds, const NodePtr& clause, std::string_view rule) {
    if (!holds) engine::fail_at(clause->place, ErrorCode::invalid_argument, "{}", rule);
  };
  constexpr std::int64_t usual_cache = 100;
  const std::int64_t increment = number_in(create.increment, 1);
  const std::int64_t least = number_in(create.least, INT64_MIN);
  const std::int64_t most = number_in(create.most, INT64_MAX);
  const std::int64_t cache = number_in(create.cache, usual_cache);
  require(increment != 0, create.increment, "INCREMENT cannot be 0");
  require(least <= most, create.least, "MINVALUE cannot be above MAXVALUE");
  require(cache >= 0, create.cache, "CACHE cannot be negative");
  const std::int64_t near_end =
      increment > 0 ? number_in(create.least, 1) : number_in(create.most, 1);
  const std::int64_t start = number_in(create.start, std::clamp(near_end, least, most));
  require(start >= least && start <= most, create.start, "START must be from MINVALUE to MAXVALUE");

  const std::string name = in_schema(create.sequence.text, context.schema);
  engine::at(create.sequence.place, [&] { engine::check_name("sequence", name); });
  std::random_device entropy;
  const Fields sequence = {{"id", std::uniform_int_distribution<std::int64_t>()(entropy)},
                           {"next", start},
                           {"increment", increment},
                           {"min_value", least},
                           {"max_value", most},
                           {"cycle", create.cycles},
                           {"cache", cache}};
  if (sequence_registry().add(context.store(), name, sequence) || create.if_not_exists) return;
  engine::fail_at(create.sequence.place, ErrorCode::already_exists,
                  "a sequence named {} already exists", name);
}

void drop_sequence(const DropSequence& drop, const Context& context) {
  if (drop.if_exists && !find_sequence(drop.sequence.text, context)) return;
  const Row sequence =
      engine::at(drop.sequence.place, [&] { return sequence_named(drop.sequence.text, context); });
  std::ignore = sequence_registry().remove(context.store(), sequence["name"].to_string());
}

}  // namespace regiondb::query
