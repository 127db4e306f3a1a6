#include "benchmark.h"

double scattered(uint64_t number) {
    uint64_t bits = (number + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 29) * 0x94d049bb133111ebU;
    return (double)(bits >> 40) * 0x1p-23 - 1;
}
