#include "formats/gadget.h"

enum { GAS = 1 << TUMBLE_TYPE_GAS, STARS = 1 << TUMBLE_TYPE_STAR };

const gadget_block gadget_blocks[GADGET_BLOCKS] = {
    {"POS ", "position", 3, GADGET_ALL, 0},
    {"VEL ", "velocity", 3, GADGET_ALL, 0},
    {"ID  ", "source_id", 1, GADGET_ALL, 0},
    {"MASS", "mass", 1, GADGET_OWN_MASSES, 0},
    [GADGET_ENERGY_BLOCK] = {"U   ", "internal_energy", 1, GAS, 0},
    {"RHO ", "density", 1, GAS, 0},
    {"NE  ", "electron_abundance", 1, GAS, GADGET_COOLING},
    {"NH  ", "neutral_hydrogen", 1, GAS, GADGET_COOLING},
    {"HSML", "smoothing_length", 1, GAS, 0},
    {"SFR ", "star_formation_rate", 1, GAS, GADGET_STAR_FORMATION},
    {"AGE ", "formation_time", 1, STARS, GADGET_STELLAR_AGE},
    {"Z   ", "metals", 1, GAS | STARS, GADGET_METALS},
    [GADGET_POTENTIAL_BLOCK] = {"POT ", "potential", 1, GADGET_ALL, 0},
    {"ACCE", "acceleration", 3, GADGET_ALL, 0},
    [GADGET_ENTROPY_RATE_BLOCK] = {"ENDT", "RateOfChangeOfEntropy", 1, GAS, 0},
    [GADGET_STEP_BLOCK] = {"TSTP", "TimeStep", 1, GADGET_ALL, 0},
    {"TEMP", "temperature", 1, GAS, 0},
    {"SOFT", "softening", 1, GADGET_ALL, 0},
};

const char *gadget_block_column(int block, const gadget_header *gadget) {
    bool is_entropy = block == GADGET_ENERGY_BLOCK && gadget->common.gadget_flags & GADGET_ENTROPY;
    return is_entropy ? GADGET_ENTROPY_COLUMN : gadget_blocks[block].column;
}

bool gadget_block_covers(const gadget_block *block, const gadget_header *gadget, uint32_t type) {
    return block->types == GADGET_OWN_MASSES ? gadget->masses[type] == 0 : block->types >> type & 1;
}

uint64_t gadget_block_values(const gadget_block *block, const gadget_header *gadget, uint32_t type) {
    uint64_t particles = 0;
    for (uint32_t earlier = 0; earlier < type; earlier++)
        if (gadget_block_covers(block, gadget, earlier))
            particles += gadget->counts[earlier];
    return particles * block->width;
}
