unsigned half_rounded_up(unsigned n) { return (n & 1) + (n >> 1); }
