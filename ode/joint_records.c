// The records of joints, in bundles by world and group. A group may span worlds, and outlive them.
#include "records.h"
#include "registry.h"

#include <stdatomic.h>
#include <stdlib.h>

static registry joints = EMPTY_REGISTRY;
static registry groups = EMPTY_REGISTRY;                         // to the first bundle of each
static pthread_mutex_t group_chains = PTHREAD_MUTEX_INITIALIZER; // guards the links within groups, and `bundles`
static atomic_size_t bundles_freed;

// Fails only for a group's first bundle, when memory runs out.
static bool put_first_in_group(bundle *bundle) {
    struct bundle *first = registry_find(&groups, bundle->group);
    if (!registry_set(&groups, bundle->group, bundle))
        return false;
    bundle->previous_in_group = NULL;
    bundle->next_in_group = first;
    if (first)
        first->previous_in_group = bundle;
    return true;
}

static void leave_group(bundle *bundle) {
    if (bundle->next_in_group)
        bundle->next_in_group->previous_in_group = bundle->previous_in_group;
    if (bundle->previous_in_group)
        bundle->previous_in_group->next_in_group = bundle->next_in_group;
    else
        registry_set(&groups, bundle->group, bundle->next_in_group);
}

static bundle *add_bundle(world *world, dJointGroupID group) {
    bundle *made = malloc(sizeof *made);
    if (made)
        *made = (bundle){.world = world, .group = group, .previous = world->loose.previous, .next = &world->loose};
    if (!made || !map_set(&world->bundles, key_of(group), (map_value){.record = made}) || !put_first_in_group(made)) {
        map_remove(&world->bundles, key_of(group));
        free(made);
        world->lost = OUT_OF_MEMORY;
        return NULL;
    }
    made->previous->next = made->next->previous = made;
    return made;
}

static bundle *start_using_bundle(dWorldID id, dJointGroupID group) {
    world *world = find_world(id);
    if (!world)
        return NULL;
    if (!group) {
        world->loose.is_in_use = true;
        return &world->loose;
    }
    pthread_mutex_lock(&group_chains);
    const map_value *known = map_find(&world->bundles, key_of(group));
    bundle *found = known ? known->record : add_bundle(world, group);
    if (found && found->previous_in_group) {
        leave_group(found);
        put_first_in_group(found);
    }
    if (found)
        found->is_in_use = true;
    pthread_mutex_unlock(&group_chains);
    return found;
}

// Each thread keeps its last answer, so that making a contact takes no lock.
static bundle *bundle_for(dWorldID world, dJointGroupID group) {
    static _Thread_local struct {
        dWorldID world;
        dJointGroupID group;
        bundle *bundle;
        size_t bundles_freed;
    } last;
    size_t freed = atomic_load(&bundles_freed);
    if (!last.bundle || last.bundles_freed != freed || last.world != world || last.group != group ||
        !last.bundle->is_in_use) {
        last.world = world;
        last.group = group;
        last.bundle = start_using_bundle(world, group);
        last.bundles_freed = freed;
    }
    return last.bundle;
}

static joint *register_joint(bundle *bundle, dJointID id, size_t place) {
    joint *made = calloc(1, sizeof *made);
    if (!made || !registry_set(&joints, id, made)) {
        free(made);
        return NULL;
    }
    made->id = id;
    made->type = dJointGetType(id);
    made->bundle = bundle;
    made->place = place;
    return made;
}

static void unregister_joint(joint *joint) {
    registry_set(&joints, joint->id, NULL);
    free(joint);
}

void remember_joint(dWorldID world, dJointGroupID group, dJointID id) {
    bundle *bundle = bundle_for(world, group);
    if (!bundle)
        return;
    size_t place = bundle->joints.count;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers
    joint *made = RESERVE(bundle->joints, place + 1) ? register_joint(bundle, id, place) : NULL;
    if (made)
        bundle->joints.at[bundle->joints.count++] = made;
    else
        bundle->world->lost = OUT_OF_MEMORY;
}

static bool add_surface(bundle *bundle, const surface *wanted) {
    size_t count = bundle->surfaces.count;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): a miss only costs a copy
    if (bundle->group && count && !memcmp(wanted, &bundle->surfaces.at[count - 1], sizeof *wanted))
        return true;
    if (!RESERVE(bundle->surfaces, count + 1))
        return false;
    bundle->surfaces.at[bundle->surfaces.count++] = *wanted;
    return true;
}

void remember_contact(dWorldID world, dJointGroupID group, dJointID id, const dContact *parameters) {
    bundle *bundle = bundle_for(world, group);
    if (!bundle)
        return;
    size_t place = bundle->contacts.count;
    surface surface = surface_of(parameters);
    if (!RESERVE(bundle->contacts, place + 1) || !add_surface(bundle, &surface) ||
        (!group && !register_joint(bundle, id, place))) {
        bundle->world->lost = OUT_OF_MEMORY;
        return;
    }
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the registry holds the joint
    vector normal = vector_from(parameters->geom.normal);
    bundle->contacts.at[bundle->contacts.count++] = (contact){.id = id,
                                                              .point = vector_from(parameters->geom.pos),
                                                              .normal = normal,
                                                              .depth = parameters->geom.depth,
                                                              .surface = (uint32_t)bundle->surfaces.count - 1,
                                                              .fits_block = fits_block(&surface, normal)};
}

joint *find_joint(dJointID id) {
    return registry_find(&joints, id);
}

void forget_loose_joint(dJointID id) {
    joint *gone = find_joint(id);
    if (!gone || gone->bundle->group)
        return;
    bundle *bundle = gone->bundle;
    if (gone->type == dJointTypeContact) {
        bundle->contacts.at[gone->place] = bundle->contacts.at[--bundle->contacts.count];
        bundle->surfaces.at[gone->place] = bundle->surfaces.at[--bundle->surfaces.count];
        bundle->contacts.at[gone->place].surface = (uint32_t)gone->place;
        find_joint(bundle->contacts.at[gone->place].id)->place = gone->place;
    } else {
        bundle->joints.at[gone->place] = bundle->joints.at[--bundle->joints.count];
        bundle->joints.at[gone->place]->place = gone->place;
    }
    unregister_joint(gone);
}

static void empty_bundle(bundle *bundle) {
    for (size_t i = 0; i < bundle->joints.count; i++)
        unregister_joint(bundle->joints.at[i]);
    for (size_t i = 0; !bundle->group && i < bundle->contacts.count; i++)
        unregister_joint(find_joint(bundle->contacts.at[i].id));
    bundle->joints.count = bundle->contacts.count = bundle->surfaces.count = 0;
    bundle->is_in_use = false;
}

static void release_bundle(bundle *bundle) {
    atomic_fetch_add(&bundles_freed, 1);
    empty_bundle(bundle);
    free(bundle->joints.at);
    free(bundle->contacts.at);
    free(bundle->surfaces.at);
}

// The caller holds `group_chains`.
static void remove_bundle(bundle *gone) {
    leave_group(gone);
    map_remove(&gone->world->bundles, key_of(gone->group));
    gone->previous->next = gone->next;
    gone->next->previous = gone->previous;
    release_bundle(gone);
    free(gone);
}

// A world with nothing left in the group is not touched: another thread may be stepping it.
void empty_group(dJointGroupID group) {
    pthread_mutex_lock(&group_chains);
    for (bundle *bundle = registry_find(&groups, group); bundle && bundle->is_in_use; bundle = bundle->next_in_group)
        empty_bundle(bundle);
    pthread_mutex_unlock(&group_chains);
}

void forget_group(dJointGroupID group) {
    pthread_mutex_lock(&group_chains);
    for (bundle *bundle; (bundle = registry_find(&groups, group));)
        remove_bundle(bundle);
    pthread_mutex_unlock(&group_chains);
}

void forget_joints_of(world *world) {
    pthread_mutex_lock(&group_chains);
    for (bundle *bundle = world->loose.next, *next; bundle != &world->loose; bundle = next) {
        next = bundle->next;
        remove_bundle(bundle);
    }
    pthread_mutex_unlock(&group_chains);
    release_bundle(&world->loose);
    free(world->bundles.entries);
}
