// LAMMPS's data files and text dumps.
#pragma once

#include "formats/format.h"
#include "formats/text_line.h"

extern const format_reader lammps_data_reader, lammps_dump_reader;

// Whether a text that starts like this is either.
bool lammps_starts(const char *text);

// How a dump's column becomes Tumble's.
typedef enum lammps_meaning { LAMMPS_AS_IS, LAMMPS_SCALED, LAMMPS_DIAMETER } lammps_meaning;

typedef struct lammps_heading {
    const char *name;
    int column;
    unsigned component;
    lammps_meaning meaning;
} lammps_heading;

// Of two that mean the same, reading takes the earlier. Those that are usually written are in the order written.
enum { LAMMPS_OWN_TYPE = 0, LAMMPS_FIRST_WRITTEN = 1, LAMMPS_END_OF_WRITTEN = 23, LAMMPS_HEADINGS = 33 };
extern const lammps_heading lammps_headings[LAMMPS_HEADINGS];

const lammps_heading *lammps_heading_named(const char *name); // NULL for none
