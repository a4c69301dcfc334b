#ifndef REGIONDB_C_H
#define REGIONDB_C_H

/* SQL on a store, for C99 and for other languages' foreign function interfaces.
 *
 * One thread at a time may use a connection and its statements; give each thread its own. Text is
 * UTF-8. A null handle, a wrong position and a call out of order are errors that change nothing.
 * Later releases only add to this file: no function or number in it changes. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using) */
typedef struct regiondb_connection regiondb_connection;
typedef struct regiondb_statement regiondb_statement;

/* Errors are negative, and later releases may add some. */
typedef enum regiondb_status {
  REGIONDB_OK = 0,
  REGIONDB_ROW = 1, /* Only from regiondb_step. */
  REGIONDB_INVALID_ARGUMENT = -1,
  REGIONDB_SYNTAX = -2,
  REGIONDB_TYPE_MISMATCH = -3,
  REGIONDB_OUT_OF_RANGE = -4,
  REGIONDB_NOT_FOUND = -5,
  REGIONDB_ALREADY_EXISTS = -6,
  REGIONDB_CONSTRAINT = -7,
  REGIONDB_PRECONDITION_FAILED = -8,
  REGIONDB_LIMIT_EXCEEDED = -9,
  REGIONDB_UNSUPPORTED = -10,
  REGIONDB_REFUSED = -11,
  REGIONDB_CANCELLED = -12,
  REGIONDB_IN_USE = -13,
  REGIONDB_IO = -14,
  REGIONDB_CORRUPTION = -15,
  REGIONDB_CONFLICT = -16, /* The transaction is rolled back, and may commit if it is run again. */
  REGIONDB_UNKNOWN_OUTCOME = -17 /* A cluster gave no answer to a commit. */
} regiondb_status;

typedef enum regiondb_type {
  REGIONDB_NULL = 0,
  REGIONDB_BOOLEAN = 1,
  REGIONDB_INT64 = 2, /* INTEGER and BIGINT. */
  REGIONDB_DOUBLE = 3,
  REGIONDB_DECIMAL = 4,
  REGIONDB_DATE = 5,
  REGIONDB_TIMESTAMP = 6,
  REGIONDB_TEXT = 7,
  REGIONDB_BYTES = 8
} regiondb_type;
/* NOLINTEND(modernize-use-using) */

/* Such as "1.0.0". */
const char* regiondb_version(void);
/* The cause of this thread's last error, or "". It lasts until the thread's next error. */
const char* regiondb_error_message(void);

/* Opens a store, and makes it if its directory is missing or empty. `options` is NULL, or a list
 * such as {"sync=false", "cache_bytes=256MB", NULL}. A failure sets `*connection` to NULL. */
regiondb_status regiondb_open(const char* directory, const char* const* options,
                              regiondb_connection** connection);
/* One more connection to the same store. Any thread may call it. */
regiondb_status regiondb_open_another(const regiondb_connection* existing,
                                      regiondb_connection** connection);
/* Rolls back what is not committed, and frees the connection; the store closes with its last one.
 * While a statement is not finalized it fails with REGIONDB_REFUSED, and the connection stays open.
 * Any other error is of a write that failed earlier, and the connection is freed. NULL is allowed.
 */
regiondb_status regiondb_close(regiondb_connection* connection);
/* Makes the statements under way fail with REGIONDB_CANCELLED. Any thread may call it, but not a
 * signal handler. */
regiondb_status regiondb_cancel(regiondb_connection* connection);

/* Runs statements, parted by semicolons, until one fails. Their rows are dropped. */
regiondb_status regiondb_execute(regiondb_connection* connection, const char* sql);

/* `sql` is one statement. A failure sets `*statement` to NULL. */
regiondb_status regiondb_prepare(regiondb_connection* connection, const char* sql,
                                 regiondb_statement** statement);
/* Frees the statement. NULL is allowed. */
void regiondb_finalize(regiondb_statement* statement);

/* Each `?` needs a value, which is copied, and kept for all later runs. Positions count from 1. */
regiondb_status regiondb_parameter_count(const regiondb_statement* statement, int* count);
regiondb_status regiondb_bind_null(regiondb_statement* statement, int position);
regiondb_status regiondb_bind_boolean(regiondb_statement* statement, int position, bool value);
regiondb_status regiondb_bind_int64(regiondb_statement* statement, int position, int64_t value);
regiondb_status regiondb_bind_double(regiondb_statement* statement, int position, double value);
/* Such as "-19.90". */
regiondb_status regiondb_bind_decimal(regiondb_statement* statement, int position,
                                      const char* digits);
/* Both count from the start of 1970, in UTC. */
regiondb_status regiondb_bind_date(regiondb_statement* statement, int position, int32_t days);
regiondb_status regiondb_bind_timestamp(regiondb_statement* statement, int position,
                                        int64_t microseconds);
regiondb_status regiondb_bind_text(regiondb_statement* statement, int position, const char* text,
                                   size_t size);
regiondb_status regiondb_bind_bytes(regiondb_statement* statement, int position, const void* bytes,
                                    size_t size);

/* Starts a run of the statement, or goes on with one. REGIONDB_ROW means that a row can be read.
 * REGIONDB_OK or an error ends the run, and the next step starts another. */
regiondb_status regiondb_step(regiondb_statement* statement);
/* Ends a run before its last row. Until it has ended, values cannot be bound. */
regiondb_status regiondb_reset(regiondb_statement* statement);
/* The rows that the last run inserted, updated or deleted. */
regiondb_status regiondb_changed(const regiondb_statement* statement, uint64_t* rows);

/* The columns are known from a run's first step, also if it has no row, until the next run or a
 * reset. They count from 0. */
regiondb_status regiondb_column_count(const regiondb_statement* statement, int* count);
regiondb_status regiondb_column_name(const regiondb_statement* statement, int column,
                                     const char** name);

/* The values of the present row. What they point to lasts until the next step or reset. Reading
 * NULL, or a value of another type, fails with REGIONDB_TYPE_MISMATCH. */
regiondb_status regiondb_column_type(const regiondb_statement* statement, int column,
                                     regiondb_type* type);
regiondb_status regiondb_column_boolean(const regiondb_statement* statement, int column,
                                        bool* value);
regiondb_status regiondb_column_int64(const regiondb_statement* statement, int column,
                                      int64_t* value);
regiondb_status regiondb_column_double(const regiondb_statement* statement, int column,
                                       double* value);
regiondb_status regiondb_column_date(const regiondb_statement* statement, int column,
                                     int32_t* days);
regiondb_status regiondb_column_timestamp(const regiondb_statement* statement, int column,
                                          int64_t* microseconds);
regiondb_status regiondb_column_bytes(const regiondb_statement* statement, int column,
                                      const void** bytes, size_t* size);
/* Spells a value of any type, and so reads a DECIMAL; for NULL it gives a null pointer. A zero byte
 * follows the text. `size` may be NULL. */
regiondb_status regiondb_column_text(regiondb_statement* statement, int column, const char** text,
                                     size_t* size);

#ifdef __cplusplus
}
#endif

#endif
