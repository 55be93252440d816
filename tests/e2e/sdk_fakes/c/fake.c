/* Does what a request's `act` says, to test the SDK. test_sdks.py lists the acts. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "pqtrial.h"

static const char* argument;
static void* volatile kept;
static int ended;

static pqtrial_status give(pqtrial_job* job, const char* name, const void* bytes, size_t size) {
  memcpy(pqtrial_output(job, name, size), bytes, size);
  return PQTRIAL_OK;
}

static pqtrial_status give_number(pqtrial_job* job, int number) {
  char digits[16];
  return give(job, "sig", digits, snprintf(digits, sizeof digits, "%d", number));
}

static pqtrial_status append(pqtrial_job* job, const uint8_t* msg, size_t size) {
  void** transcript = pqtrial_session(job);
  if (!transcript) return PQTRIAL_ERROR;
  if (!*transcript) *transcript = calloc(1, 100);
  strncat(*transcript, (const char*)msg, size);
  return give(job, "sig", *transcript, strlen(*transcript));
}

static void end_session(void* transcript) {
  free(transcript);
  ++ended;
}

static void use_stack(void) {
  volatile char frame[100000];
  for (size_t i = 0; i < sizeof frame; ++i) frame[i] = 0;
}

static pqtrial_status prepare(pqtrial_job* job, void** calls) {
  *calls = calloc(1, sizeof(atomic_int));
  if (pqtrial_is(job, "act", "bad-key")) return pqtrial_because(job, PQTRIAL_REFUSED, "no key");
  if (!pqtrial_is(job, "act", "unsupported")) return PQTRIAL_OK;
  pqtrial_set_route(job, PQTRIAL_RNG);
  return pqtrial_because(job, PQTRIAL_UNSUPPORTED, "not here");
}

/* The acts of test_native.py. */
static pqtrial_status call_natively(pqtrial_job* job, const uint8_t* msg, size_t size) {
  if (pqtrial_is(job, "act", "frame")) {
    msg = pqtrial_framed(job, &size);
    if (!msg) return PQTRIAL_OK;
  }
  if (pqtrial_is(job, "act", "exact") && !pqtrial_exact(job, "msg", 4)) return PQTRIAL_OK;
  if (pqtrial_is(job, "act", "overread")) return give(job, "sig", msg, size + 1);
  if (pqtrial_is(job, "act", "overwrite")) pqtrial_output(job, "sig", size)[size] = 0;
  if (pqtrial_is(job, "act", "unwritten")) return pqtrial_output(job, "sig", size) ? PQTRIAL_OK : PQTRIAL_ERROR;
  if (pqtrial_is(job, "act", "change")) ((uint8_t*)msg)[size - 1] ^= 1;
  if (!pqtrial_is(job, "act", "draw")) return give(job, "sig", msg, size);
  pqtrial_give_random(job, msg, size);
  pqtrial_draw_random(pqtrial_output(job, "sig", 32), 32);
  return PQTRIAL_OK;
}

static pqtrial_status call(pqtrial_job* job, void* calls) {
  const int count = atomic_fetch_add((atomic_int*)calls, 1) + 1;
  size_t size = 0;
  const uint8_t* msg = pqtrial_input(job, "msg", &size);
  if (!msg) return PQTRIAL_OK;
  if (pqtrial_is(job, "act", "print")) {
    puts("noise");
    fflush(stdout);
  }
  if (pqtrial_is(job, "act", "leak") || pqtrial_is(job, "act", "leak-and-refuse")) kept = malloc(1000);
  if (pqtrial_is(job, "act", "refuse") || pqtrial_is(job, "act", "leak-and-refuse") ||
      (pqtrial_is(job, "act", "refuse-second") && count == 2)) {
    return pqtrial_because(job, PQTRIAL_REFUSED, "a reason long enough to be on the heap");
  }
  if (pqtrial_is(job, "act", "alert")) {
    give(job, "sig", msg, size);
    give(job, "data", msg, size);
    return pqtrial_because(job, PQTRIAL_REFUSED, "alert");
  }
  if (pqtrial_is(job, "act", "own-error")) return PQTRIAL_ERROR;
  if (pqtrial_is(job, "act", "wipe")) *(uint8_t*)pqtrial_exact(job, "sk", 3) ^= 1;
  if (pqtrial_is(job, "act", "allocate")) {
    kept = realloc(calloc(1, 100), 1000000);
    free(kept);
  }
  if (pqtrial_is(job, "act", "recurse")) use_stack();
  if (pqtrial_is(job, "act", "sleep")) thrd_sleep(&(struct timespec){.tv_nsec = 25000000}, NULL);
  if (pqtrial_is(job, "act", "die")) _Exit(9);
  if (pqtrial_is(job, "act", "count")) return give_number(job, count);
  if (pqtrial_is(job, "act", "ended")) return give_number(job, ended);
  if (pqtrial_is(job, "act", "append")) return append(job, msg, size);
  return call_natively(job, msg, size);
}

static const char* open_fake(pqtrial_adapter* adapter) {
  static const char* const sets[] = {"ML-DSA-44", NULL};
  static const char* const can[] = {"ML-DSA pure", "ML-DSA context", NULL};
  static const char* const cannot[] = {"ML-KEM: it only signs", NULL};
  puts("starting");
  fflush(stdout);
  *adapter = (pqtrial_adapter){.library = "fake",
                               .version = "1",
                               .sets = sets,
                               .can = can,
                               .cannot = cannot,
                               .threads = 1,
                               .call = call,
                               .prepare = prepare,
                               .release = free};
  if (!argument) adapter->end_session = end_session;
  return argument && strcmp(argument, "no-sessions") != 0 ? argument : NULL;
}

int main(int argc, char** argv) {
  argument = argc > 1 ? argv[1] : NULL;
  return pqtrial_serve(open_fake);
}
