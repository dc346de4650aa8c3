// A host with signals, children and threads of its own. Each scene loads the library itself.
// usage: host LIBRARY SCENE; under the name git, it stands in for git.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "umwelt.h"

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define PAIR(old) "{\"v\":1,\"op\":\"classify\",\"payload\":{\"old\":" old ",\"new\":{\"path\":\"new.json\"}}}"

static const char *file;
static void *library;
static umwelt_engine *engine;
static int32_t (*open_engine)(const char *, size_t, umwelt_engine **, umwelt_buffer *);
static int32_t (*call)(umwelt_engine *, const char *, size_t, umwelt_buffer *);
static void (*close_engine)(umwelt_engine *), (*free_buffer)(umwelt_buffer *);
static volatile int *volatile nowhere;

static void expect(const char *envelope, const char *text) {
  umwelt_buffer out;
  call(engine, envelope, strlen(envelope), &out);
  if (!strstr(out.data, text)) {
    fprintf(stderr, "no %s in %.500s\n", text, out.data);
    exit(1);
  }
  free_buffer(&out);
}

static void classify(void) { expect(PAIR("{\"path\":\"old.json\"}"), "\"level\":\"major\""); }

static void load(void) {
  umwelt_buffer error;
  CHECK((library = dlopen(file, RTLD_NOW)));
  *(void **)&open_engine = dlsym(library, "umwelt_open");
  *(void **)&call = dlsym(library, "umwelt_call");
  *(void **)&close_engine = dlsym(library, "umwelt_close");
  *(void **)&free_buffer = dlsym(library, "umwelt_buffer_free");
  if (open_engine(NULL, 0, &engine, &error) != UMWELT_OK) {
    fputs(error.data, stderr);
    exit(1);
  }
  classify();
}

static volatile sig_atomic_t handled, on_other_thread;
static pthread_t main_thread;
static sigjmp_buf recovery;

static void count(int number) {
  handled++;
  on_other_thread |= !pthread_equal(pthread_self(), main_thread);
  if (number == SIGSEGV) {
    siglongjmp(recovery, 1);
  }
}

static void handle(int number, int flags) {
  struct sigaction action = {.sa_handler = count, .sa_flags = flags};
  CHECK(sigaction(number, &action, NULL) == 0);
}

static void handlers_stay(void) {
  struct sigaction before[NSIG] = {0}, after = {0};
  sigset_t mask;
  stack_t stack;
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action = {.sa_handler = count};
    sigaction(number, &action, NULL);  // some cannot be handled
    sigaction(number, NULL, &before[number]);
  }
  load();
  for (int number = 1; number < NSIG; number++) {
    if (number != SIGSEGV && number != SIGURG && sigaction(number, NULL, &after) == 0) {
      CHECK(after.sa_handler == before[number].sa_handler && after.sa_flags == before[number].sa_flags);
    }
  }
  CHECK(sigprocmask(SIG_BLOCK, NULL, &mask) == 0 && !sigismember(&mask, SIGINT) && !sigismember(&mask, SIGCHLD));
  CHECK(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE);
}

// A signal that this thread blocks must wait for it, not go to a library thread.
static void signals_wait_for_the_host(void) {
  const int numbers[] = {SIGCHLD, SIGPROF, SIGRTMIN, SIGINT, SIGTERM, SIGALRM, SIGUSR1, SIGPIPE};
  sigset_t all, before;
  load();
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  for (int i = 0; i < 8; i++) {
    handle(numbers[i], 0);
    kill(getpid(), numbers[i]);
    classify();
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  CHECK(handled == 8 && !on_other_thread);
}

// Go sends SIGURG to its own threads whenever it collects garbage.
static void preemption_is_not_the_hosts(void) {
  handle(SIGURG, 0);
  load();
  for (int i = 0; i < 5000; i++) {
    classify();
  }
  raise(SIGURG);
  CHECK(handled == 1 && !on_other_thread);
}

// The C library does this by signalling every thread.
static void ids_can_change(void) {
  load();
  CHECK(setgid(getgid()) == 0);
  classify();
}

// The library faults too meanwhile, and neither may get the other's faults.
static void recover_from_faults(int times) {
  for (volatile int i = 0; i < times; i++) {
    usleep(5000);
    classify();
    if (sigsetjmp(recovery, 1) == 0) {
      *nowhere = 1;
    }
  }
  CHECK(handled == times && !on_other_thread);
}

static void faults_are_shared(void) {
  handle(SIGSEGV, 0);
  load();
  recover_from_faults(20);
}

static void crash(void) {
  puts("crashing");
  fflush(stdout);
  *nowhere = 1;
}

static void crash_without_handler(void) {
  load();
  usleep(20000);
  crash();
}

static void crash_after_one_shot_handler(void) {
  handle(SIGSEGV, SA_RESETHAND);
  load();
  recover_from_faults(1);
  crash();
}

static void fork_gets_errors(void) {
  int status;
  load();
  if (fork() == 0) {
    umwelt_engine *another;
    umwelt_buffer error;
    expect("{\"v\":1,\"op\":\"hello\"}", "\"ok\":false,\"error\":{\"code\":\"FORKED\"");
    CHECK(open_engine(NULL, 0, &another, &error) == UMWELT_FAILED && !another && strstr(error.data, "{\"code\":\"FORKED\"") == error.data);
    free_buffer(&error);
    close_engine(engine);
    exit(0);
  }
  CHECK(wait(&status) > 0 && status == 0);
  classify();
}

static void unloading_is_harmless(void) {
  load();
  CHECK(dlclose(library) == 0);
  usleep(20000);
  load();
}

static void git_works_when_children_are_ignored(void) {
  signal(SIGCHLD, SIG_IGN);
  load();
  expect(PAIR("{\"git\":{\"rev\":\"HEAD\",\"path\":\"old.json\"}}"), "\"level\":\"major\"");
}

static int be_git(void) {
  sigset_t mask;
  struct sigaction on_pipe;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  sigaction(SIGPIPE, NULL, &on_pipe);
  fputs(sigismember(&mask, SIGTERM) || sigismember(&mask, SIGCHLD) || on_pipe.sa_handler != SIG_DFL ? "tainted" : "clean signals", stderr);
  return 1;
}

// The stand-in reads nothing, and the path is longer than a pipe holds, so the library writes to a broken one.
static void children_start_clean(void) {
  static char envelope[1 << 18];
  snprintf(envelope, sizeof envelope, PAIR("{\"git\":{\"rev\":\"HEAD\",\"path\":\"%0200000d\"}}"), 0);
  load();
  expect(envelope, "clean signals");
  classify();
}

static void *classify_until_cancelled(void *unused) {
  for (;; pthread_testcancel()) {
    classify();
  }
  return unused;
}

static void threads_can_be_cancelled(void) {
  load();
  for (int i = 0; i < 50; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, classify_until_cancelled, NULL) == 0);
    usleep(300);
    CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
  }
  classify();
}

#define SCENE(name) {#name, name}

static const struct {
  const char *name;
  void (*play)(void);
} scenes[] = {
    SCENE(handlers_stay),
    SCENE(signals_wait_for_the_host),
    SCENE(preemption_is_not_the_hosts),
    SCENE(ids_can_change),
    SCENE(faults_are_shared),
    SCENE(crash_without_handler),
    SCENE(crash_after_one_shot_handler),
    SCENE(fork_gets_errors),
    SCENE(unloading_is_harmless),
    SCENE(git_works_when_children_are_ignored),
    SCENE(children_start_clean),
    SCENE(threads_can_be_cancelled),
};

int main(int argc, char **argv) {
  if (strcmp(basename(argv[0]), "git") == 0) {
    return be_git();
  }
  CHECK(argc == 3);
  file = argv[1];
  main_thread = pthread_self();
  for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
    if (strcmp(scenes[i].name, argv[2]) == 0) {
      scenes[i].play();
      return 0;
    }
  }
  return 2;
}
