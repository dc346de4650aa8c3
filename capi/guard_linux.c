//go:build !unguarded

// Keeps Go's runtime away from the host's signals.
//
// Left alone, Go replaces the host's fault handlers and changes the flags of all
// its others, which kills a .NET process. The linker sends the runtime's calls of
// sigaction and pthread_create here instead. relay.c and overlay/ are the other
// parts of the guard, and docs/platforms.md has the whole story.
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

int __real_sigaction(int, const struct sigaction *, struct sigaction *);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

// Only this model of thread-local storage is safe to read in a signal handler.
static _Thread_local bool on_library_thread __attribute__((tls_model("initial-exec")));

static struct sigaction host_on_fault, go_on_fault;

static bool is_handler(const struct sigaction *action) { return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN; }

static void block_signals(sigset_t *before) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, before);
}

// Go and .NET both turn SIGSEGV into an exception. Each gets the faults of its own threads.
static void on_fault(int number, siginfo_t *info, void *context) {
  if (on_library_thread) {
    block_signals(NULL);  // as Go's handler expects
    go_on_fault.sa_sigaction(number, info, context);
    return;
  }
  if (!is_handler(&host_on_fault) || host_on_fault.sa_flags & SA_RESETHAND) {
    signal(number, SIG_DFL);
  }
  if (!is_handler(&host_on_fault)) {
    raise(number);
  } else if (host_on_fault.sa_flags & SA_SIGINFO) {
    host_on_fault.sa_sigaction(number, info, context);
  } else {
    host_on_fault.sa_handler(number);
  }
}

// Go gets a share of SIGSEGV, and SIGURG (to preempt goroutines) if the host has
// no use for it. Any other change is dropped, and reported as made.
int __wrap_sigaction(int number, const struct sigaction *wanted, struct sigaction *before) {
  struct sigaction present;
  if (__real_sigaction(number, NULL, &present) != 0) {
    return -1;
  }
  if (wanted && number == SIGURG && !is_handler(&present)) {
    return __real_sigaction(number, wanted, before);
  }
  if (wanted && number == SIGSEGV && !is_handler(&go_on_fault)) {
    host_on_fault = present;
    go_on_fault = *wanted;
    // The host's mask stays: .NET jumps out of its handler, and would keep Go's for good.
    present.sa_sigaction = on_fault;
    present.sa_flags = (present.sa_flags | SA_SIGINFO | SA_ONSTACK) & ~SA_RESETHAND;
    return __real_sigaction(number, &present, before);
  }
  if (before) {
    *before = present;
  }
  return 0;
}

typedef struct {
  void *(*function)(void *);
  void *argument;
} thread_start;

static void *start_library_thread(void *allocated) {
  thread_start start = *(thread_start *)allocated;
  free(allocated);
  on_library_thread = true;
  return start.function(start.argument);
}

// Library threads start with all signals blocked, so the kernel gives the host's
// signals to the host's threads, and a broken pipe is only an error.
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
  thread_start *start = malloc(sizeof *start);
  if (!start) {
    return EAGAIN;
  }
  *start = (thread_start){function, argument};
  sigset_t before;
  block_signals(&before);
  int failure = __real_pthread_create(thread, attributes, start_library_thread, start);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (failure) {
    free(start);
  }
  return failure;
}
