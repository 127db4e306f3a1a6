// Contacts, as the solver's blocks where they fit and as general rows otherwise.
#pragma once

#include "step.h"

unsigned build_contact_rows(step *step, size_t begin, size_t end); // of touches
unsigned pack_contacts(step *step, size_t begin, size_t end);      // of pairs
unsigned unpack_contacts(step *step, size_t begin, size_t end);    // of touches
void report_contacts(step *step);
