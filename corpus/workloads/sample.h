/* Compressible test data and a digest, for the two compressors' workloads. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_SIZE = 1 << 20, PACKED_SIZE = 2 * SAMPLE_SIZE };
static unsigned char sample[SAMPLE_SIZE], packed[PACKED_SIZE], unpacked[SAMPLE_SIZE];

static void fill_sample(void) {
  uint32_t state = 13;
  for (size_t at = 0; at < SAMPLE_SIZE;) {
    state = state * 1664525u + 1013904223u;
    size_t distance = 1 + (state >> 8) % 5000, length = 3 + (state >> 24) % 20;
    if (state >> 30 == 0 && distance <= at)
      for (; length > 0 && at < SAMPLE_SIZE; length--, at++)
        sample[at] = sample[at - distance];
    else
      sample[at++] = 'a' + (state >> 16) % 23;
  }
}

static void report(int level, size_t packed_size, size_t unpacked_size) {
  if (unpacked_size != SAMPLE_SIZE || memcmp(sample, unpacked, SAMPLE_SIZE) != 0) {
    printf("level %d does not round-trip\n", level);
    exit(1);
  }
  uint64_t digest = 14695981039346656037u;
  for (size_t at = 0; at < packed_size; at++)
    digest = (digest ^ packed[at]) * 1099511628211u;
  printf("level %d: %zu bytes, digest %016llx\n", level, packed_size, (unsigned long long)digest);
}
