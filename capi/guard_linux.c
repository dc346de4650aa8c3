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

// Go needs two signals, and shares them: SIGSEGV to turn a nil pointer into a
// panic, as .NET does, and SIGURG to preempt a goroutine.
typedef struct {
  struct sigaction host, go;
} handlers;

static handlers on_fault, on_urgent;

static handlers *handlers_of(int number) { return number == SIGSEGV ? &on_fault : number == SIGURG ? &on_urgent : NULL; }

static bool is_handler(const struct sigaction *action) { return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN; }

static void block_signals(sigset_t *before) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, before);
}

static void dispatch(int number, siginfo_t *info, void *context) {
  const handlers *h = handlers_of(number);
  if (on_library_thread && (number == SIGSEGV || info->si_code == SI_TKILL)) {
    block_signals(NULL);  // as Go's handler expects
    h->go.sa_sigaction(number, info, context);
    return;
  }
  if (number == SIGSEGV && (!is_handler(&h->host) || h->host.sa_flags & SA_RESETHAND)) {
    signal(number, SIG_DFL);
  }
  if (is_handler(&h->host) && h->host.sa_flags & SA_SIGINFO) {
    h->host.sa_sigaction(number, info, context);
  } else if (is_handler(&h->host)) {
    h->host.sa_handler(number);
  } else if (number == SIGSEGV) {
    raise(number);
  }
}

// Go's first handler for a shared signal goes behind dispatch. Any other change
// is dropped, and reported as made.
int __wrap_sigaction(int number, const struct sigaction *wanted, struct sigaction *before) {
  handlers *h = handlers_of(number);
  if (!wanted || !h || is_handler(&h->go)) {
    return __real_sigaction(number, NULL, before);
  }
  __real_sigaction(number, NULL, &h->host);
  h->go = *wanted;
  // The host's mask stays: .NET jumps out of its handler, and would keep Go's for good.
  struct sigaction shared = h->host;
  shared.sa_sigaction = dispatch;
  shared.sa_flags = ((is_handler(&h->host) ? h->host.sa_flags : SA_RESTART) | SA_SIGINFO | SA_ONSTACK) & ~SA_RESETHAND;
  return __real_sigaction(number, &shared, before);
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
