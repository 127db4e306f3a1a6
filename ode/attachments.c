// Reading from ODE which bodies each joint and contact joins.
#include "step.h"

enum { STRANGE_BODY = 1, SOME_FEEDBACK = 2 };

static int32_t place_of(const world *world, dBodyID id, unsigned *flags) {
    const map_value *place = id ? map_find(&world->body_places, key_of(id)) : NULL;
    if (id && !place)
        *flags |= STRANGE_BODY;
    return place ? (int32_t)place->index : TUMBLE_LCP_NONE;
}

// A pair's contacts come one after another, and share one lookup.
static unsigned read_ends(step *step, size_t begin, size_t end) {
    unsigned flags = 0;
    dBodyID last[2] = {NULL, NULL};
    int32_t places[2] = {TUMBLE_LCP_NONE, TUMBLE_LCP_NONE};
    bool can_move = false;
    for (size_t i = begin; i < end; i++) {
        attachment *attachment = &step->attachments.at[i];
        if (i >= step->joint_count && i + FETCH_AHEAD < end)
            fetch_record(attachment[FETCH_AHEAD].contact->id, JOINT_HEAD_BYTES);
        bool is_joint = i < step->joint_count;
        dJointID id = is_joint ? attachment->joint->id : attachment->contact->id;
        dBodyID first = dJointGetBody(id, 0), second = dJointGetBody(id, 1);
        if (first != last[0] || second != last[1]) {
            last[0] = first;
            last[1] = second;
            places[0] = place_of(step->world, first ? first : second, &flags);
            places[1] = place_of(step->world, first ? second : NULL, &flags);
            can_move = !body_at(step, places[0])->kinematic || !body_at(step, places[1])->kinematic;
        }
        attachment->bodies[0] = places[0];
        attachment->bodies[1] = places[1];
        attachment->reversed = !first;
        attachment->active = can_move && dJointIsEnabled(id);
        attachment->fits_block = !is_joint && attachment->contact->fits_block;
        attachment->feedback = dJointGetFeedback(id);
        flags |= attachment->feedback ? SOME_FEEDBACK : 0;
    }
    return flags;
}

const char *read_attachments(step *step) {
    size_t joint_count = 0, contact_count = 0;
    EACH_BUNDLE (bundle, step->world) {
        joint_count += bundle->joints.count;
        contact_count += bundle->contacts.count;
    }
    size_t count = joint_count + contact_count;
    if (count > TUMBLE_LCP_LIMIT || step->world->bodies.count > TUMBLE_LCP_LIMIT)
        return "there are more bodies or joints than the solver takes";
    if (!RESERVE(step->attachments, count))
        return OUT_OF_MEMORY;
    step->attachments.count = count;
    step->joint_count = joint_count;

    size_t next_joint = 0, next_contact = joint_count;
    EACH_BUNDLE (bundle, step->world) {
        for (size_t i = 0; i < bundle->joints.count; i++)
            step->attachments.at[next_joint++].joint = bundle->joints.at[i];
        for (size_t i = 0; i < bundle->contacts.count; i++) {
            attachment *next = &step->attachments.at[next_contact++];
            next->contact = &bundle->contacts.at[i];
            next->surface = &bundle->surfaces.at[next->contact->surface];
        }
    }
    unsigned found = share_work(step, count, read_ends);
    step->has_feedback = found & SOME_FEEDBACK;
    return found & STRANGE_BODY ? "a body was made by a call that this library does not wrap" : NULL;
}
