// Carries requests from the host's threads to the library's.
//
// Go never runs on a thread of the host. A signal handler of the host could
// otherwise start on a goroutine's stack, which is far too small for it.
//
// Waking a sleeping thread takes longer than a small call does. So one library
// thread stays awake for a moment after each call, and a caller that reaches it
// stays awake for a moment too, both yielding. Everyone else sleeps.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#include "request.h"

// Times are in nanoseconds.
enum { MOMENT = 50 * 1000, LATE = 1000 * 1000, LONGEST_SLICE = 20 * 1000 * 1000 };

typedef enum { CALLER_AWAKE, CALLER_ASLEEP, DONE } progress;

// A job lives on its caller's stack, so nobody may touch it once it is DONE.
typedef struct job {
  request request;
  struct job *next;
  int64_t passed_at;  // when it last went from one thread to the other
  _Atomic progress progress;
  pthread_cond_t done;
} job;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queued = PTHREAD_COND_INITIALIZER;
static job *_Atomic first;
static job *last;

// The hand of the thread that stays awake: NULL without one, else &empty or a job.
static job *_Atomic hand;
static job empty;

static _Atomic int64_t busy_until;

static int64_t now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (int64_t)t.tv_sec * 1000000000 + t.tv_nsec;
}

// On a busy machine, a thread that yields loses its core for a whole time slice,
// which one that sleeps does not. So after a late pick-up, nobody stays awake for
// ten times the delay.
static void note_pick_up(const job *j) {
  int64_t time = now(), delay = time - j->passed_at;
  if (delay > LATE) {
    busy_until = time + 10 * (delay < LONGEST_SLICE ? delay : LONGEST_SLICE);
  }
}

static bool swap_hand(job *from, job *to) { return atomic_compare_exchange_strong(&hand, &from, to); }

static bool leave_awake(job *j, progress to) {
  progress from = CALLER_AWAKE;
  return atomic_compare_exchange_strong(&j->progress, &from, to);
}

static void enqueue(job *j) {
  pthread_mutex_lock(&lock);
  if (first) {
    last->next = j;
  } else {
    first = j;
  }
  last = j;
  pthread_mutex_unlock(&lock);
  pthread_cond_signal(&queued);
}

static job *dequeue(void) {
  pthread_mutex_lock(&lock);
  while (!first) {
    pthread_cond_wait(&queued, &lock);
  }
  job *j = first;
  first = j->next;
  pthread_mutex_unlock(&lock);
  return j;
}

static void sleep_until_done(job *j) {
  int cancellable;  // pthread_cancel would take the job's memory from under the library
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
  pthread_cond_init(&j->done, NULL);
  pthread_mutex_lock(&lock);
  leave_awake(j, CALLER_ASLEEP);
  while (j->progress != DONE) {
    pthread_cond_wait(&j->done, &lock);
  }
  pthread_mutex_unlock(&lock);
  pthread_cond_destroy(&j->done);
  pthread_setcancelstate(cancellable, &cancellable);
}

static void finish(job *j) {
  j->passed_at = now();
  if (!leave_awake(j, DONE)) {
    pthread_mutex_lock(&lock);  // which the caller needs before it can leave
    j->progress = DONE;
    pthread_cond_signal(&j->done);
    pthread_mutex_unlock(&lock);
  }
}

void relay_submit(request *r) {
  int64_t start = now();
  job j = {.request = *r, .passed_at = start};
  if (swap_hand(&empty, &j)) {
    while (j.progress != DONE && now() < start + MOMENT) {
      sched_yield();
    }
  } else {
    enqueue(&j);
  }
  if (j.progress == DONE) {
    note_pick_up(&j);
  } else {
    sleep_until_done(&j);
  }
  *r = j.request;
}

request *relay_exchange(request *performed) {
  int64_t start = now();
  // The hand opens first, so that the caller's next request finds it.
  bool awake = !first && start > busy_until && swap_hand(NULL, &empty);
  if (performed) {
    finish((job *)performed);
  }
  if (awake) {
    while (hand == &empty && !first && now() < start + MOMENT) {
      sched_yield();
    }
    job *handed = atomic_exchange(&hand, NULL);
    if (handed != &empty) {
      note_pick_up(handed);
      return &handed->request;
    }
  }
  return &dequeue()->request;
}
