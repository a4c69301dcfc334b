// SHOW, and what changes the session.

%token SCHEMAS SEQUENCES USE VIEWS;
plain_word: SCHEMAS | SEQUENCES | USE | VIEWS;

%type <bool> read_only;

statement:
  SHOW TABLES { builder.statement.body = Show{Show::Kind::tables}; }
| SHOW CREATE TABLE table_name { builder.statement.body = Show{Show::Kind::create_table, $4}; }
| SHOW INDEXES on table_name { builder.statement.body = Show{Show::Kind::indexes, $4}; }
| SHOW REGIONS on table_name { builder.statement.body = Show{Show::Kind::regions, $4}; }
| SHOW STATS { builder.statement.body = Show{Show::Kind::stats}; }
| SHOW VIEWS { builder.statement.body = Show{Show::Kind::views}; }
| SHOW CREATE VIEW table_name { builder.statement.body = Show{Show::Kind::create_view, $4}; }
| SHOW SEQUENCES { builder.statement.body = Show{Show::Kind::sequences}; }
| SHOW SCHEMAS { builder.statement.body = Show{Show::Kind::schemas}; }
| USE name {
    const bool is_default = engine::same_name(@2.text, "DEFAULT");
    builder.statement.body = Control{Control::Kind::use, false, is_default ? Name() : $2};
  }
| begin transaction read_only { builder.statement.body = Control{Control::Kind::begin, $3}; }
| COMMIT transaction { builder.statement.body = Control{Control::Kind::commit}; }
| ROLLBACK transaction { builder.statement.body = Control{Control::Kind::rollback}; };
begin: BEGIN | START;
transaction: %empty | TRANSACTION | WORK;
read_only: %empty { $$ = false; } | READ WRITE { $$ = false; } | READ ONLY { $$ = true; };
on: ON | FROM;
