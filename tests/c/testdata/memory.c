// Prints the resident bytes after a warm-up, and again 200,000 calls later.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "umwelt.h"

static const char hello[] = "{\"v\":1,\"id\":\"7\",\"op\":\"hello\",\"payload\":{}}";
static const char pair[] = "{\"old\":{\"path\":\"old.json\"},\"new\":{\"path\":\"new.json\"}}";

static int call_and_report(int calls) {
  long size, pages;
  FILE *status;
  for (; calls > 0; calls -= 50) {
    umwelt_engine *engine;
    umwelt_buffer out;
    int failed = umwelt_open(NULL, 0, &engine, NULL);
    for (int i = 0; i < 50; i++) {
      failed |= i ? umwelt_call(engine, hello, strlen(hello), &out) : umwelt_classify(engine, pair, strlen(pair), &out);
      umwelt_buffer_free(&out);
    }
    umwelt_close(engine);
    if (failed) {
      return 1;
    }
  }
  status = fopen("/proc/self/statm", "r");
  return fscanf(status, "%ld %ld", &size, &pages) != 2 || printf("%ld\n", pages * sysconf(_SC_PAGESIZE)) < 0 || fclose(status);
}

int main(void) { return call_and_report(60000) || call_and_report(200000); }
