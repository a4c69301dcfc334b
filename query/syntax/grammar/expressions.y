// Expressions.

%token WITHIN_GROUP "WITHIN GROUP (";
%token TIME ILIKE;
plain_word: TIME | ILIKE;
type_name: TIME;
// After a predicate ILIKE is the operator; where it is an alias, tokens.cc gives a plain word.
%right ILIKE;

%type <bool> not;
%type <Operation> comparison;
%type <NodePtr> escape;
%type <NodePtr> expression conjunction negation predicate operand signed primary literal otherwise;
%type <Nodes> expressions arguments whens;

expressions: expression { $$ = {$1}; } | expressions "," expression { $$ = followed_by($1, $3); };
arguments: %empty {} | expressions;

expression:
  conjunction
| expression OR conjunction { $$ = node_at(@2, Operation::disjunction, {$1, $3}); };
conjunction:
  negation
| conjunction AND negation { $$ = node_at(@2, Operation::conjunction, {$1, $3}); };
negation: predicate %prec ILIKE | NOT negation { $$ = node_at(@1, Operation::negation, {$2}); };

predicate:
  operand
| predicate comparison operand { $$ = node_at(@2, $2, {$1, $3}); }
| predicate IS not NULL { $$ = negated_if($3, node_at(@2, Operation::is_null, {$1})); }
| predicate not BETWEEN operand AND operand
    { $$ = negated_if($2, node_at(@3, Operation::between, {$1, $4, $6})); }
| predicate not LIKE operand { $$ = negated_if($2, node_at(@3, Operation::like, {$1, $4})); }
| predicate not LIKE operand ESCAPE operand
    { $$ = negated_if($2, node_at(@3, Operation::like, {$1, $4, $6})); }
| predicate ILIKE operand escape { $$ = ilike_at(@2.place, $1, $3, $4); }
| predicate NOT ILIKE operand escape { $$ = negated_if(true, ilike_at(@3.place, $1, $4, $5)); }
| predicate not IN "(" arguments ")"
    { $$ = negated_if($2, node_at(@3, Operation::in_list, led_by($1, $5))); };
escape: %empty {} | ESCAPE operand { $$ = $2; };
not: %empty { $$ = false; } | NOT { $$ = true; };
comparison:
  "=" { $$ = Operation::equal; }
| "<>" { $$ = Operation::not_equal; }
| "<" { $$ = Operation::less; }
| "<=" { $$ = Operation::less_or_equal; }
| ">" { $$ = Operation::greater; }
| ">=" { $$ = Operation::greater_or_equal; };

operand:
  signed
| operand "||" operand { $$ = node_at(@2, Operation::concat, {$1, $3}); }
| operand "+" operand { $$ = node_at(@2, Operation::add, {$1, $3}); }
| operand "-" operand { $$ = node_at(@2, Operation::subtract, {$1, $3}); }
| operand "*" operand { $$ = node_at(@2, Operation::multiply, {$1, $3}); }
| operand "/" operand { $$ = node_at(@2, Operation::divide, {$1, $3}); }
| operand "%" operand { $$ = node_at(@2, Operation::remainder, {$1, $3}); };
signed: primary | "-" signed { $$ = minus_at(@1, $2); } | "+" signed { $$ = $2; };

primary:
  literal
| column
| "?" { $$ = builder.parameter(@1); }
| "(" expression ")" { $$ = $2; }
| "(" expression "," expressions ")" { $$ = node_at(@1, Operation::row, led_by($2, $4)); }
| name "(" arguments ")" { $$ = builder.call($1, $3); }
| name "(" arguments ")" WITHIN_GROUP ORDER BY sort_key ")" { $$ = call_within_group($1, $3, $8); }
| name "(" ALL expression ")" { $$ = call_at($1, {$4}); }
| name "(" DISTINCT expression ")" { $$ = call_at($1, {$4}, true); }
| name "(" "*" ")" { $$ = call_on_star($1); }
| CAST "(" expression AS type ")" { $$ = node_at(@1, Operation::cast, {$3}, $5); }
| CASE whens otherwise END { $$ = node_at(@1, Operation::searched_case, followed_by($2, $3)); }
| CASE expression whens otherwise END
    { $$ = node_at(@1, Operation::simple_case, led_by($2, followed_by($3, $4))); };
whens:
  WHEN expression THEN expression { $$ = {$2, $4}; }
| whens WHEN expression THEN expression { $$ = followed_by(followed_by($1, $3), $5); };
otherwise: %empty { $$ = constant_at(@$, nullptr); } | ELSE expression { $$ = $2; };

literal:
  NULL { $$ = constant_at(@1, nullptr); }
| TRUE { $$ = constant_at(@1, true); }
| FALSE { $$ = constant_at(@1, false); }
| NUMBER { $$ = constant_at(@1, number_literal(@1)); }
| TEXT { $$ = constant_at(@1, unquoted(@1.text)); }
| BYTES { $$ = constant_at(@1, bytes_literal(@1)); }
| DATE TEXT { $$ = constant_at(@1, typed_literal(@2, Type::date())); }
| TIME TEXT { $$ = constant_at(@1, typed_literal(@2, Type::timestamp())); }
| TIMESTAMP TEXT { $$ = constant_at(@1, typed_literal(@2, Type::timestamp())); };
