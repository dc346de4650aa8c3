// Answers envelopes, one a line, through umwelt_call.
// usage: answer OPTIONS
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>

#include "umwelt.h"

int main(int argc, char **argv) {
  umwelt_engine *engine;
  umwelt_buffer out;
  char *line = NULL;
  size_t capacity = 0;
  if (argc != 2 || umwelt_open(argv[1], strlen(argv[1]), &engine, NULL) != UMWELT_OK) {
    return 2;
  }
  while (getline(&line, &capacity, stdin) > 0) {
    umwelt_call(engine, line, strlen(line), &out);
    puts(out.data);
    fflush(stdout);
    umwelt_buffer_free(&out);
  }
  umwelt_close(engine);
  return 0;
}
