// CASE defines a function, and main prints the line of each and whether it threw.
#ifndef RUN_CASES
#define CASE(name) void name()
#else
#include "../../support/succeeds.h"

#include <iostream>
#include <map>

inline std::map<int, void (*)()> cases;

#define CASE(name)                                                             \
  void name();                                                                 \
  static auto name##Entry = cases[__LINE__] = name;                            \
  void name()

int main() {
#ifdef C10_UTIL_LOGGING_H_
  // Collecting a backtrace for each exception would take most of the time.
  c10::SetStackTraceFetcher([] { return std::string(); });
#endif
  for (auto [line, run] : cases) {
    bool runs = succeeds(run);
    std::cout << line << (runs ? " runs" : " throws") << std::endl;
  }
}
#endif
