// Within this folder: the data that follow an agreement.
#pragma once

#include "core/wall_time.h"
#include "team/team.h"

// The agreement before data. It fails unless all ranks are making the same kind of call, with elements of one size.
typedef enum call_kind { CALL_GATHER = 1, CALL_PASS, CALL_PLAN, CALL_TRADE } call_kind;
tumble_status team_announce(team *team, topic topic, call_kind kind, size_t element_bytes);

// By the team's own `sends` and `receipts`, which are set after the agreement.
tumble_status team_swap(team *team, const void *out, void *in);
tumble_status team_start_swap(team *team, const void *out, void *in); // team_finish_trade ends it
