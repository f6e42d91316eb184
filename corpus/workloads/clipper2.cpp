#include "clipper2/clipper.h"

#include <cmath>
#include <cstdio>

using namespace Clipper2Lib;

static PathD star(unsigned &state, int corners) {
  PathD path;
  for (int corner = 0; corner < corners; corner++) {
    state = state * 1664525u + 1013904223u;
    double radius = 100 + (state >> 16) % 400, angle = 6.283185307179586 * corner / corners;
    path.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
  }
  return path;
}

static void report(const char *what, const PathsD &paths) {
  std::printf("%s: %zu paths, area %.2f\n", what, paths.size(), Area(paths));
}

int main() {
  unsigned state = 13;
  for (int round = 0; round < 12; round++) {
    PathsD first{star(state, 400)}, second{star(state, 300)};
    report("both", Intersect(first, second, FillRule::NonZero));
    report("either", Xor(first, second, FillRule::EvenOdd));
    report("grown", InflatePaths(first, 3.5, JoinType(round % 4), EndType::Polygon));
    report("cut", RectClip(RectD(-200, -150, 250, 300), first));
  }
}
