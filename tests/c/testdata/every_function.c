// Runs every function of the ABI, well and badly, and on eight threads at once.
// usage: every_function CATALOG OLD_RELEASE NEW_RELEASE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "umwelt.h"

enum { THREADS = 8, ROUNDS = 100 };

typedef int32_t (*operation)(umwelt_engine *, const char *, size_t, umwelt_buffer *);

static umwelt_engine *engine;
static char classify_payload[1024], resolve_payload[1024];
static const char hello[] = "{\"v\":1,\"id\":\"7\",\"op\":\"hello\",\"payload\":{}}";

#define CHECK(condition) check(condition, #condition, __LINE__)
#define EXPECT(function, e, input, status, text) expect(function, e, input, status, text, __LINE__)

static void check(int holds, const char *what, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: %s\n", line, what);
    exit(1);
  }
}

static void expect(operation function, umwelt_engine *e, const char *input, int32_t status, const char *text, int line) {
  umwelt_buffer out;
  int32_t got = function(e, input, input ? strlen(input) : 0, &out);
  check(out.data != NULL, "no answer", line);
  check(got == status && strlen(out.data) == out.len && strstr(out.data, text), out.data, line);
  umwelt_buffer_free(&out);
  check(out.data == NULL && out.len == 0, "the buffer was not emptied", line);
  umwelt_buffer_free(&out);
}

static void *work(void *unused) {
  for (int round = 0; round < ROUNDS; round++) {
    EXPECT(umwelt_classify, engine, classify_payload, UMWELT_OK, "\"level\":\"major\"");
    EXPECT(umwelt_resolve, engine, resolve_payload, UMWELT_OK, "\"passed\":true");
    EXPECT(umwelt_call, engine, hello, UMWELT_OK, "\"abi\":1");
    EXPECT(umwelt_classify, engine, "{\"old\":", UMWELT_FAILED, "INVALID_REQUEST");
  }
  return unused;
}

// Calls until another thread closes the engine.
static void *outlast(void *unused) {
  umwelt_buffer out;
  while (umwelt_classify(engine, classify_payload, strlen(classify_payload), &out) == UMWELT_OK) {
    umwelt_buffer_free(&out);
  }
  check(strstr(out.data, "INVALID_HANDLE") || strstr(out.data, "CANCELLED"), out.data, __LINE__);
  umwelt_buffer_free(&out);
  return unused;
}

static void on_threads(void *(*job)(void *), int close_meanwhile) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    CHECK(pthread_create(&threads[i], NULL, job, NULL) == 0);
  }
  if (close_meanwhile) {
    EXPECT(umwelt_classify, engine, classify_payload, UMWELT_OK, "\"changes\"");
    umwelt_close(engine);
  }
  for (int i = 0; i < THREADS; i++) {
    CHECK(pthread_join(threads[i], NULL) == 0);
  }
}

static void open_badly(void) {
  umwelt_engine *opened = engine;
  umwelt_buffer error;
  const char *typo = "{\"catalog\":[]}";
  CHECK(umwelt_open(typo, strlen(typo), &opened, &error) == UMWELT_FAILED && opened == NULL);
  check(strstr(error.data, "INVALID_REQUEST") && strstr(error.data, "catalogs"), error.data, __LINE__);
  umwelt_buffer_free(&error);
  CHECK(umwelt_open(typo, strlen(typo), &opened, NULL) == UMWELT_FAILED);
  CHECK(umwelt_open(NULL, 0, NULL, &error) == UMWELT_FAILED);
  umwelt_buffer_free(&error);
}

static void call_badly(void) {
  umwelt_buffer out;
  EXPECT(umwelt_classify, NULL, classify_payload, UMWELT_FAILED, "{\"code\":\"INVALID_HANDLE\"");
  EXPECT(umwelt_resolve, (umwelt_engine *)&out, resolve_payload, UMWELT_FAILED, "INVALID_HANDLE");
  EXPECT(umwelt_call, (umwelt_engine *)1, hello, UMWELT_FAILED, "\"id\":\"7\",\"ok\":false");
  EXPECT(umwelt_classify, engine, NULL, UMWELT_FAILED, "INVALID_REQUEST");
  EXPECT(umwelt_call, engine, NULL, UMWELT_FAILED, "\"ok\":false");
  EXPECT(umwelt_classify, engine, "{\"old\":{\"text\":\"\xff\"}}", UMWELT_FAILED, "UTF-8");
  CHECK(umwelt_classify(engine, "{}", 2, NULL) == UMWELT_FAILED);
  CHECK(umwelt_classify(engine, "{}", (size_t)-1, &out) == UMWELT_FAILED && strstr(out.data, "LIMIT_EXCEEDED"));
  umwelt_buffer_free(&out);
  umwelt_buffer_free(NULL);
  umwelt_close(NULL);
}

int main(int argc, char **argv) {
  char options[4096];
  umwelt_buffer error;
  umwelt_engine *second;
  CHECK(argc == 4);
  CHECK(umwelt_abi_version() == UMWELT_ABI_VERSION);
  snprintf(options, sizeof options, "{\"catalogs\":[\"%s\"]} and bytes past len", argv[1]);
  snprintf(classify_payload, sizeof classify_payload, "{\"old\":{\"release\":\"%s\"},\"new\":{\"release\":\"%s\"}}", argv[2], argv[3]);
  snprintf(resolve_payload, sizeof resolve_payload, "{\"context\":\"import\",\"dependencies\":[\"%s\"]}", argv[3]);
  CHECK(umwelt_open(options, (size_t)(strrchr(options, '}') - options + 1), &engine, &error) == UMWELT_OK && error.data == NULL);

  open_badly();
  call_badly();
  on_threads(work, 0);
  on_threads(outlast, 1);

  umwelt_close(engine);
  CHECK(umwelt_open(NULL, 0, &second, NULL) == UMWELT_OK && second != engine);
  EXPECT(umwelt_classify, engine, classify_payload, UMWELT_FAILED, "INVALID_HANDLE");
  EXPECT(umwelt_classify, second, classify_payload, UMWELT_FAILED, "NO_CATALOG");
  umwelt_close(second);
  puts("ok");
  return 0;
}
