#pragma once

#include <initializer_list>
#include <string_view>

#include "engine/expression/node.h"

namespace regiondb::engine {

/// Sets the type of a node whose operands are bound, and converts those that need it.
void infer_type(Node& node);

/// Makes a timestamp of a text literal or parameter, and leaves anything else.
void read_text_as_time(NodePtr& operand);
/// Fails unless the two can be compared. Beside a time, it reads text as one.
void check_comparable(NodePtr& left, NodePtr& right);
/// Converts all the node's operands to one type, and returns it.
Type type_of_alternatives(Node& node);

/// Fail unless the bound node is NULL or of such a kind, saying that `user` needs `wanted`.
void require_kind(const Node& node, std::initializer_list<Type::Kind> kinds, std::string_view user,
                  std::string_view wanted);
void require_number(const Node& node, std::string_view user);

/// Whether the node, whose operands are bound, is DECIMAL arithmetic that may have to round.
bool rounds_decimal(const Node& node);
/// Whether a value of the bound node can have more places than its type.
bool may_outgrow_scale(const Node& node);

/// The widest type of the same kind and scale: BIGINT for INTEGER, and no limit on length.
Type widened(Type type);

}  // namespace regiondb::engine
