#include "sample.h"
#include "zstd.h"

int main(void) {
  fill_sample();
  for (int level = -2; level <= 19; level += 3) {
    size_t packed_size = ZSTD_compress(packed, PACKED_SIZE, sample, SAMPLE_SIZE, level);
    if (ZSTD_isError(packed_size))
      return 1;
    report(level, packed_size, ZSTD_decompress(unpacked, SAMPLE_SIZE, packed, packed_size));
  }
}
