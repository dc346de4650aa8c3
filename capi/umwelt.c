// The public functions. They check pointers and hand everything else to Go.
#include "umwelt.h"

#include <stdlib.h>

#include "_cgo_export.h"
#include "request.h"

static int32_t perform(request r, umwelt_buffer *out) {
  umweltGoPerform(&r);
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

uint32_t umwelt_abi_version(void) { return UMWELT_ABI_VERSION; }

int32_t umwelt_open(const char *options, size_t len, umwelt_engine **engine, umwelt_buffer *error) {
  return perform((request){.kind = REQUEST_OPEN, .input = options, .len = len, .opened = engine}, error);
}

void umwelt_close(umwelt_engine *engine) {
  perform((request){.kind = REQUEST_CLOSE, .engine = (uintptr_t)engine}, NULL);
}

int32_t umwelt_classify(umwelt_engine *engine, const char *payload, size_t len, umwelt_buffer *out) {
  return invoke(REQUEST_CLASSIFY, engine, payload, len, out);
}

int32_t umwelt_resolve(umwelt_engine *engine, const char *payload, size_t len, umwelt_buffer *out) {
  return invoke(REQUEST_RESOLVE, engine, payload, len, out);
}

int32_t umwelt_call(umwelt_engine *engine, const char *envelope, size_t len, umwelt_buffer *out) {
  return invoke(REQUEST_CALL, engine, envelope, len, out);
}

void umwelt_buffer_free(umwelt_buffer *buffer) {
  if (buffer) {
    free(buffer->data);
    *buffer = (umwelt_buffer){NULL, 0};
  }
}
