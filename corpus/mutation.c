/* Functions with loops, memory and calls, for `measure.py mutants`. main prints all that they do. */
#include <stdio.h>

static unsigned digest;

void note(unsigned value) { digest = (digest << 5) + digest + value; }

unsigned sum_bytes(const unsigned char *bytes, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++)
    sum = (sum * 4 + bytes[i] - 1) % 65536;
  return sum;
}

void scale(int *values, int count, int shift) {
  for (int i = 0; i < count; i++)
    values[i] = values[i] > 100 ? values[i] >> shift : 2 * values[i] - 3;
}

unsigned gcd(unsigned a, unsigned b) {
  while (!(b == 0)) {
    unsigned rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

int classify(unsigned char letter) {
  switch (letter / 32) {
  case 1:
    return letter >= '0' && letter <= '9';
  case 2:
  case 3:
    note(letter | 32);
    return (letter & 31) - 1;
  default:
    return -1;
  }
}

void sort(short *items, int count) {
  for (int i = 1; i < count; i++) {
    short item = items[i];
    int j = i;
    for (; j > 0 && items[j - 1] > item; j--)
      items[j] = items[j - 1];
    items[j] = item;
    note(j);
  }
}

unsigned reverse(unsigned word, unsigned bits) {
  unsigned reversed = 0;
  for (unsigned bit = 0; bit < bits; bit++, word /= 2)
    reversed = reversed * 2 | word % 2;
  return reversed ^ ~0u;
}

int average(int a, int b) {
  int both[2] = {a - 1, b + 1};
  note(both[a & 1]);
  return (int)((both[0] + both[1]) * 0.5);
}

int main(void) {
  unsigned char bytes[64];
  int values[64];
  short items[64];
  for (int i = 0; i < 64; i++) {
    bytes[i] = i * 73 + 5;
    items[i] = values[i] = (i * 2654435761u >> 23) % 301 - 100;
  }
  scale(values, 61, 2);
  sort(items, 50);
  for (int i = 0; i < 256; i++) {
    int at = i % 64, kind = classify(i), mean = average(values[at], items[at]);
    printf("%u %u %u %d %d %u\n", sum_bytes(bytes, at), gcd(i * 6, at * 4), reverse(i * 0x81010101u, i % 33), kind, mean, digest);
  }
}
