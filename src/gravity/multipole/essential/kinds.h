// An *excerpt* is the top of a tree, as far down as one reader needs it. Where the bodies of a world are dealt out to
// several trees in one frame, each writes three for each other, and the last two in answer to the reader's previous:
//
//     overview    roughly where its mass is
//     outline     where its bodies are, more finely beside the reader's crowds, and how small an error they need
//     sources     its cells with their moments, and the bodies of those leaves that are near the reader's
//
// A cell whose children are left out is a *stump*.
#pragma once

typedef enum excerpt_kind { EXCERPT_OVERVIEW, EXCERPT_OUTLINE, EXCERPT_SOURCES } excerpt_kind;

// Sources come in three runs. The other kinds have only the first, in which a body is a cell of no size. The root leads
// it, and the order of the rest may change from one time to the next, but not within a family.
typedef enum excerpt_run { RUN_BRANCHES, RUN_LEAVES, RUN_BODIES, RUNS } excerpt_run;
