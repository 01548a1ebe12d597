R"(// What nvcc gives host code, and Clang does not.
#pragma once

// Any other min or max is more specialised, and so is preferred.
template <class A, class B, int (*)[__is_arithmetic(A) && __is_arithmetic(B) ? 1 : -1] = nullptr>
decltype(A() + B()) min(A a, B b) { return b < a ? b : a; }
template <class A, class B, int (*)[__is_arithmetic(A) && __is_arithmetic(B) ? 1 : -1] = nullptr>
decltype(A() + B()) max(A a, B b) { return a < b ? b : a; }
)"
