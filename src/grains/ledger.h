// The springs of every contact, by the key of what is touched. History waits here while spheres are sorted, come or go,
// or get new lists, and checkpoints are made from it.
#pragma once

#include "grains/spheres.h"

// A sphere's entries, by rising key.
typedef struct ledger_run {
    u32 first, count;
} ledger_run;

BUFFER_ELEMENT(ledger_run)

#define LEDGER_PARAMETERS \
    OUT(ledger_run, runs), OUT(u32, ledger_keys), OUT(real, ledger_springs), VALUE(u32, ledger_words)

typedef struct ledger {
    EACH(MEMBER, LEDGER_PARAMETERS)
} ledger;

// Drops the entries before `key` from the run, and says whether it then starts with that key.
PORTABLE bool seek_key(const ledger *ledger, ledger_run *run, u32 key) {
    while (run->count && ledger->ledger_keys[run->first] < key)
        run->first++, run->count--;
    return run->count && ledger->ledger_keys[run->first] == key;
}

// `sign` is -1 for an entry that the other side wrote.
PORTABLE void recall_springs(const ledger *ledger, u32 entry, real sign, GLOBAL real *history, u32 words) {
    GLOBAL const real *kept = ledger->ledger_springs + (u64)entry * ledger->ledger_words;
    for (u32 word = 0; word < words; word++)
        history[word] = word >= ledger->ledger_words ? 0 : word < SLIDING_WORDS ? sign * kept[word] : kept[word];
}
