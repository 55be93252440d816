/* An adapter whose ML-KEM key generation goes wrong in the way that its argument names. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "pqtrial.h"

static const char* fault;
static volatile int sink;
static uint8_t* volatile pointer;

static int is(const char* name) { return strcmp(fault, name) == 0; }

static void absorb(const uint8_t* bytes, size_t size) {
  for (size_t i = 0; i < size; ++i) sink += bytes[i];
}

static void pack_key(uint8_t* key, size_t size) { memset(key, 0, size); }

static void descend(int depth) {
  volatile char frame[1000] = {0};
  if (depth >= 0) descend(depth + 1);
  sink = frame[0];
}

static void generate(uint8_t* pk, const uint8_t* seed) {
  uint8_t scratch[16] = {0};
  if (is("overread")) absorb(seed, 64 + 21);
  if (is("read-then-write")) absorb(pk, 800 + 1);
  if (is("overwrite") || is("read-then-write")) pack_key(pk, 800 + 300);
  if (is("null")) absorb(pointer, 1);
  if (is("recursion")) descend(0);
  if (is("stack")) absorb(scratch, 17);
  if (is("heap")) absorb(pointer = calloc(1, 24), 25);
  if (is("shift")) sink = 1 << (sink + 40);
#ifdef __x86_64__
  if (is("needs-avx2")) __asm__("vpaddd %ymm0, %ymm0, %ymm0");
#endif
  assert(!is("assertion"));
}

static pqtrial_status call(pqtrial_job* job, void* state) {
  (void)state;
  const uint8_t* seed = pqtrial_is(job, "op", "keygen") ? pqtrial_exact(job, "seed", 64) : NULL;
  if (!seed) return PQTRIAL_UNSUPPORTED;
  generate(pqtrial_output(job, "pk", 800), seed);
  return pqtrial_output(job, "sk", 1632) ? PQTRIAL_OK : PQTRIAL_ERROR;
}

static const char* open_adapter(pqtrial_adapter* adapter) {
  static const char* const sets[] = {"ML-KEM-512", NULL};
  static const char* const can[] = {"ML-KEM keygen-seed", "ML-KEM key-expanded", NULL};
  *adapter = (pqtrial_adapter){.library = "crashing", .version = "1", .sets = sets, .can = can, .call = call};
  return NULL;
}

int main(int argc, char** argv) {
  fault = argc > 1 ? argv[1] : getenv("FAULT");
  return pqtrial_serve(open_adapter);
}
