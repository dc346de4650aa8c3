// Prints the changes between old.json and new.json.
#include <stdio.h>
#include <string.h>
#include <umwelt.h>

int main(void) {
  const char *payload = "{\"old\": {\"path\": \"old.json\"}, \"new\": {\"path\": \"new.json\"}}";
  umwelt_engine *engine;
  umwelt_buffer answer;
  int32_t status;

  if (umwelt_abi_version() != UMWELT_ABI_VERSION) {
    fprintf(stderr, "the library has ABI %u, not %d\n", (unsigned)umwelt_abi_version(), UMWELT_ABI_VERSION);
    return 2;
  }
  status = umwelt_open(NULL, 0, &engine, &answer);
  if (status == UMWELT_OK) {
    status = umwelt_classify(engine, payload, strlen(payload), &answer);
  }
  fprintf(status == UMWELT_OK ? stdout : stderr, "%s\n", answer.data ? answer.data : "out of memory");
  umwelt_buffer_free(&answer);
  umwelt_close(engine);
  return status == UMWELT_OK ? 0 : 2;
}
