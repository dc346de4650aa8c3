// The one structure that crosses from C to Go and back, and the way that it takes.
#ifndef UMWELT_REQUEST_H
#define UMWELT_REQUEST_H

#include "umwelt.h"

typedef enum { REQUEST_OPEN, REQUEST_CLOSE, REQUEST_CLASSIFY, REQUEST_RESOLVE, REQUEST_CALL } request_kind;

typedef struct {
  request_kind kind;
  uintptr_t engine;  // an id, which Go must never see as a pointer; REQUEST_OPEN sets it
  const char *input;
  size_t len;
  umwelt_engine **opened;
  umwelt_buffer answer;
  int32_t status;
} request;

// On a thread of the host: has a library thread perform the request, and waits for it.
void relay_submit(request *r);

// On a library thread: hands back the request that it has performed, if any, and waits for the next.
request *relay_exchange(request *performed);

#endif
