#include <stdio.h>

unsigned long stress(unsigned long state);

int main(void) {
  unsigned long state = 13;
  for (int round = 0; round < 100000; round++)
    state = stress(state + round);
  printf("%lx\n", state);
}
