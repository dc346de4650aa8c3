/*
 * umwelt.h: the C interface of Umwelt. It compiles as C99 and as C++.
 *
 * Requests and answers are JSON in UTF-8; docs/api.md describes them.
 *
 * Ownership   The library reads an input only during the call, and never frees
 *             it. An input needs no terminating NUL. Every umwelt_buffer that
 *             the library fills is yours, after success and after failure, and
 *             goes back through umwelt_buffer_free, never through free.
 * Threading   Any function may be called from any thread, and one engine takes
 *             any number of calls at once. The work is done on the library's own
 *             threads while yours waits. The library never calls back.
 * Signals     Your handlers and masks stay as they are. Install a SIGSEGV or SIGURG
 *             handler before the library is loaded, or have it pass on what is not
 *             its own to the one that it replaced.
 * Processes   After a fork without an exec, the child's calls fail with FORKED.
 *             The library cannot be unloaded: dlclose leaves it in place.
 * Failures    A function that returns a status returns UMWELT_OK if the operation
 *             ran, whatever it found. Otherwise its buffer holds
 *             {"code":"...","message":"..."}; branch on the code. No input makes
 *             the library abort, exit or print.
 */
#ifndef UMWELT_H
#define UMWELT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the functions and types in this header. */
#define UMWELT_ABI_VERSION 1

/* The operation ran. Treat every other status as a failure. */
#define UMWELT_OK 0
/* The operation could not run. */
#define UMWELT_FAILED 1

/*
 * An answer. data holds len bytes and a NUL after them. After a failure, data is
 * NULL only if there was no memory for the answer.
 */
typedef struct {
  char *data;
  size_t len;
} umwelt_buffer;

/*
 * An engine. The pointer is an id that is never reused, and never dereferenced,
 * so a closed, NULL or invented one fails with INVALID_HANDLE.
 */
typedef struct umwelt_engine umwelt_engine;

/*
 * Returns the library's ABI version. Call it first, and call nothing else unless
 * it returns UMWELT_ABI_VERSION. It cannot fail.
 */
uint32_t umwelt_abi_version(void);

/*
 * Opens an engine, which you own until umwelt_close.
 *
 * options is {"catalogs":[...],"store":"...","limits":{...}}; NULL means the
 * defaults. On success *engine is set and *error is emptied. On failure *engine
 * is NULL and *error says why. error may be NULL.
 */
int32_t umwelt_open(const char *options, size_t len, umwelt_engine **engine, umwelt_buffer *error);

/*
 * Closes an engine. It cancels the calls that are running on other threads, and
 * waits for them. Closing NULL, or closing twice, does nothing.
 */
void umwelt_close(umwelt_engine *engine);

/*
 * Lists the changes between two versions of a contract, and their level.
 *
 * payload is, for example, {"old":{"path":"a.json"},"new":{"path":"b.json"}}.
 * *out is overwritten, without being freed, with the result or the error. If out
 * is NULL, nothing runs and the call fails.
 */
int32_t umwelt_classify(umwelt_engine *engine, const char *payload, size_t len, umwelt_buffer *out);

/*
 * Works out the versions that a list of dependencies installs.
 *
 * payload is, for example, {"context":"compile","dependencies":["Basic-[2.0,3.0)"]}.
 * A conflict is a result with "passed":false, not a failure. out is as above.
 */
int32_t umwelt_resolve(umwelt_engine *engine, const char *payload, size_t len, umwelt_buffer *out);

/*
 * Runs any operation, given as {"v":1,"id":"7","op":"hello","payload":{}}.
 *
 * *out always receives an envelope: {"v":1,"id":"7","ok":true,"result":{...}} with
 * UMWELT_OK, or else {"v":1,"id":"7","ok":false,"error":{...}}. Another thread can
 * end the call with the operation "cancel" and the payload {"id":"7"}.
 */
int32_t umwelt_call(umwelt_engine *engine, const char *envelope, size_t len, umwelt_buffer *out);

/*
 * Frees an answer and empties the buffer, so freeing it twice is harmless, as
 * is passing NULL. A buffer may outlive its engine.
 */
void umwelt_buffer_free(umwelt_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif /* UMWELT_H */
