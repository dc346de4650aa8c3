// The public functions. They check pointers and hand everything else to Go.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "request.h"

#ifdef _WIN32
#define PUBLIC __declspec(dllexport)
#else
#define PUBLIC  // exports.map hides everything else
#endif

#define FORKED                                                                                                \
  "{\"code\":\"FORKED\",\"message\":\"this process was forked after it loaded the library, whose threads do " \
  "not survive a fork; load the library after forking, or exec\"}"

static pid_t loaded_by;

__attribute__((constructor)) static void remember_process(void) { loaded_by = getpid(); }

// The child of a fork has no Go runtime to answer for it.
static void refuse_in_child(request *r) {
  char *text = strdup(r->kind == REQUEST_CALL ? "{\"v\":1,\"id\":null,\"ok\":false,\"error\":" FORKED "}" : FORKED);
  r->answer = (umwelt_buffer){text, text ? strlen(text) : 0};
  r->status = UMWELT_FAILED;
}

static int32_t perform(request r, umwelt_buffer *out) {
  if (getpid() == loaded_by) {
    relay_submit(&r);
  } else {
    refuse_in_child(&r);
  }
  if (out) {
    *out = r.answer;
  } else {
    free(r.answer.data);
  }
  if (r.opened) {
    *r.opened = (umwelt_engine *)r.engine;
  }
  return r.status;
}

static int32_t invoke(request_kind kind, umwelt_engine *engine, const char *input, size_t len, umwelt_buffer *out) {
  if (!out) {
    return UMWELT_FAILED;
  }
  return perform((request){.kind = kind, .engine = (uintptr_t)engine, .input = input, .len = len}, out);
}

PUBLIC uint32_t umwelt_abi_version(void) { return UMWELT_ABI_VERSION; }

PUBLIC int32_t umwelt_open(const char *options, size_t len, umwelt_engine **engine, umwelt_buffer *error) {
  return perform((request){.kind = REQUEST_OPEN, .input = options, .len = len, .opened = engine}, error);
}

PUBLIC void umwelt_close(umwelt_engine *engine) {
  perform((request){.kind = REQUEST_CLOSE, .engine = (uintptr_t)engine}, NULL);
}

PUBLIC int32_t umwelt_classify(umwelt_engine *engine, const char *payload, size_t len, umwelt_buffer *out) {
  return invoke(REQUEST_CLASSIFY, engine, payload, len, out);
}

PUBLIC int32_t umwelt_resolve(umwelt_engine *engine, const char *payload, size_t len, umwelt_buffer *out) {
  return invoke(REQUEST_RESOLVE, engine, payload, len, out);
}

PUBLIC int32_t umwelt_call(umwelt_engine *engine, const char *envelope, size_t len, umwelt_buffer *out) {
  return invoke(REQUEST_CALL, engine, envelope, len, out);
}

PUBLIC void umwelt_buffer_free(umwelt_buffer *buffer) {
  if (buffer) {
    free(buffer->data);
    *buffer = (umwelt_buffer){NULL, 0};
  }
}
