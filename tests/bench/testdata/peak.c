// Runs a program with its output sent to a file, and prints its seconds and its peak
// resident bytes. A child of the benchmark itself would inherit the benchmark's peak.
// usage: peak OUTPUT PROGRAM [ARGUMENT...]
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
  struct timespec start, end;
  struct rusage usage;
  int status;
  if (argc < 3) {
    return 2;
  }
  clock_gettime(CLOCK_MONOTONIC, &start);
  pid_t child = fork();
  if (child == 0) {
    dup2(open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
    execvp(argv[2], argv + 2);
    _exit(127);
  }
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
    return 2;
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%f %ld\n", (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9, usage.ru_maxrss * 1024);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
