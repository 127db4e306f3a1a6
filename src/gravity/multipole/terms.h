// The terms x^i y^j z^k of an expansion, by degree. Code lists them with these macros in place of nested loops, which
// compilers will not unroll far enough to keep the terms in registers.
#pragma once

#define TERMS_UP_TO(degree) (((degree) + 1) * ((degree) + 2) * ((degree) + 3) / 6)
#define TERM(i, j, k) (TERMS_UP_TO((i) + (j) + (k)-1) + ((j) + (k)) * ((j) + (k) + 1) / 2 + (k))

// clang-format off
#define ROW_0(X, i) X(i, 0, 0)
#define ROW_1(X, i) X(i, 1, 0) X(i, 0, 1)
#define ROW_2(X, i) X(i, 2, 0) X(i, 1, 1) X(i, 0, 2)
#define ROW_3(X, i) X(i, 3, 0) X(i, 2, 1) X(i, 1, 2) X(i, 0, 3)
#define ROW_4(X, i) X(i, 4, 0) X(i, 3, 1) X(i, 2, 2) X(i, 1, 3) X(i, 0, 4)
#define ROW_5(X, i) X(i, 5, 0) X(i, 4, 1) X(i, 3, 2) X(i, 2, 3) X(i, 1, 4) X(i, 0, 5)
#define ROW_6(X, i) X(i, 6, 0) X(i, 5, 1) X(i, 4, 2) X(i, 3, 3) X(i, 2, 4) X(i, 1, 5) X(i, 0, 6)

#define DEGREE_0(X) ROW_0(X, 0)
#define DEGREE_1(X) ROW_0(X, 1) ROW_1(X, 0)
#define DEGREE_2(X) ROW_0(X, 2) ROW_1(X, 1) ROW_2(X, 0)
#define DEGREE_3(X) ROW_0(X, 3) ROW_1(X, 2) ROW_2(X, 1) ROW_3(X, 0)
#define DEGREE_4(X) ROW_0(X, 4) ROW_1(X, 3) ROW_2(X, 2) ROW_3(X, 1) ROW_4(X, 0)
#define DEGREE_5(X) ROW_0(X, 5) ROW_1(X, 4) ROW_2(X, 3) ROW_3(X, 2) ROW_4(X, 1) ROW_5(X, 0)
#define DEGREE_6(X) ROW_0(X, 6) ROW_1(X, 5) ROW_2(X, 4) ROW_3(X, 3) ROW_4(X, 2) ROW_5(X, 1) ROW_6(X, 0)

#define RISING_4(X) DEGREE_0(X) DEGREE_1(X) DEGREE_2(X) DEGREE_3(X) DEGREE_4(X)
#define RISING_5(X) RISING_4(X) DEGREE_5(X)
#define RISING_6(X) RISING_5(X) DEGREE_6(X)
#define FALLING_4(X) DEGREE_4(X) DEGREE_3(X) DEGREE_2(X) DEGREE_1(X) DEGREE_0(X)
#define FALLING_5(X) DEGREE_5(X) FALLING_4(X)
#define FALLING_6(X) DEGREE_6(X) FALLING_5(X)
#define FALLING_BELOW_5 FALLING_4
#define FALLING_BELOW_6 FALLING_5
#define MOMENTS_5(X) DEGREE_2(X) DEGREE_3(X) DEGREE_4(X)
#define MOMENTS_6(X) MOMENTS_5(X) DEGREE_5(X)
// clang-format on

// A cell stores its moments from degree 2 to one below the order, and a branch its field to the order; in real4s.
#define FIRST_STORED_MOMENT TERMS_UP_TO(1)
#define MOMENT_QUADS(order) ((TERMS_UP_TO((order)-1) - FIRST_STORED_MOMENT + 3) / 4)
#define FIELD_QUADS(order) ((TERMS_UP_TO(order) + 3) / 4)
