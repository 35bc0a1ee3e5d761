/* An output lane is stuck for good if the buffer at the far end could not take its first packet
 * even after every packet there that can still leave has left. Starting from "every lane that
 * lacks credits is stuck", lanes are set free until that holds for all that remain. Credits in
 * flight then need no thought, and a cycle among the rest is a deadlock. */
#include "models/fabric/stall.h"

#include "models/link/guard.h"
#include "models/node/switch.h"
#include "sim/mirror.h"

/* A head-of-queue lifetime breaks a cycle, but only one shorter than this does so before RC, with
 * its default timeout and retries, gives up. */
#define RESCUING_LIFETIME (500 * SIM_MS)

/* What a waiting packet takes of the buffer by which it came in. */
typedef struct {
    uint32_t blocks;
    uint32_t share; /* 0 unless it is a multicast copy */
    uint8_t input, vl;
} Claim;

typedef struct Waiter Waiter;
struct Waiter {
    LaneRef ref;
    const Port *port;
    int64_t spare; /* blocks that the far buffer would have left over; stuck while negative */
    GArray *claims;
    GArray *holds;  /* of Hold: what this lane's packets take from the lanes that feed its node */
    Waiter *awaits; /* a stuck lane whose packets fill the far buffer */
    bool visited;
};

/* The copies of one packet hold its space together, until the last has left. */
typedef struct {
    uint64_t key;
    unsigned stuck_copies;
} Share;

typedef struct {
    Waiter *feeder;
    unsigned blocks;
    Share *share; /* NULL unless the packet is a multicast copy */
} Hold;

typedef struct {
    const Network *network;
    GPtrArray *waiters;
    GHashTable *by_lane;
    GHashTable *shares;
} Search;

bool find_unserved_lane(const Network *network, LaneRef *lane)
{
    for (uint32_t id = 0; id < network->node_count; id++) {
        for (unsigned number = 1; number <= network->nodes[id].port_count; number++) {
            const Port *port = node_port(&network->nodes[id], number);
            unsigned unserved = port_waiting_data_vls(port) & ~arbiter_served(&port->arbiter);
            if (unserved) {
                *lane = (LaneRef){{id, number}, __builtin_ctz(unserved)};
                return true;
            }
        }
    }
    return false;
}

static void waiter_free(void *waiter)
{
    g_array_unref(((Waiter *)waiter)->claims);
    g_array_unref(((Waiter *)waiter)->holds);
    g_free(waiter);
}

static GArray *list_claims(const Node *node, const Lane *lane)
{
    GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    for (const Packet *first = lane->queue.head; first; first = first->next) {
        for (const Packet *packet = first; packet; packet = packet->behind) {
            Claim claim = {switch_blocks_held_up(node, packet),
                           packet->flags & PACKET_SHARES_BUFFER ? packet->deth.share : 0,
                           packet->input, packet->vl};
            g_array_append_val(claims, claim);
        }
    }
    return claims;
}

/* Only the rank that runs a switch has its packets. */
static void mirror_claims(Mirror *mirror, void *context)
{
    const Search *search = context;
    for (unsigned i = 0; i < search->waiters->len; i++) {
        const Waiter *waiter = search->waiters->pdata[i];
        if (mirror_turn_to(mirror, search->network->nodes[waiter->ref.port.node].shard))
            mirror_array(mirror, waiter->claims);
    }
}

static void add_waiters(Search *search, const Port *port)
{
    unsigned short_vls = port_waiting_data_vls(port) & ~port->ready_vls;
    if (port->state != PORT_ACTIVE || hoq_lifetime(port->cold->guards.hoq_life) < RESCUING_LIFETIME)
        return;
    for (; short_vls; short_vls &= short_vls - 1) {
        unsigned vl = __builtin_ctz(short_vls);
        Waiter *waiter = g_new(Waiter, 1);
        *waiter = (Waiter){
            .ref = {{port->node, port->number}, vl},
            .port = port,
            .spare = (int64_t)network_peer(search->network, port)->lanes[vl].credits.capacity -
                     port->lanes[vl].head_blocks,
            .claims = list_claims(&search->network->nodes[port->node], &port->lanes[vl]),
            .holds = g_array_new(FALSE, FALSE, sizeof(Hold)),
        };
        g_ptr_array_add(search->waiters, waiter);
        g_hash_table_insert(search->by_lane, (void *)&port->lanes[vl], waiter);
    }
}

static Share *share_of(const Search *search, const Node *node, Claim claim)
{
    if (!claim.share)
        return NULL;
    Share wanted = {(uint64_t)claim.share << 32 | node->id, 0};
    if (!g_hash_table_contains(search->shares, &wanted))
        g_hash_table_add(search->shares, g_memdup2(&wanted, sizeof wanted));
    return g_hash_table_lookup(search->shares, &wanted);
}

static void add_holds(const Search *search, Waiter *waiter)
{
    const Node *node = &search->network->nodes[waiter->ref.port.node];
    for (unsigned i = 0; i < waiter->claims->len; i++) {
        Claim claim = g_array_index(waiter->claims, Claim, i);
        const Port *upstream = network_peer(search->network, node_port(node, claim.input));
        Hold hold = {g_hash_table_lookup(search->by_lane, &upstream->lanes[claim.vl]), claim.blocks,
                     share_of(search, node, claim)};
        if (!hold.feeder)
            continue;
        if (!hold.share || hold.share->stuck_copies++ == 0)
            hold.feeder->spare -= hold.blocks;
        g_array_append_val(waiter->holds, hold);
    }
}

static void set_free_those_that_can_move(const Search *search)
{
    g_autoptr(GPtrArray) moving = g_ptr_array_new();
    for (unsigned i = 0; i < search->waiters->len; i++)
        if (((Waiter *)search->waiters->pdata[i])->spare >= 0)
            g_ptr_array_add(moving, search->waiters->pdata[i]);
    for (unsigned i = 0; i < moving->len; i++) {
        const GArray *holds = ((Waiter *)moving->pdata[i])->holds;
        for (unsigned h = 0; h < holds->len; h++) {
            Hold hold = g_array_index(holds, Hold, h);
            bool was_stuck = hold.feeder->spare < 0;
            if (!hold.share || --hold.share->stuck_copies == 0)
                hold.feeder->spare += hold.blocks;
            if (was_stuck && hold.feeder->spare >= 0)
                g_ptr_array_add(moving, hold.feeder);
        }
    }
}

/* Each stuck lane awaits another, so a walk from any of them runs into a cycle. */
static const Waiter *find_lane_on_cycle(const Search *search)
{
    Waiter *start = NULL;
    for (unsigned i = search->waiters->len; i-- > 0;) {
        Waiter *waiter = search->waiters->pdata[i];
        if (waiter->spare >= 0)
            continue;
        start = waiter;
        for (unsigned h = 0; h < waiter->holds->len; h++)
            g_array_index(waiter->holds, Hold, h).feeder->awaits = waiter;
    }
    for (; start && !start->visited; start = start->awaits)
        start->visited = true;
    return start;
}

bool find_deadlock(const Network *network, Deadlock *deadlock)
{
    g_autoptr(GPtrArray) waiters = g_ptr_array_new_with_free_func(waiter_free);
    g_autoptr(GHashTable) by_lane = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shares = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Search search = {network, waiters, by_lane, shares};
    for (uint32_t id = 0; id < network->node_count; id++) {
        const Node *node = &network->nodes[id];
        for (unsigned number = 1; node->kind != NODE_CA && number <= node->port_count; number++)
            add_waiters(&search, node_port(node, number));
    }
    engine_mirror(network->engine, mirror_claims, &search);
    for (unsigned i = 0; i < waiters->len; i++)
        add_holds(&search, waiters->pdata[i]);
    set_free_those_that_can_move(&search);

    const Waiter *first = find_lane_on_cycle(&search);
    if (!first)
        return false;
    *deadlock = (Deadlock){.cycle = g_array_new(FALSE, FALSE, sizeof(LaneRef))};
    const Waiter *waiter = first;
    do {
        g_array_append_val(deadlock->cycle, waiter->ref);
        deadlock->since = MAX(deadlock->since, waiter->port->free_at);
        waiter = waiter->awaits;
    } while (waiter != first);
    return true;
}
