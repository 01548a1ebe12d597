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
  // Collecting a backtrace for each exception would take most of the time.
  c10::SetStackTraceFetcher([] { return std::string(); });
  for (auto [line, run] : cases)
    std::cout << line << (succeeds(run) ? " runs" : " throws") << std::endl;
}
#endif
