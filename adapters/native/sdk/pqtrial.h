/* The C SDK for pqtrial workers. docs/sdk/c.md shows how to build with it, and docs/protocol.md names the fields. */
#ifndef PQTRIAL_H
#define PQTRIAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { PQTRIAL_OK, PQTRIAL_REFUSED, PQTRIAL_UNSUPPORTED, PQTRIAL_ERROR } pqtrial_status;
typedef enum { PQTRIAL_API, PQTRIAL_INTERNAL, PQTRIAL_RNG, PQTRIAL_FRAMED } pqtrial_route;

/* One request and its reply. */
typedef struct pqtrial_job pqtrial_job;

typedef struct {
  /* The hello. Each list ends with NULL; a NULL list or string, or a 0, leaves the field out. */
  const char* library;
  const char* version;
  const char* const* sets;
  const char* const* can;    /* "ML-KEM keygen-seed" */
  const char* const* cannot; /* "ML-KEM spki: the reason" */
  unsigned slowness;
  int threads;
  const char* variant;
  const char* wraps;
  /* Any function of the library, so that the file that holds it is hashed. By default that is the program. */
  void (*function)(void);

  /* Makes the library's call. `state` is NULL unless `prepare` set it. */
  pqtrial_status (*call)(pqtrial_job* job, void* state);
  /* Optional: parses keys once before a call that may be repeated, and frees them afterwards. */
  pqtrial_status (*prepare)(pqtrial_job* job, void** state);
  void (*release)(void* state);
  /* Optional: declares sessions. When one ends, it gets what the adapter stored through pqtrial_session, if anything.
   */
  void (*end_session)(void* state);
} pqtrial_adapter;

/* Runs the worker and returns its exit status. `open` runs once standard output is safe from the library's prints.
 * It fills in the zeroed adapter and returns NULL, or returns why the worker cannot start. */
int pqtrial_serve(const char* (*open)(pqtrial_adapter* adapter));

/* Whether a text field has that value: pqtrial_is(job, "op", "sign"). */
int pqtrial_is(const pqtrial_job* job, const char* name, const char* value);
int pqtrial_has(const pqtrial_job* job, const char* name);

/* Inputs end at an inaccessible page. Each of these gives NULL if it cannot give the input: return at once, with any
 * status, and the reply will say why. */
const uint8_t* pqtrial_input(pqtrial_job* job, const char* name, size_t* size);
/* For a call that takes no length: any other size is `unsupported`. */
const uint8_t* pqtrial_exact(pqtrial_job* job, const char* name, size_t size);
/* M′, for an internal entry point. It sets the route. */
const uint8_t* pqtrial_framed(pqtrial_job* job, size_t* size);

/* In `call` only. Room for an output, which ends at an inaccessible page. `name` must be a literal. */
uint8_t* pqtrial_output(pqtrial_job* job, const char* name, size_t size);
void pqtrial_shorten(pqtrial_job* job, const char* name, size_t size);

/* The place for the state of the request's session, which holds NULL at first. NULL outside a session. */
void** pqtrial_session(pqtrial_job* job);

/* Gives a status its reason: return pqtrial_because(job, PQTRIAL_UNSUPPORTED, "no context"). */
pqtrial_status pqtrial_because(pqtrial_job* job, pqtrial_status status, const char* reason);
/* An adapter with `threads` may use this and pqtrial_framed only in `prepare`. */
void pqtrial_set_route(pqtrial_job* job, pqtrial_route route);

/* A random source to put in the library's place. It serves the bytes last given in this call, then the system's.
 * A call that succeeds without drawing all the given bytes is `unsupported`. */
void pqtrial_draw_random(uint8_t* out, size_t size);
void pqtrial_give_random(pqtrial_job* job, const uint8_t* bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
