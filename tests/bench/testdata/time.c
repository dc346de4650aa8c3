// Prints the seconds that one call takes, after as many calls to warm up.
// usage: time sync OPERATION PAYLOAD COUNT OPTIONS
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "umwelt.h"

int main(int argc, char **argv) {
  char envelope[8192];
  umwelt_engine *engine;
  struct timespec start = {0, 0}, end;
  if (argc != 6 || umwelt_open(argv[5], strlen(argv[5]), &engine, NULL) != UMWELT_OK) {
    return 2;
  }
  int count = atoi(argv[4]);
  int length = snprintf(envelope, sizeof envelope, "{\"v\":1,\"id\":\"7\",\"op\":\"%s\",\"payload\":%s}", argv[2], argv[3]);
  for (int i = -count; i < count; i++) {
    umwelt_buffer out;
    if (i == 0) {
      clock_gettime(CLOCK_MONOTONIC, &start);
    }
    if (umwelt_call(engine, envelope, (size_t)length, &out) != UMWELT_OK) {
      fprintf(stderr, "%s\n", out.data);
      return 1;
    }
    umwelt_buffer_free(&out);
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%.9f\n", ((double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9) / count);
  umwelt_close(engine);
  return 0;
}
