// Times umwelt_classify. Each line of the standard input is a payload; they are
// all run once, and the seconds that this took are printed.
// usage: replay WARM_UP_ROUNDS
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "umwelt.h"

enum { MOST_PAYLOADS = 4096 };

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  static char *payloads[MOST_PAYLOADS];
  size_t count = 0, capacity = 0;
  umwelt_engine *engine;
  double start = 0;
  while (count < MOST_PAYLOADS && getline(&payloads[count], &capacity, stdin) > 0) {
    count++;
    capacity = 0;
  }
  if (argc != 2 || umwelt_open(NULL, 0, &engine, NULL) != UMWELT_OK) {
    return 2;
  }
  for (int round = atoi(argv[1]); round >= 0; round--) {
    start = now();
    for (size_t i = 0; i < count; i++) {
      umwelt_buffer out;
      if (umwelt_classify(engine, payloads[i], strlen(payloads[i]), &out) != UMWELT_OK) {
        fprintf(stderr, "%s\n", out.data);
        return 1;
      }
      umwelt_buffer_free(&out);
    }
  }
  printf("%f\n", now() - start);
  umwelt_close(engine);
  return 0;
}
