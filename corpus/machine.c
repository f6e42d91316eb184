// Functions with what a code generator has to get right, and a driver that needs no C library.
// It writes a digest of all their results.
#define KEPT __attribute__((noinline))
typedef unsigned long word;

struct node { struct node *next; short key; unsigned char flags; long value; };
word counter;
volatile int port;
static const unsigned short squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

KEPT int sum(const int *a, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) s += a[i];
    return s;
}

KEPT word bits(word x, unsigned y) {
    return (x << (y & 63) | x >> (-y & 63)) ^ __builtin_popcountl(x & ~(word)y) ^ (x | 1UL << (y & 31));
}

KEPT signed char narrow(signed char a, unsigned short b) { return a < b ? a * 3 + b : a >> 2; }

KEPT long quotient(long a, int b) { return b > 0 ? a / b + (unsigned)a % (unsigned)b : squares[a & 7]; }

KEPT long many(long a, int b, short c, long d, long e, long f, long g, long h, int i, signed char j) {
    return a - b + (c ^ d) + (e & f) - (g | h) + 2 * i - j;
}

KEPT void note(word x) { counter = counter * 31 + x; }

KEPT long keeps(long a, long b) {
    note(a);
    note(b + 1);
    return many(a, 1, 2, b, 3, 4, 5, 6, b, a) - a;
}

KEPT void dispatch(int which, word x) {
    switch (which) {
    case 0: note(x + 1); break;
    case 1: counter ^= x; break;
    case 2: note(x << 3); note(x); break;
    case 3: counter -= x; break;
    case 4: port = x; port = x >> 8; break;
    case 5: counter += port; break;
    }
}

KEPT void fill(int *a, int n, int x) {
    while (n-- > 0) *a++ = x++;
}

KEPT int in_frame(int x) {
    int first[4], second[3] = {x, 2, 3};
    fill(first, 4, x);
    return sum(first, 4) - sum(second, 3) + first[1];
}

KEPT struct node *find(struct node *at, short key) {
    for (; at; at = at->next) {
        at->flags |= 4;
        if (at->key == key) break;
        at->value += key;
    }
    return at;
}

KEPT double blend(double a, float b, int n) { return a < b ? a / 3.7 + n : __builtin_fabs(a) - b; }

KEPT long truncated(double a) { return a > -1e9 && a < 1e9 ? (long)a : 7; }

static word state = 1;

static word draw(void) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    word x = state ^ state >> 29;
    return state >> 62 ? (long)x >> (state >> 56 & 63) : (state >> 40) % 9 - 1;
}

static void call_system(long number, long first, void *second, long third) {
    register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
    register void *a1 __asm__("a1") = second;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void _start(void) {
    for (int round = 0; round < 3000; round++) {
        word x = draw(), y = draw(), z = draw();
        int numbers[8] = {x, y, z, 1, x >> 9, y >> 7, z >> 5, 2};
        struct node last = {0, y, z, x}, first = {&last, x, y, z};
        union { double number; word bits; } mixed = {blend((long)x / 4.0, (int)y, z)};
        fill(numbers + 1, (int)(y % 9) - 2, z);
        note(sum(numbers, (int)(x % 10) - 1));
        note(bits(x, y) + narrow(x, z) + quotient(x, y) + keeps(y, z) + in_frame(z >> 40));
        note(many(x, y, z, x >> 3, y, z, x, y >> 1, z >> 2, x >> 1));
        dispatch(z % 8 - 1, x);
        struct node *found = find(&first, z);
        note((found ? 1 + (found == &last) : 0) + first.value + last.value + first.flags + last.flags);
        note(mixed.bits + truncated((long)y / 3.0) + first.key + last.key + port);
    }
    char digits[16];
    for (int i = 0; i < 16; i++) digits[i] = 'a' + (counter >> 4 * i & 15);
    call_system(64, 1, digits, 16);
    call_system(93, 0, 0, 0);
}
