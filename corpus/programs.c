/* Small functions in which a front end leaves work for a peephole pass.
 * `make_corpus.py --programs` turns this file into programs.ll. */

enum { WORD_BITS = 32, HEADER = 12, TRAILER = 4, FLAGS_NONE = 0, STRIDE = 1 };

unsigned bitset_test(const unsigned *words, unsigned index) {
  return (words[index / WORD_BITS] >> (index % WORD_BITS)) & 1;
}

int packet_size(int payload) { return HEADER + payload + TRAILER - 1; }

unsigned with_flags(unsigned mode) { return (mode | FLAGS_NONE) & ~FLAGS_NONE; }

long span(const int *first, const int *last) { return last - first; }

int perimeter(int width, int height) { return width + width + 2 * height; }

unsigned round_up(unsigned size) { return (size + 16 - 1) / 16 * 16; }

int restore(int value) { return -(-value) + ~~value; }

unsigned checksum(const unsigned char *bytes, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i += STRIDE)
    sum = (sum * 32 + bytes[i * STRIDE]) % 65536;
  return sum;
}

int midpoint_offset(int low, int high) { return (high - low) / 2 + (low - low); }

unsigned pixel(unsigned red, unsigned green, unsigned blue) {
  return red * 65536 | green * 256 | blue << 0;
}
