// Within this folder: the data that follow an agreement.
#pragma once

#include "core/wall_time.h"
#include "team/team.h"

// By the team's own `sends` and `receipts`, which are set after the agreement.
tumble_status team_swap(team *team, const void *out, void *in);
tumble_status team_start_swap(team *team, const void *out, void *in); // team_finish_trade ends it
