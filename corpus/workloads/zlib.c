#include "sample.h"
#include "zlib.h"

int main(void) {
  fill_sample();
  for (int level = 0; level <= 9; level++) {
    uLongf packed_size = PACKED_SIZE, unpacked_size = SAMPLE_SIZE;
    if (compress2(packed, &packed_size, sample, SAMPLE_SIZE, level) != Z_OK ||
        uncompress(unpacked, &unpacked_size, packed, packed_size) != Z_OK)
      return 1;
    report(level, packed_size, unpacked_size);
  }
  printf("crc %lx, adler %lx\n", crc32(0, sample, SAMPLE_SIZE), adler32(1, sample, SAMPLE_SIZE));
}
